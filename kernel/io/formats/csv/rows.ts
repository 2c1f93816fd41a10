// Lists the fields of each window of a CSV file.
import { quote } from "../../../base/errors.ts";
import { formatBytes, formatCount, KIB, MIB } from "../../../base/sizes.ts";
import { Reusable } from "../../../compute/runtime/operand.ts";
import type { Fields } from "../fields/columns.ts";
import { errorAt, excerptAt, type RowFile, type TextFile } from "../fields/input.ts";
import { type BadRow, LONGEST_ROW, TOO_LONG, WINDOW, WindowReader } from "../fields/windows.ts";
import { BAD_QUOTE, CUT_SHORT, type Grammar, JOINS_ROWS, setGrammar } from "./grammar.ts";

/** How a table is written. */
export interface Dialect extends Grammar {
  /** Whether some of the first rows leave out their last fields. */
  readonly hasShortRows: boolean;
  /** Whether all text has quotes, as R writes it, so that a bare NA is no name. */
  readonly quotesText: boolean;
  /** Whether only what needs quotes has them, so that they make text of a missing-value word. */
  readonly quotesMarkText: boolean;
  /** Whether the apostrophe that guards a quoted formula is dropped. */
  readonly unguardsFormulas: boolean;
}

export interface CsvFile extends RowFile {
  readonly dialect: Dialect;
  readonly width: number;
  /** The place in a row of each of the dataset's columns, if the file has an order of its own. */
  readonly order?: readonly number[];
}

/** Wide tables get larger windows, to have enough rows. */
const WINDOW_PER_COLUMN = 4 * KIB;
const WIDEST_WINDOW = 8 * MIB;

/** Rows of two empty fields need the most entries, save short rows, which are listed as far as there is room. */
const LIST_BYTES_PER_BYTE = 6;
/** The separators of one step are listed whether they are wanted or not. */
const LIST_SLACK = 256;

export class RowReader extends WindowReader<CsvFile> {
  readonly #list = new Reusable(this.arena);
  protected readonly listedEnd = this.arena.exports.rowsEnd;
  protected readonly errorFor = badRowError;
  #stride = 0;
  #end = 0;

  protected begin(file: CsvFile): number {
    setGrammar(this.arena, file.dialect);
    for (const trait of ["quotesText", "quotesMarkText", "unguardsFormulas"] as const)
      this.arena.exports[trait].value = file.dialect[trait];
    // Each field that fills a short row lies a byte further on.
    this.overhang = file.width;
    return Math.max(WINDOW, Math.min(WIDEST_WINDOW, file.width * WINDOW_PER_COLUMN));
  }

  protected listRows({ width, dialect }: CsvFile, start: number, end: number, isLast: boolean): number {
    const { exports } = this.arena;
    const capacity = LIST_BYTES_PER_BYTE * (end - start) + 4 * width + LIST_SLACK;
    const list = this.#list.reserve(capacity);
    const text = this.arena.bytes.subarray(start, end);
    const hasMarks = [dialect.comment, dialect.escapechar].some((mark) => mark !== undefined && text.includes(mark));
    const mayBeCut = this.isUnterminated && !dialect.hasShortRows;
    const rows = exports.listRows(start, end, isLast, width, list, list + capacity, this.skipsBad, hasMarks, mayBeCut);
    this.#stride = exports.stride.value;
    this.#end = end;
    return rows;
  }

  /** Where the window's first row starts that was filled with missing values. */
  get firstShortRow(): number | undefined {
    const address = this.arena.exports.firstShortRow.value >>> 0;
    return address === 0 ? undefined : this.positionAt(address);
  }

  /** Whether the end of the input made text of a quote or an escape, which more input might have completed. */
  get endsOpen(): boolean {
    return Boolean(this.arena.exports.endsOpen.value);
  }

  fields(column: number): Fields {
    return { entry: this.#list.address + 4 * column, stride: this.#stride, rows: this.rows };
  }

  /** Where a row starts in the file. */
  positionOf(row: number): number {
    return this.positionIn(this.#list.address + row * this.#stride) + 1;
  }

  /** Where the line after a row starts in the file. */
  endOf(row: number, file: CsvFile): number {
    const entry = this.#list.address + row * this.#stride;
    const next = this.arena.exports.splitRow(this.arena.bytes.readUInt32LE(entry) + 1, this.#end, true, entry, 0);
    return Math.min(file.end, this.positionAt(next >>> 0));
  }
}

/** A row's fault is its number of fields, `BAD_QUOTE`, `CUT_SHORT`, `JOINS_ROWS` or `TOO_LONG`. */
export async function badRowError(file: TextFile & { width?: number }, { position, fault }: BadRow): Promise<Error> {
  const line = quote(await excerptAt(file, position));
  const skip = '{ onBadLines: "skip" } leaves such rows out';
  let problem =
    `the row has ${formatCount(fault)} fields, but the table has ${file.width}. ` +
    `It reads ${line}. ` +
    `Mend it, or set sep, skipRows or names if the table was misjudged; ${skip}.`;
  if (fault === BAD_QUOTE) {
    problem = `a quote is not closed at the end of its field. Close it, and double any quote inside or set escapechar; ${skip}.`;
  } else if (fault === CUT_SHORT) {
    problem = `the file ends inside a row, ${line}, so it may have been cut short. If the row is whole, end its line; ${skip}.`;
  } else if (fault === JOINS_ROWS) {
    problem =
      `a quote in ${line} joins lines that could each be a row. ` +
      'Give { quoting: "none" } if quotes are text in this file, or { quoting: "minimal" } if they enclose fields.';
  } else if (fault === TOO_LONG) {
    problem = `the row is longer than the limit of ${formatBytes(LONGEST_ROW)}. Look for a quote that is not closed, or give { quoting: "none" }.`;
  }
  return errorAt(file, position, problem);
}
