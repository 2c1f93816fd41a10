// The memory in which a few rows are turned into text.
import { KIB } from "../../../base/sizes.ts";
import { bitmapBytes } from "../../../compute/select/bits.ts";
import { checkExtent } from "../../../compute/select/gather.ts";
import { sliceColumn } from "../../../compute/select/slice.ts";
import { setPowers } from "../../../compute/text/powers.ts";
import { ZoneOffsets } from "../../../compute/time/zone-offsets.ts";
import type { Column } from "../../../values/column.ts";
import { type DayOffsets, isUtc, zoneNamed } from "../../../values/zones.ts";
import { TextFormatArena } from "../fields/kernels.ts";

/** Consecutive rows of a column. */
export interface Run {
  readonly column: Column;
  readonly start: number;
  readonly end: number;
}

/** Pieces of text, end to end in the arena. */
export interface Cells {
  /** The address of a list of addresses: where the first starts, then where each ends. */
  readonly ends: number;
  readonly start: number;
  readonly bytes: number;
}

/** Turns rows of a column of some type into cells. */
export type Formatter = (run: Run) => Cells;

/** Text as Arrow has it, in the arena. */
export interface PlacedText {
  readonly offsets: number;
  /** The address that an offset of 0 stands for. */
  readonly base: number;
  readonly bytes: number;
}

const SMALLEST_PAGE = 512 * KIB;
/** For vector stores past the end. */
const SLACK = 64;

export class Sheet implements Disposable {
  readonly arena = new TextFormatArena();
  readonly exports: TextFormatArena["exports"] = this.arena.exports;
  /** For arrays that last until the sheet is cleared. */
  readonly scratch = this.arena.child();
  readonly #zones = new Map<string, ZoneOffsets>();
  #page = 0;
  #pageSize = 0;
  #used = 0;

  constructor() {
    setPowers(this.arena);
  }

  /** Frees all but the constants. */
  clear(): void {
    this.#used = 0;
    this.scratch.clear();
  }

  /** Cells that last as long as the sheet. */
  constant(texts: readonly string[]): Cells {
    const bytes = Buffer.from(texts.join(""));
    const start = this.arena.copyIn(bytes);
    let end = start;
    const ends = Uint32Array.from(["", ...texts], (text) => (end += Buffer.byteLength(text)));
    return { ends: this.arena.copyIn(ends), start, bytes: bytes.length };
  }

  put(source: ArrayBufferView): number {
    return this.scratch.input(source);
  }

  putBits(bits: Uint8Array, { start, end }: Run): number {
    return this.put(bits.subarray(start >>> 3, bitmapBytes(end)));
  }

  putText({ column, start, end }: Run): PlacedText {
    const offsets = column.offsets as Int32Array;
    const text = column.values.subarray(offsets[start], offsets[end]);
    const base = this.put(text) - offsets[start];
    return { offsets: this.put(offsets.subarray(start, end + 1)), base, bytes: text.length };
  }

  /** The seconds that each row's clock is ahead of UTC. A time that rounds up gets the next second's, which is as true. */
  putZoneOffsets({ column, start, end }: Run, name: string): number {
    const { allocate } = this.scratch;
    if (isUtc(name)) return this.put((allocate("int32", end - start) as Int32Array).fill(0));
    const zone = this.#zones.get(name) ?? new ZoneOffsets((day) => wholeMinutesOn(name, day), this.arena.child());
    this.#zones.set(name, zone);
    return this.put(zone.of(sliceColumn(column, start, end, allocate), allocate).values);
  }

  /**
   * Has `format` write a cell for each row.
   * @param most The bytes that the rows which are present may take.
   * @param missing Stands for the others.
   */
  fill(run: Run, most: number, missing: Cells, format: () => void): Cells {
    const rows = run.end - run.start;
    const validity = run.column.validity ? this.putBits(run.column.validity, run) : 0;
    const ends = this.#take(4 * (rows + 1));
    const start = this.#take(checkExtent(most + rows * missing.bytes));
    this.exports.aimCells(rows, ends, start, validity, run.start & 7, missing.start, missing.bytes);
    format();
    const bytes = this.arena.bytes.readUInt32LE(ends + 4 * rows) - start;
    // The room that was not needed serves the next cells, which keeps all of them in the cache.
    this.#used = start - this.#page;
    this.#take(bytes);
    return { ends, start, bytes };
  }

  /** Joins a cell of each column. `glue` has the text before each, and after the last. */
  join(run: Run, columns: readonly Cells[], glue: Cells, missing: Cells): Cells {
    const list = this.put(Uint32Array.from(columns, ({ ends }) => ends));
    const most = columns.reduce((bytes, cells) => bytes + cells.bytes, (run.end - run.start) * glue.bytes);
    return this.fill(run, most, missing, () => this.exports.joinColumns(list, columns.length, glue.ends));
  }

  /** A view that is valid until the sheet is used again. */
  bytesOf({ start, bytes }: Cells): Buffer {
    return this.arena.bytes.subarray(start, start + bytes);
  }

  #take(bytes: number): number {
    const size = Math.ceil((bytes + SLACK) / 16) * 16;
    if (this.#used + size > this.#pageSize) {
      this.#pageSize = Math.max(SMALLEST_PAGE, 2 * this.#pageSize, size);
      this.#page = this.arena.alloc(this.#pageSize);
      this.#used = 0;
    }
    this.#used += size;
    return this.#page + this.#used - size;
  }

  [Symbol.dispose](): void {
    this.arena[Symbol.dispose]();
  }
}

/** Few readers take the odd seconds of old local times, so those are written in UTC. */
function wholeMinutesOn(zone: string, day: number): DayOffsets {
  const [before, change, after] = zoneNamed(zone).offsetsOn(day);
  return [before % 60 === 0 ? before : 0, change, after % 60 === 0 ? after : 0];
}
