// A notebook with its outputs, as a page.
import { basename } from "node:path";
import { stripVTControlCharacters } from "node:util";
import * as vscode from "vscode";
import { type Page, type PagePart, type View, VIEW_MIME } from "../../kernel/base/views.ts";

const ERROR_MIME = "application/vnd.code.notebook.error";

export function notebookPage(notebook: vscode.NotebookDocument): Page {
  const parts = notebook
    .getCells()
    .flatMap(({ kind, document, outputs }): PagePart[] => [
      { kind: kind === vscode.NotebookCellKind.Code ? "code" : "markdown", text: document.getText() },
      ...outputs.filter(({ items }) => items.length > 0).map(partOf),
    ]);
  return { title: basename(notebook.uri.path), parts };
}

/** An output's first item is the one that shows. Printed text may have more of the same type. */
function partOf({ items }: vscode.NotebookCellOutput): PagePart {
  const { mime } = items[0];
  const text = Buffer.concat(items.filter((item) => item.mime === mime).map(({ data }) => data)).toString();
  if (mime === VIEW_MIME) return JSON.parse(text) as View;
  if (mime === ERROR_MIME) return { kind: "error", text: (JSON.parse(text) as { stack: string }).stack };
  return { kind: "text", text: stripVTControlCharacters(text) };
}
