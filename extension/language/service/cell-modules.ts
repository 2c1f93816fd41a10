// Each cell is a module of its own, so that it may declare a name again. A first line, which the user never sees,
// exports what the cell declares and imports what the others do.
import { join } from "node:path";
import ts from "typescript";
import type { NotebookText } from "../protocol.ts";
import { namesOf } from "./syntax.ts";

export interface CellModule {
  readonly cell: string;
  readonly path: string;
  readonly text: string;
  /** The cell alone. */
  readonly syntax: ts.SourceFile;
  /** Where the cell's own text begins. */
  readonly start: number;
  /** For each shared name, the cell that it comes from, and where the first line mentions it. */
  readonly links: ReadonlyMap<string, { readonly owner: string; readonly offset: number }>;
  /** The names that the cell declares again. Until then they have the earlier value. */
  readonly redeclared: ReadonlySet<string>;
}

interface ParsedCell {
  readonly cell: string;
  readonly fileName: string;
  readonly syntax: ts.SourceFile;
  readonly names: ReadonlySet<string>;
}

const LAST_VALUE = "_";

/** Keeps clear of whatever a cell exports by itself. */
export const EXPORTED = "__cell_";

export class CellModules {
  #parsed = new Map<string, ParsedCell>();
  #fileCount = 0;

  update({ folder, cells }: NotebookText): CellModule[] {
    const parsed = cells.map(({ id, text }) => this.#parse(id, text.replace(/^#!/, "//")));
    this.#parsed = new Map(parsed.map((cell) => [cell.cell, cell]));
    // A name means its latest declaration so far or, since a function may use a later one, else its first.
    const owners = new Map<string, ParsedCell>();
    for (const cell of parsed.toReversed()) for (const name of cell.names) owners.set(name, cell);
    return parsed.map((cell) => {
      const redeclared = new Set([...cell.names].filter((name) => owners.get(name) !== cell));
      for (const name of cell.names) owners.set(name, cell);
      return { ...link(cell, owners), path: join(folder, cell.fileName).replaceAll("\\", "/"), redeclared };
    });
  }

  #parse(cell: string, text: string): ParsedCell {
    const known = this.#parsed.get(cell);
    if (known?.syntax.text === text) return known;
    const fileName = known?.fileName ?? `dask-ts-cell-${++this.#fileCount}.ts`;
    const syntax = ts.createSourceFile(fileName, text, ts.ScriptTarget.Latest, true);
    const names = new Set(syntax.statements.flatMap(namesOf).flatMap(({ text }) => text || []));
    return { cell, fileName, syntax, names };
  }
}

function link(own: ParsedCell, owners: ReadonlyMap<string, ParsedCell>): Omit<CellModule, "path" | "redeclared"> {
  const links = new Map<string, { owner: string; offset: number }>();
  let head = owners.has(LAST_VALUE) ? "export {};" : `export {}; declare let ${LAST_VALUE}: any;`;
  for (const [name, owner] of owners) {
    head += owner === own ? "export { " : `import { ${EXPORTED}${name} as `;
    links.set(name, { owner: owner.cell, offset: head.length });
    head += owner === own ? `${name} as ${EXPORTED}${name} };` : `${name} } from "./${owner.fileName}";`;
  }
  return { cell: own.cell, text: `${head}\n${own.syntax.text}`, syntax: own.syntax, start: head.length + 1, links };
}
