// Copies rows by position. A kernel cannot read another memory, so a source that lies there is copied in: whole, or if
// that would cost more, only the bytes of each row that is wanted.
import { bytesOf, copyRange } from "../../base/bytes.ts";
import { DaskError } from "../../base/errors.ts";
import type { Allocate } from "../../values/allocate.ts";
import type { Column } from "../../values/column.ts";
import type { TypedArray } from "../../values/numeric-types.ts";
import { withScratch } from "../runtime/arena.ts";
import { currentRuntime } from "../runtime/runtime.ts";
import { typeCode } from "../runtime/tiles.ts";
import { bytesHolding, getBit, setBit } from "./bits.ts";
import { runKernel } from "./kernels.ts";

/** The bytes that are copied in bulk in the time that it takes to copy one row by itself, and to begin a bulk copy. */
const [ROW_COST, CALL_COST] = [128, 4096];

function isCopiedByRow(source: TypedArray, rows: Int32Array): boolean {
  return ROW_COST * rows.length < CALL_COST + source.byteLength && !currentRuntime().holds(source.buffer);
}

/** Offsets are 32 bits wide. */
export function checkExtent(extent: number): number {
  if (extent < 2 ** 31) return extent;
  throw new DaskError("One batch of a text or list column would pass 2 GiB. Use smaller partitions.");
}

/** Writes the bits of `rows` from bit `at` of `to`. */
export function gatherBits(from: Uint8Array, rows: Int32Array, to: Uint8Array, at: number): void {
  if (isCopiedByRow(from, rows)) rows.forEach((row, done) => setBit(to, at + done, getBit(from, row)));
  else
    runKernel(
      "gatherBits",
      from,
      from.length,
      rows,
      rows.length,
      { inOut: bytesHolding(to, at, at + rows.length) },
      at & 7,
    );
}

const UNSIGNED = ["uint8", "uint16", "uint32", "uint64"] as const;

/** Copies items of `width` bytes. They move as integers, so that no float is reinterpreted. */
export function gatherItems(
  { values }: Pick<Column, "values">,
  rows: Int32Array,
  out: TypedArray,
  width: number,
): void {
  if (isCopiedByRow(values, rows)) {
    const [to, from] = [bytesOf(out), bytesOf(values)];
    for (let at = 0; at < rows.length; at++) copyRange(to, at * width, from, rows[at] * width, width);
  } else if (width > 8) runKernel("gatherDecimals", rows.length, { out }, values, rows);
  else runKernel("gather", typeCode(UNSIGNED[Math.log2(width)]), rows.length, { out }, values, rows);
}

/** Writes where each of `rows` ends, counting on from `ends[0]`, and returns where each starts in the source. */
function gatherOffsets(
  offsets: Int32Array,
  rows: Int32Array,
  ends: Int32Array,
  allocate: Allocate,
  present?: Uint8Array,
): Int32Array {
  if (isCopiedByRow(offsets, rows)) {
    const [bounds, firsts] = [allocate("int32", 2 * rows.length), allocate("int32", rows.length)] as Int32Array[];
    for (let at = 0; at < rows.length; at++) {
      firsts[at] = 2 * at;
      bounds[2 * at] = offsets[rows[at]];
      bounds[2 * at + 1] = offsets[rows[at] + 1];
    }
    [offsets, rows] = [bounds, firsts];
  }
  const starts = allocate("int32", rows.length) as Int32Array;
  checkExtent(runKernel("gatherOffsets", offsets, rows, present, rows.length, { out: starts }, { inOut: ends }));
  return starts;
}

/**
 * Writes where each of the lists in `rows` ends, counting on from `ends[0]`, and returns the positions of their items.
 * @param present Where its bit is clear, a row is left empty.
 */
export function gatherLists(
  offsets: Int32Array,
  rows: Int32Array,
  ends: Int32Array,
  allocate: Allocate,
  present?: Uint8Array,
): Int32Array {
  const starts = gatherOffsets(offsets, rows, ends, allocate, present);
  const items = allocate("int32", ends[rows.length] - ends[0]) as Int32Array;
  runKernel("gatherListItems", starts, ends, rows.length, { out: items });
  return items;
}

/**
 * Like `gatherLists`, but copies the text of `rows`, and returns the target.
 * @param reserve Gives a target of that many bytes.
 */
export function gatherText(
  { offsets, values }: Column,
  rows: Int32Array,
  ends: Int32Array,
  reserve: (extent: number) => Uint8Array,
  present?: Uint8Array,
): Uint8Array {
  return withScratch((allocate) => {
    const starts = gatherOffsets(offsets as Int32Array, rows, ends, allocate, present);
    const text = reserve(ends[rows.length]);
    if (isCopiedByRow(values, rows)) {
      const [to, from] = [bytesOf(text), bytesOf(values)];
      for (let at = 0; at < rows.length; at++) copyRange(to, ends[at], from, starts[at], ends[at + 1] - ends[at]);
    } else
      runKernel("gatherText", values, starts, ends, rows.length, { out: text.subarray(ends[0], ends[rows.length]) });
    return text;
  });
}
