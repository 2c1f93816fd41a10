// Reads a range of a file a window at a time, and lists each window's rows in the machine.
import { formatBytes, formatCount, KIB, MIB } from "../../base/sizes.ts";
import { checkStop } from "../../base/stop.ts";
import { errorAt, type Input, openInput, type TextFile } from "./input.ts";
import { BAD_QUOTE, type CsvMachine, LF, Scratch } from "./machine.ts";

/** A file and how its table is laid out. */
export interface CsvFile extends TextFile {
  readonly sep: string;
  /** Whether spaces after a separator are padding. */
  readonly isSpaced: boolean;
  /** Whether rows may end in a separator that begins no field. */
  readonly hasTrailer: boolean;
  readonly width: number;
  /** Where the data rows start and end. */
  readonly start: number;
  readonly end: number;
  /** The place in a row of each of the dataset's columns, if the file has an order of its own. */
  readonly order?: readonly number[];
}

export interface BadRow {
  readonly position: number;
  /** The number of fields, `BAD_QUOTE` or `TOO_LONG`. */
  readonly fields: number;
}

export const LONGEST_ROW = 64 * MIB;
export const TOO_LONG = -2;

/** A window, its list and its batch fit the second-level cache together. Wide tables get more, to have enough rows. */
export const WINDOW = 256 * KIB;
const WINDOW_PER_COLUMN = 4 * KIB;
const WIDEST_WINDOW = 8 * MIB;

/** The parser looks at the byte before the text, and reads vectors past its end. */
const MARGIN = 128;
/** Rows of two empty fields need the most entries. */
const LIST_BYTES_PER_BYTE = 6;

export const LISTED_BAD_ROWS = 10;

export class RowReader {
  /** The number of rows in the window. */
  rows = 0;
  /** The bytes of text that they take. */
  bytes = 0;
  /** The number of malformed rows in the window. Unless they are skipped, the window's rows end at the first. */
  badCount = 0;

  readonly #text: Scratch;
  readonly #list: Scratch;
  readonly #bad: number;
  #stride = 0;
  /** A position in the file less its address in the machine. */
  #shift = 0;

  constructor(
    readonly machine: CsvMachine,
    readonly skipsBad: boolean,
  ) {
    this.#text = new Scratch(machine);
    this.#list = new Scratch(machine);
    this.#bad = machine.alloc(8 * LISTED_BAD_ROWS);
  }

  /** Stops at each window between two positions, which must both be borders of rows. */
  async *windows(file: CsvFile, start: number, end: number): AsyncGenerator<void> {
    using input = openInput(file, file.sep);
    this.machine.exports.setDialect(file.sep.charCodeAt(0), file.isSpaced, file.hasTrailer);
    let size = Math.max(WINDOW, Math.min(WIDEST_WINDOW, file.width * WINDOW_PER_COLUMN));
    let unfinished = { address: 0, length: 0 };
    for (let position = start; position < end; position += this.bytes) {
      checkStop();
      const wanted = Math.min(size, end - position);
      const text = this.#text.reserve(wanted + 2 * MARGIN) + MARGIN;
      const list = this.#list.reserve(LIST_BYTES_PER_BYTE * wanted + 4 * file.width + 2 * MARGIN);
      this.machine.bytes.copyWithin(text, unfinished.address, unfinished.address + unfinished.length);
      this.#shift = position - text;
      const length = unfinished.length + (await this.#fill(input, text + unfinished.length, text + wanted));
      const isLast = length < wanted || position + length === end;
      this.#listRows(file, text, length, isLast, list);

      if (this.bytes === 0 && this.badCount === 0 && !isLast) {
        if (size > LONGEST_ROW) throw await badRowError(file, { position, fields: TOO_LONG });
        size = Math.min(4 * size, LONGEST_ROW + 2);
      }
      yield;
      if (isLast || (this.badCount > 0 && !this.skipsBad)) return;
      unfinished = { address: text + this.bytes, length: length - this.bytes };
    }
  }

  #fill(input: Input, from: number, to: number): ReturnType<Input["read"]> {
    return input.read(this.machine.bytes.subarray(from, to), from + this.#shift);
  }

  #listRows(file: CsvFile, text: number, length: number, isLast: boolean, list: number): void {
    const { bytes, exports } = this.machine;
    const end = sealText(bytes, text, length, isLast);
    this.rows = exports.listRows(text, end, isLast, file.width, list, this.#bad, LISTED_BAD_ROWS, this.skipsBad);
    this.bytes = exports.consumed.value - text;
    this.badCount = exports.badCount.value;
    this.#stride = exports.stride.value;
  }

  /** The address of the list's entry before a field. */
  entry(row: number, column: number): number {
    return this.#list.address + row * this.#stride + 4 * column;
  }

  /** A field as the file has it. */
  field(row: number, column: number): Buffer {
    return fieldAt(this.machine.bytes, this.entry(row, column));
  }

  /** Where a row starts in the file. */
  positionOf(row: number): number {
    return this.machine.bytes.readUInt32LE(this.entry(row, 0)) + 1 + this.#shift;
  }

  /** Where a row's last field ends in the file. */
  endOf(row: number, file: CsvFile): number {
    return this.machine.bytes.readUInt32LE(this.entry(row, file.width)) + this.#shift;
  }

  /** The window's first few malformed rows. */
  badRows(): BadRow[] {
    const { bytes } = this.machine;
    return Array.from({ length: Math.min(this.badCount, LISTED_BAD_ROWS) }, (_, at) => ({
      position: bytes.readUInt32LE(this.#bad + 8 * at) + this.#shift,
      fields: bytes.readInt32LE(this.#bad + 8 * at + 4),
    }));
  }
}

/** Gives text in the machine the margins that the parser expects, and returns its end. */
export function sealText(memory: Buffer, text: number, length: number, isLast: boolean): number {
  let end = text + length;
  memory[text - 1] = LF;
  if (isLast && memory[end - 1] !== LF) memory[end++] = LF;
  memory.fill(0, end, end + 64);
  return end;
}

export function fieldAt(memory: Buffer, entry: number): Buffer {
  return memory.subarray(memory.readUInt32LE(entry) + 1, memory.readUInt32LE(entry + 4));
}

export function badRowError(file: TextFile & { width?: number }, { position, fields }: BadRow): Promise<Error> {
  const skip = '{ onBadLines: "skip" } leaves such rows out';
  let problem =
    `the row has ${formatCount(fields)} field${fields === 1 ? "" : "s"}, but the table has ${file.width}. ` +
    `Mend it, or set sep or skipRows if the table was misjudged; ${skip}.`;
  if (fields === BAD_QUOTE) {
    problem = `a quote is not closed at the end of its field. Close it, and double any quote inside; ${skip}.`;
  } else if (fields === TOO_LONG) {
    problem = `the row is longer than the limit of ${formatBytes(LONGEST_ROW)}. Look for a quote that is not closed.`;
  }
  return errorAt(file, position, problem);
}
