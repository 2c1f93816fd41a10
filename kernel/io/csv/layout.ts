// Reads a file's header: what its columns are called, and where its rows start and end.
import { isUtf8 } from "node:buffer";
import { quote } from "../../base/errors.ts";
import { formatCount, KIB } from "../../base/sizes.ts";
import { ENCODING_ADVICE, endOf, errorAt, readBytes, type TextFile } from "../fields/input.ts";
import { LF, place } from "../fields/machine.ts";
import { BAD_QUOTE, lendMachine } from "./machine.ts";
import { type CsvOptions, missingWordsOf } from "./options.ts";
import { badRowError, type CsvFile } from "./rows.ts";
import { MOST_COLUMNS, type Row, sampleTable, type Table } from "./sniff.ts";

export interface Layout {
  readonly file: CsvFile;
  readonly names: readonly string[];
  /** What the user should know of how the file was read. */
  readonly remark?: string;
}

/** Returns nothing for a file without a table. */
export async function readLayout(text: TextFile, options: CsvOptions): Promise<Layout | undefined> {
  const { header: hasHeader = options.names === undefined } = options;
  const table = await sampleTable(text, options, hasHeader);
  const { sep, rows } = table;
  if (rows.length === 0) return undefined;

  const [first, ...rest] = rows;
  if (first.width === BAD_QUOTE) throw await badRowError(text, { position: first.start, fault: BAD_QUOTE });
  if (first.width > MOST_COLUMNS) {
    throw await errorAt(text, first.start, `the row has more than the limit of ${formatCount(MOST_COLUMNS)} columns.`);
  }
  const ownWidth = hasHeader && endsInSeparator(rows, first.width - 1) ? first.width - 1 : first.width;
  const width = options.names?.length ?? ownWidth;
  const hasTrailer = ownWidth < first.width || endsInSeparator(hasHeader ? rest : rows, width);
  if (width !== ownWidth && !(hasTrailer && width + 1 === first.width)) {
    throw await errorAt(text, first.start, `the row has ${ownWidth} fields, but names has ${width}.`);
  }

  const cells = first.cells.slice(0, width);
  const named = options.names === undefined && hasHeader ? cells : [];
  if (first.cells.some((cell) => /^\0|\0.\0/.test(cell)) || !named.every((cell) => isUtf8(bytesOfCell(cell)))) {
    throw await errorAt(text, first.start, `the text is not UTF-8. ${ENCODING_ADVICE}`);
  }
  const { keepEmptyRows: keepsEmptyRows = false, escapeFormulas: unguardsFormulas = true } = options;
  const nameOf = (cell: string): string => (unguardsFormulas ? unguarded(cell) : textOf(cell));
  const names = options.names ?? (hasHeader ? distinctNames(cells.map(nameOf)) : cells.map((_, at) => String(at)));
  const isSpaced = width > 1 && cells.slice(1).every((cell) => cell.startsWith(" "));
  const start = hasHeader ? first.end : first.start;
  const quotesMarkText = !hasNeedlessQuotes(table, missingWordsOf(options));
  const dialect = { sep, isSpaced, hasTrailer, keepsEmptyRows, quotesMarkText, unguardsFormulas };
  return { file: { ...text, dialect, width, start, end: endOf(text) }, names, remark: remarkOn(table, options) };
}

/** Returns a function that gives the layouts of files like this one, for which a short look at their start will do. */
export async function layoutsLike(
  model: Layout,
  options: CsvOptions,
): Promise<(text: TextFile) => Promise<Layout | undefined>> {
  const { start, width, dialect } = model.file;
  const header = await readBytes(model.file, 0, start);
  const hasHeader = options.header ?? options.names === undefined;
  if (!hasHeader || dialect.hasTrailer || header.at(-1) !== LF) return (text) => readLayout(text, options);
  return async (text) => {
    const head = await readBytes(text, 0, start + Math.max(KIB, 2 * start));
    const [line, next] = head.toString("latin1", start).split(/[\r\n]/, 2) as [string, string?];
    const isAlike =
      header.equals(head.subarray(0, start)) && next !== undefined && !line.trimEnd().endsWith(dialect.sep);
    if (!isAlike) return readLayout(text, options);
    return { ...model, file: { ...text, dialect, width, start, end: endOf(text) } };
  };
}

/** Where even plain words have quotes, those around NA do not show that it is text. */
function hasNeedlessQuotes({ sep, rows }: Table, missingWords: readonly string[]): boolean {
  const isNeedless = (cell: string): boolean => {
    const [, text] = /^ *"(?![\s']|\xef\xbb\xbf|\xc2\xa0)([^",;|\t\r\n]*[^",;|\s])"\s*$/.exec(cell) ?? [];
    return text !== undefined && !text.includes(sep) && !missingWords.includes(text);
  };
  return rows.some((row) => row.cells.some((cell) => cell.includes('"') && isNeedless(cell)));
}

function remarkOn({ sep, rows: [first], title, otherSep }: Table, options: CsvOptions): string | undefined {
  if (title) {
    const text = quote(title.cells.map(textOf).join(sep));
    return `the lines above the header, from ${text}, were left out. Set skipRows to choose.`;
  }
  if (otherSep && first.width > 1) {
    return `its lines are split at ${quote(sep)}, though ${quote(otherSep)} fits as well. Set sep to choose.`;
  }
  if (otherSep) {
    return `it is read as one column, though most lines have a ${quote(otherSep)}. If they are a table, set sep and skipRows.`;
  }
  const mayBeTitle = first.width > 2 && first.filled === 1 && options.skipRows === undefined;
  return mayBeTitle && !options.names && options.header !== false
    ? "its header names only one column. If that line is a title, set skipRows."
    : undefined;
}

/** Whether every row has an empty field after `width` others, or for some of them none. */
function endsInSeparator(rows: readonly Row[], width: number): boolean {
  const isTrailed = (row: Row): boolean => row.width === width + 1 && row.cells[width].trim() === "";
  const hasFilledLast = (row: Row): boolean => row.width === width + 1 && !isTrailed(row);
  return (
    width > 0 && rows.length > 0 && isTrailed(rows[0]) && !rows.some(hasFilledLast) && rows.slice(0, 2).every(isTrailed)
  );
}

const PADDING = /^[ \t\u00a0\ufeff]+|(?<![ \t\u00a0])[ \t\u00a0]+$/g;

const bytesOfCell = (cell: string): Buffer => Buffer.from(cell, "latin1");

function textOf(cell: string): string {
  const text = bytesOfCell(cell).toString().replace(PADDING, "");
  return text.startsWith('"') ? text.slice(1, -1).replaceAll('""', '"') : text;
}

function unguarded(cell: string): string {
  if (!cell.startsWith(`"'`)) return textOf(cell);
  using machine = lendMachine();
  const bytes = Buffer.from(textOf(cell));
  const start = place(machine, bytes);
  return bytes.toString("utf8", machine.exports.isFormula(start, start + bytes.length));
}

/** Names blank and repeated columns as pandas does. */
function distinctNames(written: readonly string[]): string[] {
  const names = written.map((name, at) => name || `Unnamed: ${at}`);
  const taken = new Set(names);
  const repeats = new Map<string, number>();
  return names.map((name) => {
    let count = repeats.get(name) ?? 0;
    while (count > 0 && taken.has(`${name}.${count}`)) count++;
    repeats.set(name, count + 1);
    const distinct = count === 0 ? name : `${name}.${count}`;
    taken.add(distinct);
    return distinct;
  });
}
