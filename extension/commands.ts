import * as vscode from "vscode";
import { type Cell, parseNotebook } from "../kernel/notebook/format.ts";
import { notebookAt } from "./cells.ts";
import type { Controller } from "./controller.ts";
import { COMMANDS, FILE_ENDING, NOTEBOOK_TYPE } from "./names.ts";
import { toCellData } from "./serializer.ts";
import { type TabKind, tabsOf } from "./tabs.ts";

/** A menu passes the file, the notebook's toolbar passes its editor, and the palette passes nothing. */
type Target = vscode.Uri | { readonly notebookEditor?: { readonly notebookUri?: vscode.Uri } } | undefined;

const FIRST_CELL = 'import { col, compute, da, dd, delayed } from "dask-ts";';

export function registerCommands(controller: Controller, extension: vscode.Uri): vscode.Disposable[] {
  const handlers: Record<keyof typeof COMMANDS, (target: Target) => Promise<void>> = {
    newNotebook: () =>
      openUntitled(
        "Untitled",
        [FIRST_CELL, ""].map((text) => ({ kind: "code", text })),
      ),
    // A copy, since the extension's own folder is no place for the user's edits.
    openTour: async () => {
      const tour = await vscode.workspace.fs.readFile(vscode.Uri.joinPath(extension, "examples/tour.dask.ts"));
      await openUntitled("Tour", parseNotebook(Buffer.from(tour).toString()).cells);
    },
    reopenAsText: (target) => reopen(uriOf(target), vscode.TabInputNotebook, "default"),
    openAsNotebook: (target) => reopen(uriOf(target), vscode.TabInputText, NOTEBOOK_TYPE),
    restartKernel: async (target) => {
      const notebook = notebookAt(uriOf(target));
      if (notebook) await controller.restart(notebook);
    },
  };
  const names = Object.keys(COMMANDS) as (keyof typeof COMMANDS)[];
  return names.map((name) => vscode.commands.registerCommand(COMMANDS[name], handlers[name]));
}

function uriOf(target: Target): vscode.Uri | undefined {
  if (target instanceof vscode.Uri) return target;
  const { activeNotebookEditor, activeTextEditor } = vscode.window;
  return target?.notebookEditor?.notebookUri ?? activeNotebookEditor?.notebook.uri ?? activeTextEditor?.document.uri;
}

async function openUntitled(name: string, cells: readonly Cell[]): Promise<void> {
  // The editor's own name for it would end in ".ts" alone, and a file saved under that name opens as text.
  const untitled = (count: number): vscode.Uri => vscode.Uri.parse(`untitled:${name}-${count}${FILE_ENDING}`);
  let count = 1;
  while (notebookAt(untitled(count))) count++;
  const notebook = await vscode.workspace.openNotebookDocument(untitled(count));
  const edit = new vscode.WorkspaceEdit();
  edit.set(notebook.uri, [
    vscode.NotebookEdit.replaceCells(new vscode.NotebookRange(0, notebook.cellCount), cells.map(toCellData)),
  ]);
  await vscode.workspace.applyEdit(edit);
  await vscode.window.showNotebookDocument(notebook);
}

/** Closes the file's other editor first, which asks about unsaved changes, so that two versions are never open. */
async function reopen(uri: vscode.Uri | undefined, from: TabKind, editor: string): Promise<void> {
  if (!uri) return;
  if (uri.scheme === "untitled") return void vscode.window.showInformationMessage("Save the file first.");
  const tabs = tabsOf(uri, from);
  const column = tabs.at(0)?.group.viewColumn;
  if (!(await vscode.window.tabGroups.close(tabs))) return;
  await vscode.commands.executeCommand("vscode.openWith", uri, editor, { viewColumn: column, preview: false });
}
