// Encodes the values of a page and finds their extremes, for the columns that parquet-wasm encodes too slowly.
import { bytesOf } from "../../../base/bytes.ts";
import { extremesOf } from "../../../compute/reduce/extremes.ts";
import { textInput } from "../../../compute/runtime/column-inputs.ts";
import { ColumnBuilder } from "../../../compute/select/concat.ts";
import type { Column } from "../../../values/column.ts";
import type { Statistics } from "./format.ts";
import { pageArena } from "./kernels.ts";
import { writeVarint } from "./thrift.ts";

const LENGTH_BYTES = 4;
/** Longer bounds would swell the footer, which every reader reads. */
const LONGEST_BOUND = 1024;

/** Serves one column chunk. What a method gives is valid until the next call. */
export class PageValues implements Disposable {
  readonly #arena = pageArena();
  readonly #scratch = this.#arena.child();
  /** The least and the greatest value of each page. */
  #extremes: ColumnBuilder | undefined;

  /** @param values No row is missing or dictionary-encoded, and numbers take 4 or 8 bytes. */
  plain(values: Column, start: number, count: number): Uint8Array {
    if (count === 0) return new Uint8Array(0);
    (this.#extremes ??= new ColumnBuilder(values.type)).append(extremesOf(values, start, count));
    if (!values.offsets) return bytesOf(values.values.subarray(start, start + count));
    this.#scratch.clear();
    const [offsets, text] = textInput(this.#scratch, values, start, count);
    const size = LENGTH_BYTES * count + values.offsets[start + count] - values.offsets[start];
    return this.#scratch.output(this.#scratch.workspace(size), (out) =>
      this.#arena.exports.joinText(offsets, text, count, out),
    );
  }

  /** The width of a code, then one bit-packed run. */
  indices(codes: Int32Array, entries: number): Uint8Array[] {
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

  /** The least and greatest of all that `plain` was given. */
  bounds(): Pick<Statistics, "min" | "max"> {
    if (!this.#extremes) return {};
    const { values, offsets = [0, 1, 2] } = extremesOf(this.#extremes.finish());
    const [min, max] = [0, 1].map((row) => new Uint8Array(bytesOf(values.subarray(offsets[row], offsets[row + 1]))));
    return Math.max(min.length, max.length) <= LONGEST_BOUND ? { min, max } : {};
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
