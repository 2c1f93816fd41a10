// Reads a range of a file into an arena a window at a time, for a format to list each window's rows.
import { KIB, MIB } from "../../../base/sizes.ts";
import { checkStop } from "../../../base/stop.ts";
import { Reusable } from "../../../compute/runtime/operand.ts";
import { openInput, type RowFile } from "./input.ts";
import { CR, LF, TextFormatArena } from "./kernels.ts";
import { addSkipped, LISTED_BAD_ROWS, type SkippedRows } from "./notes.ts";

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

export abstract class WindowReader<File extends RowFile> implements Disposable {
  readonly arena = new TextFormatArena();
  /** The number of rows in the window. */
  rows = 0;
  /** The bytes of text that they take. */
  bytes = 0;
  /** The window's first malformed row. Unless such rows are skipped, the window's rows end there. */
  badRow: BadRow | undefined;
  /** Those of all the windows so far. */
  readonly skipped: SkippedRows = {};

  /** Whether the window ends its input, and no line break does. */
  protected isUnterminated = false;
  /** Room after a window's text, for a format whose entries point past it. */
  protected overhang = 0;

  readonly #text = new Reusable(this.arena);
  /** A position in the file less its address in the arena. */
  #shift = 0;

  constructor(readonly skipsBad: boolean) {}

  protected abstract errorFor(file: File, row: BadRow): Promise<Error>;

  protected canSkip(_file: File, _row: BadRow): boolean {
    return true;
  }

  /** Readies the arena for a file, and returns the size of its first windows. */
  protected abstract begin(file: File): number;

  /** Lists some or all of the whole rows between two addresses, and returns their number. */
  protected abstract listRows(file: File, start: number, end: number, isLast: boolean): number;

  /** The address at which the rows that were listed end. */
  protected abstract readonly listedEnd: { readonly value: number };

  /** Stops at each window between two positions, which must both be borders of rows. A malformed row fails after those before it. */
  async *windows(file: File, start: number, end: number): AsyncGenerator<void> {
    const { arena } = this;
    using input = openInput(file);
    input.willRead(start, end);
    let size = this.begin(file);
    let kept = { address: 0, length: 0 };
    for (let position = start; position < end; position += this.bytes) {
      checkStop();
      const wanted = Math.min(size, end - position);
      arena.runtime.exports.copy(this.#text.address + MARGIN, kept.address, kept.length);
      const text =
        this.#text.reserve(wanted + 2 * MARGIN + this.overhang, kept.length && MARGIN + kept.length) + MARGIN;
      this.#shift = position - text;
      const target = arena.bytes.subarray(text + kept.length, text + wanted);
      const length = kept.length + (await input.read(target, position + kept.length));
      const isLast = length < wanted || position + length === end;
      this.isUnterminated = isLast && ![LF, CR].includes(arena.bytes[text + length - 1]);
      this.rows = this.listRows(file, text, sealText(arena.bytes, text, length, isLast), isLast);
      this.bytes = (this.listedEnd.value >>> 0) - text;
      const bad = (this.badRow = this.#noteBadRows(file));

      if (this.bytes === 0 && !bad && !isLast) {
        if (size > LONGEST_ROW) throw await this.errorFor(file, { position, fault: TOO_LONG });
        size = Math.min(4 * size, LONGEST_ROW + 2);
      }
      yield;
      if (bad && !(this.skipsBad && this.canSkip(file, bad))) throw await this.errorFor(file, bad);
      if (isLast && (this.bytes >= length || this.bytes === 0)) return;
      if (this.rows > 0 && position - start >= GROWS_AFTER) {
        size = Math.max(size, Math.min(LARGEST_GROWN, ENOUGH_ROWS * Math.ceil(this.bytes / this.rows)));
      }
      kept = { address: text + this.bytes, length: length - this.bytes };
    }
  }

  /** The position in the file of the address that an entry holds. */
  positionIn(entry: number): number {
    return this.positionAt(this.arena.bytes.readUInt32LE(entry));
  }

  protected positionAt(address: number): number {
    return address + this.#shift;
  }

  /** Returns the first. */
  #noteBadRows({ index }: File): BadRow | undefined {
    const { exports, bytes } = this.arena;
    const [count, list] = [exports.badCount.value, exports.faults.value >>> 0];
    if (count === 0) return undefined;
    const positions = Array.from({ length: Math.min(count, LISTED_BAD_ROWS) }, (_, at) =>
      this.positionIn(list + 8 * at),
    );
    addSkipped(this.skipped, { [index]: { count, positions } });
    return { position: positions[0], fault: bytes.readInt32LE(list + 4) };
  }

  [Symbol.dispose](): void {
    this.arena[Symbol.dispose]();
  }
}

/** Gives text in the arena the margins that a parser expects, and returns its end. */
export function sealText(memory: Buffer, text: number, length: number, isLast: boolean): number {
  let end = text + length;
  memory[text - 1] = LF;
  if (isLast && memory[end - 1] !== LF) memory[end++] = LF;
  memory.fill(0, end, end + 64);
  return end;
}
