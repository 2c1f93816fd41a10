// A link to its timeline under each cell that has run tasks.
import * as vscode from "vscode";
import { counted } from "../../kernel/base/tables.ts";
import { NOTEBOOK_TYPE } from "../names.ts";
import type { Controller } from "../controller.ts";

export function registerTimelineLinks(kernels: Controller): vscode.Disposable {
  const taskCounts = new Map<string, number>();
  const changed = new vscode.EventEmitter<void>();
  const provider: vscode.NotebookCellStatusBarItemProvider = {
    onDidChangeCellStatusBarItems: changed.event,
    provideCellStatusBarItems(cell) {
      const count = taskCounts.get(cell.document.uri.toString());
      if (!count) return undefined;
      return {
        text: `$(graph) ${counted(count, "task")}`,
        tooltip: "Show the timeline",
        command: "dask-ts.showTimeline",
        alignment: vscode.NotebookCellStatusBarAlignment.Left,
      };
    },
  };
  return vscode.Disposable.from(
    changed,
    vscode.notebooks.registerNotebookCellStatusBarItemProvider(NOTEBOOK_TYPE, provider),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => taskCounts.delete(uri.toString())),
    kernels.events.notice.event(({ notice: { cellId, taskCount } }) => {
      if (taskCount === (taskCounts.get(cellId) ?? 0)) return;
      taskCounts.set(cellId, taskCount);
      changed.fire();
    }),
  );
}
