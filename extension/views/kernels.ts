import type * as vscode from "vscode";
import type { Ask, Notice, Queries } from "../../kernel/base/views.ts";

/** What the views need of the notebooks' kernels. */
export interface Kernels {
  readonly controller: vscode.NotebookController;
  /** Rejects if the notebook has no kernel. */
  query<Name extends keyof Queries>(
    notebook: vscode.NotebookDocument,
    name: Name,
    args: Queries[Name]["args"],
  ): Promise<Queries[Name]["answer"]>;
  /** Starts the notebook's kernel, unless it has one. */
  start(notebook: vscode.NotebookDocument): void;
  /** Settles when the cell has ended. */
  run(cell: vscode.NotebookCell): Promise<void>;
  readonly onNotice: vscode.Event<{ readonly notebook: vscode.NotebookDocument; readonly notice: Notice }>;
  /** A cell has ended, or the notebook's kernel has started or ended. */
  readonly onDidChange: vscode.Event<vscode.NotebookDocument>;
  /** Starts a kernel that belongs to no notebook. */
  startAlone(): { readonly query: Ask } & vscode.Disposable;
}
