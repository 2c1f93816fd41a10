// Underlines the place of a cell's error, until that place is edited or the cell runs again.
import * as vscode from "vscode";
import type { CellError } from "../kernel/base/messages.ts";
import { cellAt } from "./cells.ts";

export class ErrorMarks implements vscode.Disposable {
  readonly #diagnostics = vscode.languages.createDiagnosticCollection("dask-ts");
  /** From a cell that failed to the cell that is marked, which differs if it holds the function that threw. */
  readonly #marked = new WeakMap<vscode.NotebookCell, vscode.Uri>();
  readonly #subscriptions = vscode.Disposable.from(
    this.#diagnostics,
    vscode.workspace.onDidCloseTextDocument(({ uri }) => this.#unmark(uri)),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length > 0) this.#unmark(document.uri);
    }),
  );

  mark(failed: vscode.NotebookCell, { name, message, location }: CellError): void {
    const document = location && cellAt(location.cellId)?.document;
    if (!document || !location) return;
    const start = document.validatePosition(new vscode.Position(location.line - 1, Math.max(location.column - 1, 0)));
    const range = document.getWordRangeAtPosition(start) ?? document.lineAt(start).range.with({ start });
    const diagnostic = Object.assign(new vscode.Diagnostic(range, `${name}: ${message}`), { source: "dask-ts" });
    this.clear(failed);
    this.#diagnostics.set(document.uri, [diagnostic]);
    this.#marked.set(failed, document.uri);
  }

  clear(cell: vscode.NotebookCell): void {
    const uri = this.#marked.get(cell);
    this.#marked.delete(cell);
    if (uri) this.#unmark(uri);
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  #unmark(uri: vscode.Uri): void {
    if (this.#diagnostics.has(uri)) this.#diagnostics.delete(uri);
  }
}
