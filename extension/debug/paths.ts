// The debugger binds breakpoints only in files, so each cell gets the path of a file that does not exist.
import { createHash } from "node:crypto";
import { resolve } from "node:path";
import * as vscode from "vscode";

export function debugPathOf(cell: vscode.Uri): string {
  return resolve("/dask-ts-cells", `${createHash("sha1").update(cell.toString()).digest("hex")}.ts`);
}

/** A source of the Debug Adapter Protocol. */
interface Source {
  name?: string;
  path?: string;
  sourceReference?: number;
  presentationHint?: string;
  origin?: string;
}

/** Changes, in place, the cells that a message to the debugger names into their paths. */
export function cellsToPaths(message: unknown, notebook: vscode.NotebookDocument): void {
  for (const source of sourcesIn(message)) {
    const cell = notebook.getCells().find(({ document }) => document.uri.toString() === source.path);
    if (cell) source.path = debugPathOf(cell.document.uri);
  }
}

/** The reverse, for a message from the debugger. */
export function pathsToCells(message: unknown, notebook: vscode.NotebookDocument): void {
  for (const source of sourcesIn(message)) {
    if (!source.path?.includes("dask-ts-cells")) continue;
    const path = source.path.toLowerCase();
    const cell = notebook.getCells().find(({ document }) => debugPathOf(document.uri).toLowerCase() === path);
    if (!cell) continue;
    Object.assign(source, { name: `Cell ${cell.index + 1}`, path: cell.document.uri.toString(), sourceReference: 0 });
    source.presentationHint = source.origin = undefined;
  }
}

function* sourcesIn(part: unknown): Generator<Source> {
  if (typeof part !== "object" || part === null) return;
  for (const [key, value] of Object.entries(part)) {
    if (key === "source" && typeof value === "object" && value !== null) yield value as Source;
    else yield* sourcesIn(value);
  }
}
