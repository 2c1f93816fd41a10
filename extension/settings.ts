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

let saving: Promise<unknown> = Promise.resolve();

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
  const saved = settings.update(name, value, settings.inspect(name)?.workspaceValue === undefined);
  saving = Promise.allSettled([saved]);
  await saved;
}

/** Saving takes a moment, and a cell that is run meanwhile must not go to the old scheduler. */
export function settingsSaved(): Promise<unknown> {
  return saving;
}
