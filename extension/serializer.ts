// A notebook's file and its cells. How the file was laid out rides in metadata, so that saving changes only what was edited.
import { isUtf8 } from "node:buffer";
import * as vscode from "vscode";
import {
  type Cell,
  type CellLayout,
  type FileLayout,
  parseNotebook,
  printNotebook,
} from "../kernel/notebook/format.ts";
import { CELL_LANGUAGE } from "./names.ts";

export const serializer: vscode.NotebookSerializer = {
  deserializeNotebook(content) {
    // Decoding would replace the bytes that it cannot read, and saving would then lose them.
    if (!isUtf8(content)) {
      throw new Error("This file is not UTF-8. Open it in the text editor and use Save with Encoding to convert it.");
    }
    const { cells, layout } = parseNotebook(Buffer.from(content).toString());
    return Object.assign(new vscode.NotebookData(cells.map(toCellData)), { metadata: { layout } });
  },

  serializeNotebook({ cells, metadata }) {
    const layout = metadata?.layout as FileLayout | undefined;
    return Buffer.from(printNotebook({ cells: cells.map(fromCellData), layout }));
  },
};

export function toCellData({ kind, text, layout }: Cell): vscode.NotebookCellData {
  const data =
    kind === "code"
      ? new vscode.NotebookCellData(vscode.NotebookCellKind.Code, text, CELL_LANGUAGE)
      : new vscode.NotebookCellData(vscode.NotebookCellKind.Markup, text, "markdown");
  return Object.assign(data, { metadata: { layout } });
}

function fromCellData({ kind, value, metadata }: vscode.NotebookCellData): Cell {
  const layout = metadata?.layout as CellLayout | undefined;
  return { kind: kind === vscode.NotebookCellKind.Code ? "code" : "markdown", text: value, layout };
}
