// The commands that debug, and the link under a cell whose task has failed.
import * as vscode from "vscode";
import type { FailedTask } from "../../kernel/base/messages.ts";
import { activeNotebook, cellOf } from "../cells.ts";
import type { Controller } from "../controller.ts";
import { NOTEBOOK_TYPE } from "../names.ts";
import { Debugger } from "./debugger.ts";

const DEBUG_CELL = "dask-ts.debugCell";
const DEBUG_TASK = "dask-ts.debugTask";

export function registerDebugging(dist: string, kernels: Controller): vscode.Disposable[] {
  const debug = new Debugger(kernels, dist);
  /** A kernel keeps a failed task until it runs another cell. */
  const failures = new Map<vscode.NotebookDocument | undefined, { cell: vscode.NotebookCell; task: FailedTask }>();
  const changed = new vscode.EventEmitter<void>();
  const refresh = (): void => {
    changed.fire();
    void vscode.commands.executeCommand("setContext", "dask-ts.hasFailedTask", failures.has(activeNotebook()));
  };
  const forget = (notebook: vscode.NotebookDocument): unknown => failures.delete(notebook) && refresh();

  function provideCellStatusBarItems(cell: vscode.NotebookCell): vscode.NotebookCellStatusBarItem | undefined {
    const failure = failures.get(cell.notebook);
    if (failure?.cell !== cell) return undefined;
    return {
      text: "$(debug-alt-small) Debug This Task",
      alignment: vscode.NotebookCellStatusBarAlignment.Left,
      tooltip: `Run ${failure.task.name} again on the same inputs, and stop where it throws`,
      command: { command: DEBUG_TASK, title: "Debug This Task", arguments: [cell] },
    };
  }

  return [
    debug,
    changed,
    kernels.events.taskFailure.event((failure) => {
      failures.set(failure.cell.notebook, failure);
      refresh();
    }),
    kernels.events.cellStart.event(({ notebook }) => forget(notebook)),
    kernels.events.kernelEnd.event(forget),
    vscode.window.onDidChangeActiveNotebookEditor(refresh),
    vscode.notebooks.registerNotebookCellStatusBarItemProvider(NOTEBOOK_TYPE, {
      provideCellStatusBarItems,
      onDidChangeCellStatusBarItems: changed.event,
    }),
    vscode.commands.registerCommand(DEBUG_CELL, async (target?: vscode.NotebookCell) => {
      const cell = cellOf(target);
      if (cell?.kind === vscode.NotebookCellKind.Code) await debug.debug(cell);
    }),
    vscode.commands.registerCommand(DEBUG_TASK, async (target?: Partial<vscode.NotebookCell>) => {
      const failure = failures.get(target?.notebook ?? activeNotebook());
      if (failure) await debug.debug(failure.cell, failure.task);
    }),
  ];
}
