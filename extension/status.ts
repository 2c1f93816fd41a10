// The status bar's item for the active notebook's scheduler, workers and memory.
import { availableParallelism } from "node:os";
import * as vscode from "vscode";
import type { KernelStatus } from "../kernel/base/messages.ts";
import { formatBytes } from "../kernel/base/sizes.ts";
import { counted } from "../kernel/base/tables.ts";
import { activeNotebook } from "./cells.ts";
import type { Controller } from "./controller.ts";
import { SETTINGS } from "./names.ts";
import { CONFIGURE } from "./pickers.ts";
import { KERNEL_SETTINGS, kernelSettings } from "./settings.ts";

const REFRESH_MS = 2000;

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
    item.tooltip = `dask-ts: ${isLive ? "the kernel's scheduler, workers and memory" : "no kernel is running"}. Click to change.`;
    item.show();
  }

  /** Only what has changed is sent, so that a cell's own `config.set` stays. */
  function applySettings(change: vscode.ConfigurationChangeEvent): void {
    const changed = KERNEL_SETTINGS.filter((name) => change.affectsConfiguration(`${SETTINGS}.${name}`));
    if (changed.length === 0) return;
    const live = vscode.workspace.notebookDocuments.filter((notebook) => kernels.isLive(notebook));
    void Promise.all(live.map((notebook) => kernels.query(notebook, "configure", kernelSettings(changed))))
      .catch(({ message }: Error) => void vscode.window.showErrorMessage(`dask-ts: ${message}`))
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

function liveText({ scheduler, workers, memory, memoryLimit }: KernelStatus): string {
  return `${placeText(scheduler, workers)} · ${formatBytes(memory)} of ${formatBytes(memoryLimit)}`;
}

function plannedText(): string {
  const { scheduler, "num-workers": wanted, "memory-limit": limit } = kernelSettings();
  const workers = scheduler === "single-threaded" ? 1 : (wanted ?? availableParallelism());
  return [placeText(scheduler ?? "", workers), limit].filter(Boolean).join(" · ");
}

/** A cluster's workers are its own affair. */
function placeText(scheduler: string, workers: number): string {
  return scheduler.includes("://") ? scheduler : `${scheduler} · ${counted(workers, "worker")}`;
}
