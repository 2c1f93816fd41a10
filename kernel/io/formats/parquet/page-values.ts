// Spells the values of a page and finds their extremes, for the columns that parquet-wasm encodes too slowly.
import { bytesOf } from "../../../base/bytes.ts";
import { textInput, valuesInput } from "../../../compute/runtime/column-inputs.ts";
import { take } from "../../../compute/select/take.ts";
import type { Column } from "../../../values/column.ts";
import { storageType } from "../../../values/types.ts";
import type { Statistics } from "./format.ts";
import { pageArena, type StoredNumber } from "./kernels.ts";
import { writeVarint } from "./thrift.ts";

const LENGTH_BYTES = 4;
/** Longer bounds would swell the footer, which every reader reads. */
const LONGEST_BOUND = 1024;

/** Serves one column chunk. What a method gives is valid until the next call. */
export class PageValues implements Disposable {
  readonly #arena = pageArena();
  readonly #scratch = this.#arena.child();
  readonly #found = this.#arena.alloc(8);
  /** The rows of each page's least and greatest values. */
  readonly #extremes: number[] = [];

  /** @param values No row is missing or coded, and numbers take 4 or 8 bytes. */
  plain(values: Column, start: number, count: number): Uint8Array {
    if (count === 0) return new Uint8Array(0);
    const [staged, text] = this.#stage(values, start, count);
    this.#extremes.push(...this.#findExtremes(values, staged, text, count).map((row) => start + row));
    if (!values.offsets) return bytesOf(values.values.subarray(start, start + count));
    const size = LENGTH_BYTES * count + values.offsets[start + count] - values.offsets[start];
    return this.#scratch.output(this.#scratch.workspace(size), (out) =>
      this.#arena.exports.joinText(staged, text, count, out),
    );
  }

  /** The width of a code, then one bit-packed run. */
  coded(codes: Int32Array, entries: number): Uint8Array[] {
    const width = Math.max(1, 32 - Math.clz32(entries - 1));
    if (codes.length === 0) return [Uint8Array.of(width)];
    const groups = Math.ceil(codes.length / 8);
    const scratch = this.#scratch;
    scratch.clear();
    const packed = scratch.output(scratch.workspace(groups * width), (out) =>
      scratch.exports.packCodes(scratch.input(codes), codes.length, width, out),
    );
    return [Uint8Array.of(width, ...runHeader(groups, true)), packed];
  }

  /** The least and greatest of all that `plain` was given of these values. */
  bounds(values: Column): Pick<Statistics, "min" | "max"> {
    if (this.#extremes.length === 0) return {};
    const candidates = take(values, Int32Array.from(this.#extremes));
    const { length, offsets } = candidates;
    const [min, max] = this.#findExtremes(candidates, ...this.#stage(candidates, 0, length), length).map((row) => {
      const value = candidates.values.subarray(offsets?.[row] ?? row, offsets?.[row + 1] ?? row + 1);
      return new Uint8Array(bytesOf(value));
    });
    return Math.max(min.length, max.length) <= LONGEST_BOUND ? { min, max } : {};
  }

  #stage(values: Column, start: number, count: number): [staged: number, text: number] {
    this.#scratch.clear();
    return values.offsets
      ? textInput(this.#scratch, values, start, count)
      : [valuesInput(this.#scratch, values, start, count), 0];
  }

  #findExtremes(values: Column, staged: number, text: number, count: number): number[] {
    const { exports } = this.#arena;
    if (values.offsets) exports.textExtremes(staged, text, count, this.#found);
    else exports[`${storageType(values.type) as StoredNumber}Extremes`](staged, count, this.#found);
    return [0, 4].map((at) => this.#arena.bytes.readInt32LE(this.#found + at));
  }

  [Symbol.dispose](): void {
    this.#arena[Symbol.dispose]();
  }
}

/** A page's definition levels. A bitmap of which rows are present is a bit-packed run of them as it stands. */
export function levels(validity: Uint8Array | undefined, start: number, count: number): Uint8Array[] {
  const groups = Math.ceil(count / 8);
  const header = validity ? runHeader(groups, true) : runHeader(count, false);
  const run = validity?.subarray(start / 8, start / 8 + groups) ?? Uint8Array.of(1);
  return [bytesOf(Uint32Array.of(header.length + run.length)), Uint8Array.from(header), run];
}

/** @param length In groups of eight values if they are packed, or else the repeats of one value. */
function runHeader(length: number, isPacked: boolean): number[] {
  const header: number[] = [];
  writeVarint(2 * length + Number(isPacked), header);
  return header;
}
