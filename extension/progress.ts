// A bar under a cell while its computation runs.
import * as vscode from "vscode";
import type { Progress } from "../kernel/base/messages.ts";
import { formatCount } from "../kernel/base/sizes.ts";

const BAR_LENGTH = 16;
const NAME_LENGTH = 40;

export class ProgressBars implements vscode.NotebookCellStatusBarItemProvider, vscode.Disposable {
  readonly #shown = new Map<vscode.NotebookCell, Progress>();
  readonly #changed = new vscode.EventEmitter<void>();
  readonly onDidChangeCellStatusBarItems = this.#changed.event;

  show(cell: vscode.NotebookCell, progress: Progress): void {
    if (progress.done >= progress.total) return this.hide(cell);
    this.#shown.set(cell, progress);
    this.#changed.fire();
  }

  hide(cell: vscode.NotebookCell): void {
    if (this.#shown.delete(cell)) this.#changed.fire();
  }

  provideCellStatusBarItems(cell: vscode.NotebookCell): vscode.NotebookCellStatusBarItem | undefined {
    const progress = this.#shown.get(cell);
    if (!progress) return undefined;
    const { done, total, name } = progress;
    const bar = "▰".repeat(Math.round((done / total) * BAR_LENGTH)).padEnd(BAR_LENGTH, "▱");
    const count = `${formatCount(done)} of ${formatCount(total)} tasks`;
    // Unescaped, "$(…)" in a task's name would be drawn as an icon.
    const label = name.slice(0, NAME_LENGTH).replaceAll("$(", "\\$(");
    const text = `${bar} ${count}${label && ` · ${label}`}`;
    const item = new vscode.NotebookCellStatusBarItem(text, vscode.NotebookCellStatusBarAlignment.Left);
    item.accessibilityInformation = { label: `${count} done` };
    return item;
  }

  dispose(): void {
    this.#changed.dispose();
  }
}
