// The memory in which a thread gathers rows. It never grows, so its views stay valid, and it is also the thread's scratch
// memory: positions that are listed there need no copy in, and columns that are made there need no copy out.
import { bytesOf, copyBytes } from "../base/bytes.ts";
import { MIB } from "../base/sizes.ts";
import { checkStop } from "../base/stop.ts";
import { privateWorkspace } from "../memory/tree.ts";
import { type Machine, machineLender } from "../simd/machine.ts";
import type { TypedArray } from "../simd/numeric-types.ts";
import { type Allocate, allocateIn } from "./allocate.ts";

export type GatheredBits = 8 | 16 | 32 | 64;

type Gather = (from: number, rows: number, count: number, to: number) => void;

/** The exports of `simd/assembly/gather.wasm.ts`, which documents each. */
interface GatherExports extends Record<`gather${GatheredBits}`, Gather> {
  gatherText(...sourceRowsAndTarget: number[]): number;
}

/** The most bytes of any one source or target. Only the pages that are used cost memory. */
export const ROOM = 16 * MIB;
const KEPT_ROOM = 20 * MIB;
const SCRATCH_ROOM = 48 * MIB;

/** A source of which at least this share is wanted is worth copying in for one call. */
const DENSE = 1 / 4;
const FEWEST_ROWS = 32;

const padded = (bytes: number): number => Math.ceil(bytes / 16) * 16;

class GatherMemory {
  readonly #machine: Machine<GatherExports> = machineLender<GatherExports>("gather")();
  readonly exports = this.#machine.exports;
  readonly #source = this.#machine.alloc(ROOM);
  readonly #rows = this.#machine.alloc(ROOM);
  readonly ends = this.#machine.alloc(ROOM);
  readonly target = this.#machine.alloc(ROOM);
  readonly #kept = this.#machine.alloc(KEPT_ROOM);
  readonly #scratch = this.#machine.alloc(SCRATCH_ROOM);
  readonly bytes = this.#machine.bytes;

  /** The columns that a part was taken from, and where the arrays are of those that have been copied in. */
  #known = new WeakMap<object, number[] | undefined>();
  #keptBytes = 0;
  scratchBytes = 0;

  readonly allocate = allocateIn((bytes) => {
    const start = this.scratchBytes;
    if (start + bytes > SCRATCH_ROOM) return privateWorkspace(bytes);
    this.scratchBytes += padded(bytes);
    return new Uint8Array(this.bytes.buffer, this.#scratch + start, bytes);
  });

  /**
   * The addresses of a column's arrays, or nothing if copying them in would cost more than it saves. A column that is
   * taken from a little at a time, as in a shuffle, is copied in once, when it is asked for again.
   */
  stage(column: object, arrays: readonly TypedArray[], share: number): number[] | undefined {
    const size = arrays.reduce((total, array) => total + padded(array.byteLength), 0);
    if (size > ROOM) return undefined;
    if (!this.#known.has(column)) {
      if (share >= DENSE) return this.#put(this.#source, arrays);
      return void this.#known.set(column, undefined);
    }
    if (!this.#known.get(column)) {
      if (this.#keptBytes + size > KEPT_ROOM) [this.#known, this.#keptBytes] = [new WeakMap(), 0];
      this.#known.set(column, this.#put(this.#kept + this.#keptBytes, arrays));
      this.#keptBytes += size;
    }
    return this.#known.get(column);
  }

  stageRows(rows: Int32Array): number {
    return this.#put(this.#rows, [rows])[0];
  }

  #put(address: number, arrays: readonly TypedArray[]): number[] {
    return arrays.map((array) => {
      if (array.buffer === this.bytes.buffer) return array.byteOffset;
      copyBytes(this.bytes, address, array);
      address += padded(array.byteLength);
      return address - padded(array.byteLength);
    });
  }

  /** Runs `write` with the array's own address if it is in this memory, and otherwise copies out from `spare`. */
  fill<T>(array: TypedArray, spare: number, write: (address: number) => T): T {
    if (array.buffer === this.bytes.buffer) return write(array.byteOffset);
    const result = write(spare);
    copyBytes(bytesOf(array), 0, this.bytes.subarray(spare, spare + array.byteLength));
    return result;
  }
}

let memory: GatherMemory | undefined;

/** Nothing if the rows are too few to pay for the calls, or too many for its room. */
export function memoryToGather(rows: Int32Array): GatherMemory | undefined {
  return rows.length >= FEWEST_ROWS && rows.length < ROOM / 8 ? (memory ??= new GatherMemory()) : undefined;
}

/** Lends memory for the arrays of a batch, until `use` returns. */
export function withScratch<T>(use: (allocate: Allocate) => T): T {
  checkStop();
  const lender = (memory ??= new GatherMemory());
  const before = lender.scratchBytes;
  try {
    return use(lender.allocate);
  } finally {
    lender.scratchBytes = before;
  }
}
