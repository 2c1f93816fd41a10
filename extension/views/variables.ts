// Lists the collections in the kernel of the notebook that was last active.
import * as vscode from "vscode";
import type { Handle, Variable } from "../../kernel/base/views.ts";
import { isOurs } from "../cells.ts";
import type { Controller } from "../controller.ts";

/** What the commands that show a value take, from a hover's link or from this list. */
export interface ValueTarget {
  readonly notebook: string;
  readonly handle: Handle;
  readonly name?: string;
}

type Item = Variable & ValueTarget;

export class Variables implements vscode.TreeDataProvider<Item>, vscode.Disposable {
  readonly #changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.#changed.event;
  /** Stays while the focus is in a panel. */
  notebook: vscode.NotebookDocument | undefined;
  readonly #subscriptions: vscode.Disposable;

  constructor(private readonly kernels: Controller) {
    this.#follow(vscode.window.activeNotebookEditor);
    this.#subscriptions = vscode.Disposable.from(
      this.#changed,
      vscode.window.registerTreeDataProvider("dask-ts.variables", this),
      vscode.window.onDidChangeActiveNotebookEditor((editor) => this.#follow(editor)),
      kernels.events.change.event((notebook) => notebook === this.notebook && this.refresh()),
    );
  }

  refresh(): void {
    this.#changed.fire();
  }

  async getChildren(): Promise<Item[]> {
    const { notebook } = this;
    if (!notebook) return [];
    // A notebook with no kernel has no variables.
    const variables = await this.kernels.query(notebook, "variables", {}).catch(() => []);
    return variables.map((variable) => ({ ...variable, notebook: notebook.uri.toString() }));
  }

  getTreeItem(item: Item): vscode.TreeItem {
    const { name, description, isLazy, isPersisted } = item;
    return {
      label: name,
      description,
      iconPath: new vscode.ThemeIcon(isPersisted ? "database" : isLazy ? "type-hierarchy" : "table"),
      contextValue: [isLazy && "lazy", isPersisted && "persisted"].filter(Boolean).join(" "),
      command: { command: "dask-ts.showPreview", title: "Show Preview", arguments: [item] },
    };
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  #follow(editor: vscode.NotebookEditor | undefined): void {
    if (!editor || !isOurs(editor.notebook)) return;
    this.notebook = editor.notebook;
    void vscode.commands.executeCommand("setContext", "dask-ts.hasVariables", true);
    this.refresh();
  }
}
