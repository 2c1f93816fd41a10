// Works out from a file's first lines where its table starts, what separates the fields and what the columns are called.
import { isUtf8 } from "node:buffer";
import { DaskError, quote } from "../../base/errors.ts";
import { formatCount, KIB } from "../../base/sizes.ts";
import { ENCODING_ADVICE, errorAt, readBytes, tableEnd, type TextFile, visitLines } from "./input.ts";
import { BAD_QUOTE, lendMachine } from "./machine.ts";
import type { CsvOptions } from "./options.ts";
import { badRowError, type CsvFile, fieldAt, LONGEST_ROW, sealText, TOO_LONG } from "./rows.ts";

export const MOST_COLUMNS = 100_000;

/** In order of preference. A tab or semicolon that divides every row alike is seldom text, while a comma often is. */
const SEPARATORS = ["\t", ";", ",", "|"];
const SAMPLED_ROWS = 24;
const BYTE_ORDER_MARK = Buffer.from("\ufeff");

export interface Layout {
  readonly file: CsvFile;
  readonly names: readonly string[];
  /** The first line of a title that was passed over. */
  readonly title?: string;
}

interface Row {
  readonly start: number;
  readonly end: number;
  /** The number of fields, 0 for a blank line, or `BAD_QUOTE`. */
  readonly width: number;
  /** The fields as written, with a character for each byte. */
  readonly cells: readonly string[];
}

/** The sample's rows under one separator. */
interface Table {
  readonly sep: string;
  /** From the first row of the table, without blank lines. */
  readonly rows: readonly Row[];
  readonly title?: Row;
}

/** Returns nothing for a file without a table. */
export async function readLayout(text: TextFile, options: CsvOptions): Promise<Layout | undefined> {
  const { header: hasHeader = options.names === undefined } = options;
  const { sep, rows, title } = await sampleTable(text, options, hasHeader);
  if (rows.length === 0) return undefined;

  const [first, ...rest] = rows;
  if (first.width === BAD_QUOTE) throw await badRowError(text, { position: first.start, fields: BAD_QUOTE });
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
  if (
    first.cells.some((cell) => /^\0|\0.\0|^\xff\xfe/.test(cell)) ||
    !named.every((cell) => isUtf8(bytesOfCell(cell)))
  ) {
    throw await errorAt(text, first.start, `the text is not UTF-8. ${ENCODING_ADVICE}`);
  }
  const names = options.names ?? (hasHeader ? distinctNames(cells.map(textOf)) : cells.map((_, at) => String(at)));
  const isSpaced = width > 1 && cells.slice(1).every((cell) => cell.startsWith(" "));
  const start = hasHeader ? first.end : first.start;
  const end = Math.max(start, await tableEnd(text, sep));
  const file = { ...text, sep, isSpaced, hasTrailer, width, start, end };
  return { file, names, title: title && title.cells.map(textOf).join(sep) };
}

/** Whether every row has an empty field after `width` others, or for some of them none. */
function endsInSeparator(rows: readonly Row[], width: number): boolean {
  const isTrailed = (row: Row): boolean => row.width === width + 1 && row.cells[width].trim() === "";
  const hasFilledLast = (row: Row): boolean => row.width === width + 1 && !isTrailed(row);
  return (
    width > 0 && rows.length > 0 && isTrailed(rows[0]) && !rows.some(hasFilledLast) && rows.slice(0, 2).every(isTrailed)
  );
}

async function sampleTable(file: TextFile, options: CsvOptions, hasHeader: boolean): Promise<Table> {
  const from = await startOfLine(file, options.skipRows ?? 0);
  for (let size = 16 * KIB; ; size *= 8) {
    const bytes = await readBytes(file, from, size);
    const isWhole = bytes.length < size;
    const mark = from === 0 && bytes.subarray(0, 3).equals(BYTE_ORDER_MARK) ? 3 : 0;
    const [hint = "", hinted] = /^"?sep=([^\w"])"?(?:\r\n?|\n)/i.exec(bytes.toString("latin1", mark, 16)) ?? [];
    const text = bytes.subarray(mark + hint.length);
    const stated = options.sep ?? hinted;
    const seps = stated ? [stated] : SEPARATORS.filter((sep) => sep === "," || text.includes(sep));
    const mayHaveTitle = hasHeader && options.skipRows === undefined;
    const tables = seps.map((sep) =>
      findTable(sep, splitRows(text, from + mark + hint.length, isWhole, sep), mayHaveTitle),
    );
    const best = tables.reduce((best, table) => (agreement(table) > agreement(best) ? table : best));
    if (isWhole || best.rows.length >= SAMPLED_ROWS / 2 || (size > 1024 * KIB && best.rows.length > 0)) return best;
    if (size > LONGEST_ROW) throw await badRowError(file, { position: from, fields: TOO_LONG });
  }
}

async function startOfLine(file: TextFile, skipped: number): Promise<number> {
  if (skipped === 0) return 0;
  let found: number | undefined;
  let line = 0;
  await visitLines(file, 0, (start) => {
    if (++line === skipped) found = start;
    return found === undefined;
  });
  if (found !== undefined) return found;
  throw new DaskError(`skipRows is ${skipped}, which leaves nothing of ${quote(file.path)}.`);
}

function splitRows(bytes: Buffer, position: number, isWhole: boolean, sep: string): Row[] {
  using machine = lendMachine();
  const room = Math.min(bytes.length, MOST_COLUMNS) + 1;
  const entry = machine.alloc(4 * (room + 1));
  const text = machine.alloc(bytes.length + 16) + 1;
  machine.write(text, bytes);
  const end = sealText(machine.bytes, text, bytes.length, isWhole);
  machine.exports.setDialect(sep.charCodeAt(0), sep !== " ", false);

  const rows: Row[] = [];
  for (let at = text; at < end && rows.length < SAMPLED_ROWS;) {
    const next = machine.exports.splitRow(at, end, isWhole, entry, room);
    if (next === 0) break;
    const width = machine.exports.fieldCount.value;
    const cellAt = (_: unknown, column: number): string =>
      fieldAt(machine.bytes, entry + 4 * column).toString("latin1");
    const cells = Array.from({ length: Math.min(width, room) }, cellAt);
    if (width !== 0 || rows.at(-1)?.width)
      rows.push({ start: position + at - text, end: position + next - text, width, cells });
    at = next;
  }
  return rows;
}

/** Grows with the rows that are as wide as the first. A file with one column counts as separated by commas. */
function agreement({ sep, rows }: Table): number {
  const width = rows.at(0)?.width ?? 0;
  if (width < 2) return sep === "," ? 0 : -1;
  return rows.filter((row) => row.width === width || (row.width === width + 1 && row.cells[width] === "")).length;
}

function findTable(sep: string, sample: readonly Row[], mayHaveTitle: boolean): Table {
  const header = mayHaveTitle
    ? Math.max(
        0,
        sample.findLastIndex((_, at) => isBelowTitle(sample, at)),
      )
    : 0;
  return {
    sep,
    rows: sample.slice(header).filter((row) => row.width !== 0),
    title: header > 0 ? sample[0] : undefined,
  };
}

const filledCells = (row: Row): number => row.cells.filter((cell) => !/^\s*("")?$/.test(cell)).length;
export const looksNumeric = (cell: string): boolean => /^[\s"]*[-+]?[.,]?\d[\d.,:/\s"-]*$/.test(cell);

/** Whether a row is a header, with only a title above it. In doubt it is not, so that a malformed file gives its error. */
function isBelowTitle(sample: readonly Row[], at: number): boolean {
  const header = sample[at];
  if (at === 0 || header.width < 2 || looksNumeric(header.cells[0]) || filledCells(header) < 2) return false;
  if (sample.slice(0, at).some((row) => row.width === BAD_QUOTE)) return false;
  const above = sample.slice(0, at).filter((row) => filledCells(row) > 0);
  const below = sample.slice(at + 1).filter((row) => row.width !== 0);
  const asWide = below.filter((row) => row.width >= header.width).length;
  if (2 * asWide < below.length || (asWide === 0 && above.length > 1)) return false;

  const isComment = (row: Row): boolean => row.cells[0].startsWith("#") && row.width !== header.width;
  // Two fields with one name are more often a header than a padded caption.
  const isCaption = (row: Row): boolean => row.width !== 2 && filledCells(row) === 1 && row.cells[0] !== "";
  const isDetail = (row: Row): boolean => row.width < filledCells(header) && !looksNumeric(row.cells[0]);
  if (filledCells(sample[at - 1]) === 0) return above.every((row) => isComment(row) || isCaption(row) || isDetail(row));
  const isOverNumbers = !header.cells.some(looksNumeric) && below.some((row) => row.cells.some(looksNumeric));
  return above.every((row) => isComment(row) || (isOverNumbers && isCaption(row)));
}

const bytesOfCell = (cell: string): Buffer => Buffer.from(cell, "latin1");

function textOf(cell: string): string {
  const text = bytesOfCell(cell).toString().trim();
  return text.startsWith('"') ? text.slice(1, -1).replaceAll('""', '"') : text;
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
