import * as vscode from "vscode";
import { NOTEBOOK_TYPE } from "./names.ts";

export const isOurs = (notebook: vscode.NotebookDocument): boolean => notebook.notebookType === NOTEBOOK_TYPE;

export function activeNotebook(): vscode.NotebookDocument | undefined {
  const notebook = vscode.window.activeNotebookEditor?.notebook;
  return notebook && isOurs(notebook) ? notebook : undefined;
}

export function notebookAt(uri: vscode.Uri | string | undefined): vscode.NotebookDocument | undefined {
  return vscode.workspace.notebookDocuments.find((each) => isOurs(each) && each.uri.toString() === uri?.toString());
}

export function codeCells(notebook: vscode.NotebookDocument): vscode.NotebookCell[] {
  return notebook.getCells().filter(({ kind }) => kind === vscode.NotebookCellKind.Code);
}

/** The code cell whose text has this address. */
export function cellAt(uri: vscode.Uri | string): vscode.NotebookCell | undefined {
  const cells = vscode.workspace.notebookDocuments.filter(isOurs).flatMap(codeCells);
  return cells.find(({ document }) => document.uri.toString() === uri.toString());
}

/** The cell that a command is for. A cell's menu passes it, and the palette passes nothing. */
export function cellOf(target: Partial<vscode.NotebookCell> | undefined): vscode.NotebookCell | undefined {
  if (target?.document) return target as vscode.NotebookCell;
  return activeNotebook()?.getCells(vscode.window.activeNotebookEditor?.selection).at(0);
}
