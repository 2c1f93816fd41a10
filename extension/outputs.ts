// What the kernel shows, as the outputs of a cell.
import * as vscode from "vscode";
import type { CellError } from "../kernel/base/messages.ts";
import { type View, VIEW_MIME } from "../kernel/base/views.ts";
import { copiedText } from "./views/copied-text.ts";

const { NotebookCellOutput: Output, NotebookCellOutputItem: Item } = vscode;

/** The editor draws the first item, and Copy Cell Output takes the plain text. */
export function viewOutput(view: View): vscode.NotebookCellOutput {
  const text = Item.text(copiedText(view));
  return new Output(view.kind === "text" ? [text] : [Item.json(view, VIEW_MIME), text]);
}

export function errorOutput({ name, message, stack }: CellError): vscode.NotebookCellOutput {
  // The editor shows the stack alone, if there is one.
  return new Output([Item.error({ name, message, stack: `${name}: ${inSentences(message)}\n${stack}`.trimEnd() })]);
}

/** The editor does not wrap an error, so the advice at the end of a long one would be out of sight. */
function inSentences(message: string): string {
  return message.replace(/^.{100,}$/gm, (line) => line.replace(/(?<=[\w)"][.?]) (?=[A-Z])/g, "\n"));
}

/** A remark of the extension's, as opposed to what the cell printed. */
export function noteOutput(text: string): vscode.NotebookCellOutput {
  return new Output([Item.text(`\u001b[3m${text}\u001b[0m`)]);
}
