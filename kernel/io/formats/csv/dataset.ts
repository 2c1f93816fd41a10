// Makes one table of many files, whose columns may differ in order.
import { DaskError, quote } from "../../../base/errors.ts";
import { mapFiles, type StoredFile } from "../../storage/storage.ts";
import { asTextFiles, type TextFile } from "../fields/input.ts";
import { type Layout, layoutsLike, readLayout } from "./layout.ts";
import { noteLayout, noteTotals } from "./notes.ts";
import type { CsvOptions } from "./options.ts";
import type { CsvFile, Dialect } from "./rows.ts";
import { limitRows } from "./walk.ts";

export interface Dataset {
  readonly names: readonly string[];
  /** The files that hold a table. */
  readonly files: readonly CsvFile[];
}

const PLAIN: Dialect = {
  sep: ",",
  isSpaced: false,
  hasTrailer: false,
  keepsEmptyRows: false,
  hasShortRows: false,
  quotesText: false,
  quotesMarkText: false,
  unguardsFormulas: false,
};

export async function openDataset(stored: readonly StoredFile[], options: CsvOptions): Promise<Dataset> {
  const texts = asTextFiles(stored, options.encoding);
  const layouts = await readLayouts(texts, options);
  if (layouts.length === 0) {
    const { names } = options;
    if (!names) throw new DaskError(`${quote(stored[0].path)} is empty, so it has no columns. Name them with names.`);
    return { names, files: [{ ...texts[0], dialect: PLAIN, width: names.length, start: 0, end: 0 }] };
  }

  await noteLayout(layouts);
  const { names } = layouts[0];
  const files = layouts.map((layout) => ({ ...layout.file, order: orderIn(layout, layouts[0]) }));
  if (options.nrows !== undefined) {
    return { names, files: await limitRows(files, options.nrows, options.onBadLines === "skip") };
  }
  await noteTotals(files[0]);
  return { names, files };
}

async function readLayouts(texts: readonly TextFile[], options: CsvOptions): Promise<Layout[]> {
  for (const [at, text] of texts.entries()) {
    const first = await readLayout(text, options);
    if (!first) continue;
    const others = at + 1 < texts.length ? await mapFiles(texts.slice(at + 1), await layoutsLike(first, options)) : [];
    return [first, ...others.filter((layout) => layout !== undefined)];
  }
  return [];
}

function orderIn({ file, names }: Layout, first: Layout): number[] | undefined {
  if (names === first.names) return undefined;
  if (names.length === first.names.length && names.every((name, at) => name === first.names[at])) return undefined;
  const places = new Map(names.map((name, at) => [name, at]));
  const known = new Set(first.names);
  const lacking = first.names.find((name) => !places.has(name));
  const extra = names.find((name) => !known.has(name));
  if (lacking === undefined && extra === undefined) return first.names.map((name) => places.get(name) as number);

  const differences = [
    ...(lacking === undefined ? [] : [`lacks the column ${quote(lacking)}`]),
    ...(extra === undefined ? [] : [`has the column ${quote(extra)}`]),
  ];
  throw new DaskError(
    `${quote(file.path)} ${differences.join(" and ")}, unlike ${quote(first.file.path)}. ` +
      "Read them one by one, or give both the same names with { names, header: true }.",
  );
}
