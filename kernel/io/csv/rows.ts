// Lists the fields of each window of a CSV file.
import { quote } from "../../base/errors.ts";
import { formatBytes, formatCount, KIB, MIB } from "../../base/sizes.ts";
import type { Fields } from "../fields/columns.ts";
import { errorAt, excerptAt, type RowFile, type TextFile } from "../fields/input.ts";
import { Scratch } from "../fields/machine.ts";
import { type BadRow, LONGEST_ROW, TOO_LONG, WINDOW, WindowReader } from "../fields/windows.ts";
import { BAD_QUOTE, type CsvExports } from "./machine.ts";

/** How a table is written. */
export interface Dialect {
  readonly sep: string;
  /** Whether spaces after a separator are padding. */
  readonly isSpaced: boolean;
  /** Whether rows may end in a separator that begins no field. */
  readonly hasTrailer: boolean;
  /** Whether a row of bare separators counts. */
  readonly keepsEmptyRows: boolean;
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

/** Rows of two empty fields need the most entries. */
const LIST_BYTES_PER_BYTE = 6;
/** The separators of one step are listed whether they are wanted or not. */
const LIST_SLACK = 256;

export class RowReader extends WindowReader<CsvFile, CsvExports> {
  readonly #list = new Scratch(this.machine);
  #stride = 0;

  errorFor(file: CsvFile, row: BadRow): Promise<Error> {
    return badRowError(file, row);
  }

  protected begin(file: CsvFile): number {
    const { sep, isSpaced, hasTrailer, keepsEmptyRows, quotesMarkText, unguardsFormulas } = file.dialect;
    this.machine.exports.setDialect(sep.charCodeAt(0), isSpaced, hasTrailer, keepsEmptyRows);
    this.machine.exports.setTextStyle(quotesMarkText, unguardsFormulas);
    return Math.max(WINDOW, Math.min(WIDEST_WINDOW, file.width * WINDOW_PER_COLUMN));
  }

  protected listRows({ width }: CsvFile, start: number, end: number, isLast: boolean): number {
    const list = this.#list.reserve(LIST_BYTES_PER_BYTE * (end - start) + 4 * width + LIST_SLACK);
    const rows = this.machine.exports.listRows(start, end, isLast, width, list, this.skipsBad);
    this.#stride = this.machine.exports.stride.value;
    return rows;
  }

  fields(column: number): Fields {
    return { entry: this.#list.address + 4 * column, stride: this.#stride, rows: this.rows };
  }

  /** Where a row starts in the file. */
  positionOf(row: number): number {
    return this.positionIn(this.#list.address + row * this.#stride) + 1;
  }

  /** Where a row's last field ends in the file. */
  endOf(row: number, file: CsvFile): number {
    return this.positionIn(this.#list.address + row * this.#stride + 4 * file.width);
  }
}

/** A row's fault is its number of fields, `BAD_QUOTE` or `TOO_LONG`. */
export async function badRowError(file: TextFile & { width?: number }, { position, fault }: BadRow): Promise<Error> {
  const line = quote(await excerptAt(file, position));
  const skip = '{ onBadLines: "skip" } leaves such rows out';
  let problem =
    `the row has ${formatCount(fault)} field${fault === 1 ? "" : "s"}, but the table has ${file.width}. ` +
    `It reads ${line}. ` +
    `Mend it, or set sep or skipRows if the table was misjudged; ${skip}.`;
  if (fault === BAD_QUOTE) {
    problem = `a quote is not closed at the end of its field. Close it, and double any quote inside; ${skip}.`;
  } else if (fault === TOO_LONG) {
    problem = `the row is longer than the limit of ${formatBytes(LONGEST_ROW)}. Look for a quote that is not closed.`;
  }
  return errorAt(file, position, problem);
}
