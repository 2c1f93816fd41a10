// Works out from a file's first lines what separates its fields, and where its table starts.
import { DaskError, quote } from "../../../base/errors.ts";
import { KIB } from "../../../base/sizes.ts";
import { markLength, readBytes, type TextFile, visitLines } from "../fields/input.ts";
import { TextFormatArena } from "../fields/kernels.ts";
import { refuseUnlessText } from "../fields/not-text.ts";
import { LONGEST_ROW, sealText, TOO_LONG } from "../fields/windows.ts";
import { BAD_QUOTE, type Grammar, setGrammar } from "./grammar.ts";
import type { CsvOptions } from "./options.ts";
import { badRowError } from "./rows.ts";

export const MOST_COLUMNS = 100_000;

/** In order of preference. A tab or semicolon that divides every row alike is seldom text, while a comma often is. */
const SEPARATORS = ["\t", ";", ",", "|"];
const SAMPLED_ROWS = 24;

export interface Row {
  readonly start: number;
  readonly end: number;
  /** The number of fields, 0 for a blank line, or `BAD_QUOTE`. */
  readonly width: number;
  /** The fields as written, with a character for each byte. */
  readonly cells: readonly string[];
  /** How many of them are not empty. */
  readonly filled: number;
  /** Whether a line break ends it. */
  readonly isTerminated: boolean;
}

/** The sample's rows under one separator. */
export interface Table {
  readonly sep: string;
  /** From the first row of the table, without blank lines. */
  readonly rows: readonly Row[];
  readonly title?: Row;
  /** A separator that fits as well, or that most lines of a table of one column have. */
  readonly otherSep?: string;
}

export async function sampleTable(file: TextFile, options: CsvOptions, hasHeader: boolean): Promise<Table> {
  const { quoting } = options;
  const from = await startOfLine(file, options.skipRows ?? 0);
  for (let size = 16 * KIB; ; size *= 8) {
    const bytes = await readBytes(file, from, size);
    if (from === 0) refuseUnlessText(file, bytes);
    const isWhole = bytes.length < size;
    const mark = from === 0 ? markLength(bytes) : 0;
    const [hint = "", hinted] = /^"?sep=([^\w"])"?(?:\r\n?|\n)/i.exec(bytes.toString("latin1", mark, 16)) ?? [];
    const text = bytes.subarray(mark + hint.length);
    const stated = options.sep ?? hinted;
    const seps = stated ? [stated] : separatorsIn(text, options);
    const mayHaveTitle = hasHeader && options.skipRows === undefined;
    const tables = seps.map((sep) => {
      const tableOf = (isSpaced: boolean): Table =>
        findTable(
          sep,
          splitRows(text, from + mark + hint.length, isWhole, { sep, isSpaced, quoting }, options),
          mayHaveTitle,
        );
      // Padding matters only before a quote.
      const padded = tableOf(sep !== " ");
      return isSpaced(padded) || !text.includes(' "') ? padded : tableOf(false);
    });
    const best = tables.reduce((best, table) => (agreement(table) > agreement(best) ? table : best));
    if (isWhole || best.rows.length >= SAMPLED_ROWS / 2 || (size > 1024 * KIB && best.rows.length > 0)) {
      const tied = tables.find((table) => table !== best && agreement(table) === agreement(best));
      return { ...best, otherSep: best.rows.at(0)?.width === 1 && !stated ? commonSeparator(text) : tied?.sep };
    }
    if (size > LONGEST_ROW) throw await badRowError(file, { position: from, fault: TOO_LONG });
  }
}

/** Whether the first row has a space after every separator, which is then padding. */
export function isSpaced({ rows }: Table): boolean {
  const cells = rows.at(0)?.cells.slice(1) ?? [];
  return (
    cells.length > 0 &&
    cells.every((cell, at) => cell.startsWith(" ") || (cell === "" && at > 0 && at === cells.length - 1))
  );
}

function separatorsIn(text: Buffer, { comment, escapechar }: CsvOptions): string[] {
  const seps = SEPARATORS.filter((sep) => (sep === "," || text.includes(sep)) && sep !== comment && sep !== escapechar);
  // R's write.table puts spaces between quoted names.
  const isFromR = /^"[^"\r\n]*"(( "[^"\r\n]*")+[\r\n]|\r?\n"[^"\r\n]*" [^\s,;|])/.test(text.toString("latin1"));
  return isFromR || seps.length === 0 ? [" "] : seps;
}

function commonSeparator(text: Buffer): string | undefined {
  const lines = text
    .toString("latin1")
    .split(/[\r\n]+/)
    .filter(Boolean);
  return SEPARATORS.find((sep) => sep !== "," && 2 * lines.filter((line) => line.includes(sep)).length > lines.length);
}

async function startOfLine(file: TextFile, skipped: number): Promise<number> {
  if (skipped === 0 || file.size === 0) return 0;
  let found: number | undefined;
  let line = 0;
  await visitLines(file, 0, (start) => {
    if (++line === skipped) found = start;
    return found === undefined;
  });
  if (found !== undefined) return found;
  throw new DaskError(`skipRows is ${skipped}, which leaves nothing of ${quote(file.path)}.`);
}

function splitRows(
  bytes: Buffer,
  position: number,
  isWhole: boolean,
  marks: Pick<Grammar, "sep" | "isSpaced" | "quoting">,
  options: CsvOptions,
): Row[] {
  const { keepEmptyRows: keepsEmptyRows = false, comment, escapechar } = options;
  using arena = new TextFormatArena();
  const capacity = Math.min(bytes.length, MOST_COLUMNS) + 1;
  const entry = arena.alloc(4 * (capacity + 1));
  const text = arena.alloc(bytes.length + 16) + 1;
  arena.copyIn(bytes, text);
  const end = sealText(arena.bytes, text, bytes.length, isWhole);
  setGrammar(arena, { ...marks, hasTrailer: false, keepsEmptyRows, comment, escapechar });

  const rows: Row[] = [];
  for (let at = text; at < end && rows.length < SAMPLED_ROWS;) {
    const next = arena.exports.splitRow(at, end, isWhole, entry, capacity) >>> 0;
    if (next === 0) break;
    const width = arena.exports.fieldCount.value;
    const line = arena.bytes.subarray(at, next).toString("latin1");
    const borders = arena.view("uint32", entry, Math.max(0, Math.min(width, capacity)) + 1) as Uint32Array;
    const cells: string[] = [];
    for (let cell = 1; cell < borders.length; cell++)
      cells.push(line.slice(borders[cell - 1] + 1 - at, borders[cell] - at));
    const filled = cells.filter((cell) => !/^\s*("")?$/.test(cell)).length;
    const isTerminated = next <= text + bytes.length || /\r\n$/.test(line);
    const row = { start: position + at - text, end: position + next - text, width, cells, filled, isTerminated };
    const isComment = width === 0 && comment !== undefined && line.includes(comment);
    // One blank line stands for a run of them.
    if (width !== 0 || (rows.at(-1)?.width && !isComment)) rows.push(row);
    at = next;
  }
  return rows;
}

/** Grows with the rows that are as wide as the first. A file with one column counts as separated by commas. */
function agreement(table: Table): number {
  const { sep, rows } = table;
  const width = rows.at(0)?.width ?? 0;
  if (hasRowNames(table)) return rows.length;
  if (width < 2) return sep === "," ? 0 : -1;
  return rows.filter((row) => row.width === width || (row.width === width + 1 && row.cells[width] === "")).length;
}

/**
 * Whether each row begins with a name that has no heading, as R's write.table has it. Unless such names have quotes, the
 * extra field could come from a separator in a value, which is rare only for tabs and spaces.
 */
export function hasRowNames({ sep, rows: [header, ...rows] }: Table): boolean {
  if (rows.length === 0 || rows.some(({ width }) => width !== header.width + 1)) return false;
  if (rows.every(({ cells }) => cells[header.width]?.trim() === "")) return false;
  const names = rows.map(({ cells }) => cells[0]);
  if (names.includes("") || new Set(names).size < names.length) return false;
  return [...header.cells, ...names].every((cell) => cell.startsWith('"')) || (/\s/.test(sep) && header.width > 1);
}

function findTable(sep: string, sample: readonly Row[], mayHaveTitle: boolean): Table {
  const belowTitle = mayHaveTitle ? sample.findLastIndex((_, at) => isBelowTitle(sample, at)) : 0;
  const header = Math.max(0, belowTitle);
  return {
    sep,
    rows: sample.slice(header).filter((row) => row.width !== 0),
    title: header > 0 ? sample[0] : undefined,
  };
}

export const looksNumeric = (cell: string): boolean =>
  /^[\s"]*[-+]?[.,]?\d[\d.,:/-]*(\s\d\d?:[\d:.]+)?[\s"]*$/.test(cell);

/** Whether a row is a header, with only a title above it. In doubt it is not, so that a malformed file gives its error. */
function isBelowTitle(sample: readonly Row[], at: number): boolean {
  const header = sample[at];
  if (at === 0 || header.width < 2 || looksNumeric(header.cells[0]) || header.filled < 2) return false;
  if (sample.slice(0, at).some((row) => row.width === BAD_QUOTE)) return false;
  const above = sample.slice(0, at).filter((row) => row.filled > 0);
  const below = sample.slice(at + 1).filter((row) => row.width !== 0);
  const asWide = below.filter((row) => row.width >= header.width).length;
  if (2 * asWide < below.length || (asWide === 0 && above.length > 1)) return false;

  const isComment = (row: Row): boolean => row.cells[0].startsWith("#") && row.width !== header.width;
  const isCaption = (row: Row): boolean => row.filled === 1 && row.cells[0] !== "";
  const isDetail = (row: Row): boolean => row.width < header.filled && !looksNumeric(row.cells[0]);
  if (sample[at - 1].filled === 0) return above.every((row) => isComment(row) || isCaption(row) || isDetail(row));
  const isOverNumbers = !header.cells.some(looksNumeric) && below.some((row) => row.cells.some(looksNumeric));
  const namesGroups = (row: Row): boolean =>
    row.width === header.filled && 2 * row.filled < row.width && !row.cells.some(looksNumeric);
  // Two fields with one name are more often a header than a padded caption.
  const isHeading = (row: Row): boolean => (isCaption(row) && row.width !== 2) || namesGroups(row);
  return above.every((row) => isComment(row) || (isOverNumbers && isHeading(row)));
}
