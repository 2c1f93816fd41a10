// What the sessions tell the rest of the extension.
import * as vscode from "vscode";
import type { FailedTask } from "../kernel/base/messages.ts";
import type { Notice } from "../kernel/base/views.ts";

export class KernelEvents {
  readonly kernelStart = new vscode.EventEmitter<vscode.NotebookDocument>();
  /** The kernel was restarted, crashed, or ended with its notebook. */
  readonly kernelEnd = new vscode.EventEmitter<vscode.NotebookDocument>();
  readonly cellStart = new vscode.EventEmitter<vscode.NotebookCell>();
  readonly cellEnd = new vscode.EventEmitter<vscode.NotebookCell>();
  readonly interrupt = new vscode.EventEmitter<vscode.NotebookDocument>();
  readonly taskFailure = new vscode.EventEmitter<{ cell: vscode.NotebookCell; task: FailedTask }>();
  readonly notice = new vscode.EventEmitter<{ notebook: vscode.NotebookDocument; notice: Notice }>();
  /** The notebook's variables may have changed. */
  readonly change = new vscode.EventEmitter<vscode.NotebookDocument>();

  constructor() {
    this.kernelStart.event((notebook) => this.change.fire(notebook));
    this.kernelEnd.event((notebook) => this.change.fire(notebook));
    this.cellEnd.event(({ notebook }) => this.change.fire(notebook));
  }
}
