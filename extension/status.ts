// The status bar's item for the active notebook's scheduler, workers and memory.
import { availableParallelism } from "node:os";
import * as vscode from "vscode";
import type { KernelStatus } from "../kernel/base/messages.ts";
import { formatBytes } from "../kernel/base/sizes.ts";
import { counted } from "../kernel/base/tables.ts";
import type { ClusterStatus } from "../kernel/base/views.ts";
import { activeNotebook } from "./cells.ts";
import type { Controller } from "./controller.ts";
import { SETTINGS } from "./names.ts";
import { showError } from "./notifications.ts";
import { CONFIGURE } from "./pickers.ts";
import { isCluster, KERNEL_SETTINGS, kernelSettings } from "./settings.ts";

const REFRESH_MS = 1000;

export function registerStatus(kernels: Controller): vscode.Disposable[] {
  const item = vscode.window.createStatusBarItem("dask-ts.status", vscode.StatusBarAlignment.Right, 100);
  Object.assign(item, { name: "Dask", command: CONFIGURE });
  let timer: NodeJS.Timeout | undefined;

  async function refresh(): Promise<void> {
    const notebook = activeNotebook();
    const status = notebook && (await kernels.glance(notebook, "status", {}));
    clearTimeout(timer);
    if (notebook !== activeNotebook()) return refresh();
    if (!notebook) return item.hide();
    const isLive = kernels.isLive(notebook);
    if (isLive) timer = setTimeout(() => void refresh(), REFRESH_MS);
    // A kernel that is slow to answer keeps its last figures.
    if (status || !isLive || !item.text) item.text = `$(server-process) ${status ? liveText(status) : plannedText()}`;
    item.tooltip = `dask-ts: ${isLive ? "where tasks run, and the workers and memory there" : "no kernel is running"}. Click to change.`;
    item.show();
  }

  /** Only what has changed is sent, so that a cell's own `config.set` stays. */
  function applySettings(change: vscode.ConfigurationChangeEvent): void {
    const changed = KERNEL_SETTINGS.filter((name) => change.affectsConfiguration(`${SETTINGS}.${name}`));
    if (changed.length === 0) return;
    const live = vscode.workspace.notebookDocuments.filter((notebook) => kernels.isLive(notebook));
    void Promise.all(live.map((notebook) => kernels.query(notebook, "configure", kernelSettings(changed))))
      .catch(({ message }: Error) => showError(`dask-ts: ${message}`))
      .then(refresh);
  }

  void refresh();
  return [
    item,
    new vscode.Disposable(() => clearTimeout(timer)),
    kernels.events.change.event(refresh),
    vscode.window.onDidChangeActiveNotebookEditor(refresh),
    vscode.workspace.onDidChangeConfiguration(applySettings),
  ];
}

function liveText({ scheduler, workers, memory, memoryLimit, cluster }: KernelStatus): string {
  return cluster ? clusterText(cluster) : `${placeText(scheduler, workers)} · ${memoryText(memory, memoryLimit)}`;
}

function clusterText({ address, state, workers }: ClusterStatus): string {
  if (state !== "connected") return `${address} · ${state}`;
  const total = (figure: "memory" | "memoryLimit"): number => workers.reduce((sum, each) => sum + each[figure], 0);
  return `${placeText(address, workers.length)} · ${memoryText(total("memory"), total("memoryLimit"))}`;
}

function plannedText(): string {
  const { scheduler, "num-workers": wanted, "memory-limit": limit } = kernelSettings();
  if (isCluster(scheduler)) return `${scheduler} · not connected`;
  const workers = scheduler === "single-threaded" ? 1 : (wanted ?? availableParallelism());
  return [placeText(scheduler ?? "", workers), limit].filter(Boolean).join(" · ");
}

function placeText(scheduler: string, workers: number): string {
  return `${scheduler} · ${counted(workers, "worker")}`;
}

function memoryText(memory: number, limit: number): string {
  return limit > 0 ? `${formatBytes(memory)} of ${formatBytes(limit)}` : formatBytes(memory);
}
