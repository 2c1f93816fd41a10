// The editor's settings that a running kernel follows.
import * as vscode from "vscode";
import type { KernelSettings } from "../kernel/base/messages.ts";
import { SETTINGS } from "./names.ts";

const CONFIG_KEYS = {
  scheduler: "scheduler",
  numWorkers: "num-workers",
  memoryLimit: "memory-limit",
  pythonPath: "python",
} as const;

export type Setting = keyof typeof CONFIG_KEYS;

export const KERNEL_SETTINGS = Object.keys(CONFIG_KEYS) as Setting[];

export function kernelSettings(names: readonly Setting[] = KERNEL_SETTINGS): KernelSettings {
  const settings = vscode.workspace.getConfiguration(SETTINGS);
  const valueOf = (name: Setting): unknown => (settings.get(name) === "" ? null : settings.get(name));
  return Object.fromEntries(names.map((name) => [CONFIG_KEYS[name], valueOf(name)]));
}

export function isCluster(scheduler: KernelSettings["scheduler"]): boolean {
  return /^(tcp|tls|ray):\/\/\S+:\d+$/.test(scheduler ?? "");
}

/** Writes to the workspace's settings only if they have the setting, since they would hide the user's. */
export async function saveSetting(name: Setting, value: string | number | undefined): Promise<void> {
  const settings = vscode.workspace.getConfiguration(SETTINGS);
  await settings.update(name, value, settings.inspect(name)?.workspaceValue === undefined);
}
