// Opens, runs and edits notebooks, from inside the editor's extension host.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import { until } from "./until.ts";

export const { executeCommand } = vscode.commands;
export const folder = vscode.workspace.workspaceFolders?.[0].uri.fsPath ?? "";
let fileCount = 0;

export async function openFile(content: string | Buffer) {
  const path = join(folder, `note book ${fileCount++}.dask.ts`);
  writeFileSync(path, content);
  const notebook = await vscode.workspace.openNotebookDocument(vscode.Uri.file(path));
  await vscode.window.showNotebookDocument(notebook);
  return notebook;
}

export const open = (...cells: string[]) => openFile(cells.map((code) => `// %%\n${code}\n`).join("\n"));

export const textOf = (cell: vscode.NotebookCell) =>
  cell.outputs.flatMap(({ items }) => items.map(({ data }) => Buffer.from(data).toString())).join("");

export function start(notebook: vscode.NotebookDocument, first: number, end = first + 1) {
  return executeCommand("notebook.cell.execute", { ranges: [{ start: first, end }], document: notebook.uri });
}

export async function ended(cell: vscode.NotebookCell, since = 0) {
  await until(() => (cell.executionSummary?.timing?.startTime ?? -1) >= since);
  return textOf(cell);
}

export async function runCell(notebook: vscode.NotebookDocument, index: number) {
  const since = Date.now();
  await start(notebook, index);
  return ended(notebook.cellAt(index), since);
}

export async function replace({ document }: vscode.NotebookCell, text: string) {
  const edit = new vscode.WorkspaceEdit();
  edit.replace(document.uri, new vscode.Range(0, 0, document.lineCount, 0), text);
  await vscode.workspace.applyEdit(edit);
}
