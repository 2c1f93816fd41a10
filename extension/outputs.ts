// What the kernel shows, as the outputs of a cell.
import * as vscode from "vscode";
import type { CellError } from "../kernel/base/messages.ts";
import { type View, VIEW_MIME } from "../kernel/base/views.ts";

const { NotebookCellOutput: Output, NotebookCellOutputItem: Item } = vscode;

/** The editor draws the first item, and Copy Cell Output takes the plain text. */
export function viewOutput(view: View): vscode.NotebookCellOutput {
  const text = Item.text(copiedText(view));
  return new Output(view.kind === "text" ? [text] : [Item.json(view, VIEW_MIME), text]);
}

export function errorOutput({ name, message, stack }: CellError): vscode.NotebookCellOutput {
  // The editor shows the stack alone, if there is one.
  return new Output([Item.error({ name, message, stack: `${name}: ${message}\n${stack}`.trimEnd() })]);
}

/** A remark of the extension's, as opposed to what the cell printed. */
export function noteOutput(text: string): vscode.NotebookCellOutput {
  return new Output([Item.text(`\u001b[3m${text}\u001b[0m`)]);
}

function copiedText(view: View): string {
  switch (view.kind) {
    case "text":
      return view.text;
    case "table":
      return tabSeparated([view.columns.map(({ name }) => name), ...view.rows]);
    case "summary":
      return tabSeparated([[view.title], ...view.facts, ...(view.columns ?? []).map(({ name, type }) => [name, type])]);
    case "graph":
      return tabSeparated(view.nodes.map(({ name, detail, origin = "" }) => [name, detail, origin]));
  }
}

/** In the form that spreadsheets paste. */
function tabSeparated(rows: readonly (readonly (string | null)[])[]): string {
  const field = (text: string): string => (/["\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  return rows.map((row) => row.map((text) => field(text ?? "")).join("\t")).join("\n");
}
