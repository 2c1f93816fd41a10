// Underlines TypeScript's errors and our own in cells, a moment after the last change.
import * as vscode from "vscode";
import { codeCells, isOurs } from "../cells.ts";
import { CELL_LANGUAGE } from "../names.ts";
import { type LanguageClient, rangeIn } from "./client.ts";

const QUIET_MS = 300;

export function reportProblems(client: LanguageClient): vscode.Disposable {
  const diagnostics = vscode.languages.createDiagnosticCollection("dask-ts types");
  /** The timer of each notebook's latest check. An earlier check gives way to it. */
  const checks = new WeakMap<vscode.NotebookDocument, NodeJS.Timeout>();

  /** One cell at a time, so that other requests get their turn. */
  async function check(notebook: vscode.NotebookDocument, timer: NodeJS.Timeout): Promise<void> {
    const edited = vscode.window.activeTextEditor?.document;
    const documents = codeCells(notebook).map(({ document }) => document);
    for (const document of documents.sort((a, b) => Number(b === edited) - Number(a === edited))) {
      if (document.languageId !== CELL_LANGUAGE) continue;
      const problems = (await client.ask("problems", document)) ?? [];
      if (checks.get(notebook) !== timer || notebook.isClosed) return;
      const marks = problems.map(({ message, code, ...span }) =>
        Object.assign(new vscode.Diagnostic(rangeIn(document, span), message), {
          source: code === undefined ? "dask-ts" : "ts",
          code,
        }),
      );
      diagnostics.set(document.uri, marks);
    }
  }

  function checkSoon(notebook: vscode.NotebookDocument): void {
    if (!isOurs(notebook)) return;
    clearTimeout(checks.get(notebook));
    const timer: NodeJS.Timeout = setTimeout(() => void check(notebook, timer).catch(console.error), QUIET_MS);
    checks.set(notebook, timer);
  }

  const checkAll = (): void => vscode.workspace.notebookDocuments.forEach(checkSoon);
  checkAll();
  return vscode.Disposable.from(
    diagnostics,
    vscode.workspace.onDidOpenNotebookDocument(checkSoon),
    vscode.workspace.onDidChangeNotebookDocument(({ notebook, contentChanges, cellChanges }) => {
      if (contentChanges.length > 0 || cellChanges.some(({ document }) => document)) checkSoon(notebook);
    }),
    // A cell may import the file.
    vscode.workspace.onDidSaveTextDocument(checkAll),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => diagnostics.delete(uri)),
  );
}
