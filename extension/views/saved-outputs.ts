// Keeps each notebook's outputs in the editor's storage for the workspace, so that the source file holds only source.
import { createHash } from "node:crypto";
import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import * as vscode from "vscode";
import { isOurs } from "../cells.ts";

/** A cell's outputs return only to a cell with the same text. */
interface SavedCell {
  readonly digest: string;
  readonly outputs: readonly (readonly { readonly mime: string; readonly text: string }[])[];
}

const QUIET_MS = 1000;

const digestOf = (text: string): string => createHash("sha256").update(text).digest("hex");

export class SavedOutputs implements vscode.Disposable {
  readonly #folder: string;
  /** The cells are listed when they change, since a closed notebook has none. */
  readonly #unsaved = new Map<vscode.NotebookDocument, { timer: NodeJS.Timeout; cells: vscode.NotebookCell[] }>();
  /** The text that each cell had when it got its outputs. */
  readonly #digests = new WeakMap<vscode.NotebookCell, string>();
  readonly #subscriptions: vscode.Disposable;

  constructor(
    context: vscode.ExtensionContext,
    private readonly controller: vscode.NotebookController,
  ) {
    this.#folder = join((context.storageUri ?? context.globalStorageUri).fsPath, "outputs");
    this.#subscriptions = vscode.Disposable.from(
      // Only the chosen controller may give a cell outputs without making the notebook dirty.
      controller.onDidChangeSelectedNotebooks(({ notebook, selected }) => selected && void this.#restore(notebook)),
      vscode.workspace.onDidChangeNotebookDocument((change) => this.#notice(change)),
      vscode.workspace.onDidCloseNotebookDocument((notebook) => this.#save(notebook)),
    );
  }

  dispose(): void {
    this.#subscriptions.dispose();
    for (const notebook of this.#unsaved.keys()) this.#save(notebook);
  }

  #pathOf({ uri }: vscode.NotebookDocument): string {
    return join(this.#folder, `${digestOf(uri.toString())}.json`);
  }

  #notice({ notebook, cellChanges }: vscode.NotebookDocumentChangeEvent): void {
    const changed = cellChanges.filter(({ outputs }) => outputs);
    if (!isOurs(notebook) || notebook.isUntitled || changed.length === 0) return;
    for (const { cell } of changed) this.#digests.set(cell, digestOf(cell.document.getText()));
    clearTimeout(this.#unsaved.get(notebook)?.timer);
    this.#unsaved.set(notebook, {
      timer: setTimeout(() => this.#save(notebook), QUIET_MS),
      cells: notebook.getCells(),
    });
  }

  #save(notebook: vscode.NotebookDocument): void {
    const unsaved = this.#unsaved.get(notebook);
    if (!unsaved) return;
    clearTimeout(unsaved.timer);
    this.#unsaved.delete(notebook);
    const cells = unsaved.cells.map((cell): SavedCell => ({
      digest: this.#digests.get(cell) ?? digestOf(cell.document.getText()),
      outputs: cell.outputs.map(({ items }) =>
        items.map(({ mime, data }) => ({ mime, text: Buffer.from(data).toString() })),
      ),
    }));
    const path = this.#pathOf(notebook);
    if (cells.every(({ outputs }) => outputs.length === 0)) return rmSync(path, { force: true });
    mkdirSync(this.#folder, { recursive: true });
    writeFileSync(`${path}.new`, JSON.stringify(cells), { mode: 0o600 });
    renameSync(`${path}.new`, path);
  }

  async #restore(notebook: vscode.NotebookDocument): Promise<void> {
    const saved = JSON.parse(await readFile(this.#pathOf(notebook), "utf8").catch(() => "[]")) as SavedCell[];
    for (const cell of notebook.getCells()) {
      const digest = digestOf(cell.document.getText());
      const position = saved.findIndex((candidate) => candidate.digest === digest);
      if (position < 0) continue;
      const [{ outputs }] = saved.splice(position, 1);
      if (outputs.length > 0 && cell.outputs.length === 0 && !this.#digests.has(cell)) this.#give(cell, outputs);
    }
  }

  #give(cell: vscode.NotebookCell, saved: SavedCell["outputs"]): void {
    const { NotebookCellOutput: Output, NotebookCellOutputItem: Item } = vscode;
    const outputs = saved.map((items) => new Output(items.map(({ mime, text }) => Item.text(text, mime))));
    try {
      const execution = this.controller.createNotebookCellExecution(cell);
      execution.start();
      void execution.replaceOutput(outputs);
      execution.end(undefined);
    } catch {
      // The cell is about to run, which replaces its outputs anyway.
    }
  }
}
