// Reads a file's header: what its columns are called, and where its rows start and end.
import { isUtf8 } from "node:buffer";
import { quote } from "../../../base/errors.ts";
import { formatCount, KIB } from "../../../base/sizes.ts";
import { ENCODING_ADVICE, endOf, errorAt, readBytes, type TextFile } from "../fields/input.ts";
import { LF, TextFormatArena } from "../fields/kernels.ts";
import { BAD_QUOTE } from "./grammar.ts";
import { type CsvOptions, missingValuesOf } from "./options.ts";
import { badRowError, type CsvFile, type Dialect } from "./rows.ts";
import { hasRowNames, isSpaced, MOST_COLUMNS, type Row, sampleTable, type Table } from "./sniff.ts";

export interface Layout {
  readonly file: CsvFile;
  readonly names: readonly string[];
  /** What the user should know of how the file was read. */
  readonly remark?: string;
  /** Where the first of the first rows starts that leaves out its last fields. */
  readonly firstShortRow?: number;
}

const ROW_NAMES =
  'the first is read as row names, in the column "Unnamed: 0". To name all the columns, give { names, header: true }.';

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
  const namesOneMore = options.names?.length === first.width + 1 && rest.some((row) => row.width === first.width + 1);
  const lacksHeading = hasHeader && (namesOneMore || hasRowNames(table));
  const headings = lacksHeading ? ["", ...first.cells] : first.cells;
  const ownWidth = hasHeader && endsInSeparator(rows, first.width - 1) ? first.width - 1 : headings.length;
  const width = options.names?.length ?? ownWidth;
  const hasTrailer = ownWidth < first.width || endsInSeparator(hasHeader ? rest : rows, width);
  const isShort = !hasHeader && ownWidth < width && rows.some((row) => row.width === width);
  if (width !== ownWidth && !isShort && !(hasTrailer && width + 1 === first.width)) {
    throw await errorAt(text, first.start, `the row has ${ownWidth} fields, but names has ${width}.`);
  }

  const cells = headings.slice(0, width);
  const named = options.names === undefined && hasHeader ? cells : [];
  if (first.cells.some((cell) => /^\0|\0.\0/.test(cell)) || !named.every((cell) => isUtf8(bytesOfCell(cell)))) {
    throw await errorAt(text, first.start, `the text is not UTF-8. ${ENCODING_ADVICE}`);
  }
  const { keepEmptyRows: keepsEmptyRows = false, escapeFormulas: unguardsFormulas = true } = options;
  const { quoting, comment, escapechar } = options;
  const nameOf = (cell: string): string => {
    const name = textOf(cell, options);
    return unguardsFormulas && cell.startsWith(`"'`) ? unguarded(name) : name;
  };
  const names = options.names ?? (hasHeader ? distinctNames(cells.map(nameOf)) : cells.map((_, at) => String(at)));
  const start = hasHeader ? first.end : first.start;
  const body = hasHeader ? rest : rows;
  const firstShortRow = body.find((row) => row.width > 0 && row.width < width && row.isTerminated)?.start;
  const dialect = {
    ...{ sep, isSpaced: isSpaced(table), hasTrailer, keepsEmptyRows, quoting, comment, escapechar, unguardsFormulas },
    ...quotingOf(table, body, options),
    hasShortRows: firstShortRow !== undefined,
  };
  const remark =
    lacksHeading && !options.names
      ? `its rows have a field more than its header, so ${ROW_NAMES}`
      : remarkOn(table, options);
  return { file: { ...text, dialect, width, start, end: endOf(text) }, names, remark, firstShortRow };
}

/** Returns a function that gives the layouts of files like this one, for which a short look at their start will do. */
export async function layoutsLike(
  model: Layout,
  options: CsvOptions,
): Promise<(text: TextFile) => Promise<Layout | undefined>> {
  const { start, width, dialect } = model.file;
  const header = await readBytes(model.file, 0, start);
  const hasHeader = options.header ?? options.names === undefined;
  // Rows show these traits, which the same header does not prove.
  const hasTraits =
    dialect.hasTrailer || dialect.hasShortRows || !dialect.quotesMarkText || model.names[0] === "Unnamed: 0";
  if (!hasHeader || hasTraits || header.at(-1) !== LF) return (text) => readLayout(text, options);
  return async (text) => {
    const head = await readBytes(text, 0, start + Math.max(KIB, 2 * start));
    const [line, next] = head.toString("latin1", start).split(/[\r\n]/, 2) as [string, string?];
    const isAlike =
      header.equals(head.subarray(0, start)) &&
      next !== undefined &&
      !/(^|\W)"\w+"(\W|$)/.test(line) &&
      !line.trimEnd().endsWith(dialect.sep);
    if (!isAlike) return readLayout(text, options);
    return { names: model.names, file: { ...text, dialect, width, start, end: endOf(text) } };
  };
}

/** What quotes say of a word such as NA. Where even plain words have them, only their absence says anything. */
function quotingOf(
  { sep, rows }: Table,
  body: readonly Row[],
  options: CsvOptions,
): Pick<Dialect, "quotesText" | "quotesMarkText"> {
  const { words, names } = missingValuesOf(options);
  const isMissing = (text: string): boolean => words.includes(text) || names.includes(text);
  const isNeedless = (cell: string): boolean => {
    const [, text] = /^ *"(?![\s']|\xef\xbb\xbf|\xc2\xa0)([^",;|\t\r\n]*[^",;|\s])"\s*$/.exec(cell) ?? [];
    return text !== undefined && !text.includes(sep) && !isMissing(text);
  };
  const isBareText = (cell: string): boolean =>
    /^ *(?!(true|false|inf)$)[a-z\x80-\xff]/i.test(cell) && !isMissing(cell.trim());
  const hasNeedless = rows.some((row) => row.cells.some((cell) => cell.includes('"') && isNeedless(cell)));
  return { quotesMarkText: !hasNeedless, quotesText: hasNeedless && !body.some((row) => row.cells.some(isBareText)) };
}

function remarkOn({ sep, rows: [first], title, otherSep }: Table, options: CsvOptions): string | undefined {
  if (title) {
    const text = quote(title.cells.map((cell) => textOf(cell)).join(sep));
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

function textOf(cell: string, { escapechar, quoting }: CsvOptions = {}): string {
  const text = bytesOfCell(cell).toString().replace(PADDING, "");
  // Escaped quotes become doubled ones, so that only those at the ends of a quoted name stand alone.
  const unescaped = (quote: string): string =>
    escapechar
      ? text.replace(new RegExp(`\\x${escapechar.charCodeAt(0).toString(16)}(.)`, "gs"), (_, next: string) =>
          next === '"' ? quote : next,
        )
      : text;
  const doubled = unescaped('""');
  const inside = doubled.slice(1, -1);
  const isQuoted = quoting !== "none" && /^".*"$/s.test(doubled) && !inside.replaceAll('""', "").includes('"');
  return isQuoted ? inside.replaceAll('""', '"') : unescaped('"');
}

function unguarded(name: string): string {
  using arena = new TextFormatArena();
  const bytes = Buffer.from(name);
  const start = arena.copyIn(bytes);
  return arena.exports.isFormula(start, start + bytes.length) ? name.slice(1) : name;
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
