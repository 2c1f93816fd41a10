// Reads a range of a file into a machine a window at a time, for a format to list each window's rows.
import { formatCount, KIB, MIB } from "../../base/sizes.ts";
import { checkStop } from "../../base/stop.ts";
import type { Machine } from "../../simd/machine.ts";
import { linesAt, openInput, type RowFile, type TextFile } from "./input.ts";
import { CR, type FieldExports, LF, Scratch } from "./machine.ts";

export interface BadRow {
  readonly position: number;
  /** `TOO_LONG`, or a number that the format gives meaning to. */
  readonly fault: number;
}

export const LONGEST_ROW = 64 * MIB;
export const TOO_LONG = -2;

/** The size of the first windows, which are all that a sample or `head` wants. */
export const WINDOW = 256 * KIB;
const GROWS_AFTER = MIB;
/** Later windows grow until their batches are long enough to be kept as they are, or would leave the cache. */
const ENOUGH_ROWS = 12_288;
const LARGEST_GROWN = 1.5 * MIB;

/** A parser looks at the byte before the text, and reads vectors past its end. */
const MARGIN = 128;
const LISTED_BAD_ROWS = 10;

export abstract class WindowReader<File extends RowFile, Exports extends FieldExports> {
  /** The number of rows in the window. */
  rows = 0;
  /** The bytes of text that they take. */
  bytes = 0;
  /** The number of malformed rows in the window. Unless they are skipped, the window's rows end at the first. */
  badCount = 0;

  /** Whether the window ends its input, and no line break does. */
  protected isUnterminated = false;
  /** Room after a window's text, for a format whose entries point past it. */
  protected overhang = 0;

  readonly #text: Scratch;
  /** A position in the file less its address in the machine. */
  #shift = 0;

  constructor(
    readonly machine: Machine<Exports>,
    readonly skipsBad: boolean,
  ) {
    this.#text = new Scratch(machine);
  }

  abstract errorFor(file: File, row: BadRow): Promise<Error>;

  /** Readies the machine for a file, and returns the size of its first windows. */
  protected abstract begin(file: File): number;

  /** Lists some or all of the whole rows between two addresses, and returns their number. */
  protected abstract listRows(file: File, start: number, end: number, isLast: boolean): number;

  /** Stops at each window between two positions, which must both be borders of rows. */
  async *windows(file: File, start: number, end: number): AsyncGenerator<void> {
    const { machine } = this;
    using input = openInput(file);
    input.willRead(start, end);
    let size = this.begin(file);
    let kept = { address: 0, length: 0 };
    for (let position = start; position < end; position += this.bytes) {
      checkStop();
      const wanted = Math.min(size, end - position);
      const text = this.#text.reserve(wanted + 2 * MARGIN + this.overhang) + MARGIN;
      machine.bytes.copyWithin(text, kept.address, kept.address + kept.length);
      this.#shift = position - text;
      const room = machine.bytes.subarray(text + kept.length, text + wanted);
      const length = kept.length + (await input.read(room, position + kept.length));
      const isLast = length < wanted || position + length === end;
      this.isUnterminated = isLast && ![LF, CR].includes(machine.bytes[text + length - 1]);
      this.rows = this.listRows(file, text, sealText(machine.bytes, text, length, isLast), isLast);
      this.bytes = machine.exports.consumed.value - text;
      this.badCount = machine.exports.badCount.value;

      if (this.bytes === 0 && this.badCount === 0 && !isLast) {
        if (size > LONGEST_ROW) throw await this.errorFor(file, { position, fault: TOO_LONG });
        size = Math.min(4 * size, LONGEST_ROW + 2);
      }
      yield;
      if ((isLast && (this.bytes >= length || this.bytes === 0)) || (this.badCount > 0 && !this.skipsBad)) return;
      if (this.rows > 0 && position - start >= GROWS_AFTER) {
        size = Math.max(size, Math.min(LARGEST_GROWN, ENOUGH_ROWS * Math.ceil(this.bytes / this.rows)));
      }
      kept = { address: text + this.bytes, length: length - this.bytes };
    }
  }

  /** The position in the file of the address that an entry holds. */
  positionIn(entry: number): number {
    return this.positionAt(this.machine.bytes.readUInt32LE(entry));
  }

  protected positionAt(address: number): number {
    return address + this.#shift;
  }

  /** The window's first few malformed rows. */
  badRows(): BadRow[] {
    const list = this.machine.exports.faultList();
    return Array.from({ length: Math.min(this.badCount, LISTED_BAD_ROWS) }, (_, at) => ({
      position: this.positionIn(list + 8 * at),
      fault: this.machine.bytes.readInt32LE(list + 8 * at + 4),
    }));
  }
}

/** Gives text in the machine the margins that a parser expects, and returns its end. */
export function sealText(memory: Buffer, text: number, length: number, isLast: boolean): number {
  let end = text + length;
  memory[text - 1] = LF;
  if (isLast && memory[end - 1] !== LF) memory[end++] = LF;
  memory.fill(0, end, end + 64);
  return end;
}

/** The malformed rows of a file that were left out. */
export interface Skipped {
  readonly count: number;
  /** Where the first few are. */
  readonly positions: readonly number[];
}

export const NONE_SKIPPED: Skipped = { count: 0, positions: [] };

export function skippedIn(reader: Pick<WindowReader<RowFile, FieldExports>, "badCount" | "badRows">): Skipped {
  return { count: reader.badCount, positions: reader.badRows().map((row) => row.position) };
}

export function bothSkipped(first: Skipped, second: Skipped): Skipped {
  const positions = [...first.positions, ...second.positions].slice(0, LISTED_BAD_ROWS);
  return { count: first.count + second.count, positions };
}

export async function describeSkipped(file: TextFile, { count, positions }: Skipped): Promise<string> {
  const plural = count === 1 ? "" : "s";
  const lines = `line${plural} ${(await linesAt(file, positions)).join(", ")}${count > positions.length ? ", …" : "."}`;
  return `skipped ${formatCount(count)} malformed row${plural}, at ${lines}`;
}
