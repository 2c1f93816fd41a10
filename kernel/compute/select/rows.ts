// Lists of int32: rows, ids and offsets. A row or id of -1 stands for none.
import { bytesOf } from "../../base/bytes.ts";
import type { Allocate } from "../../values/allocate.ts";
import type { TypedArray } from "../../values/numeric-types.ts";
import { gatherItems } from "./gather.ts";
import { runKernel } from "./kernels.ts";

/** An array's own `fill` writes shared memory an item at a time. */
export function fillBytes<T extends TypedArray>(out: T, byte: number): T {
  runKernel("fillBytes", { out }, out.byteLength, byte);
  return out;
}

export function fillSequence(out: Int32Array, start: number, step: number): Int32Array {
  runKernel("fillInt32Sequence", { out }, out.length, start, step);
  return out;
}

/** @param out As long as `numbers`, which it may be. */
export function addToEach(numbers: Int32Array, addend: number, out: Int32Array): Int32Array {
  runKernel("addToInt32s", numbers, numbers.length, addend, { out });
  return out;
}

/** Overwrites each number but -1 with the table's entry for it. */
export function mapThrough(numbers: Int32Array, table: Int32Array): Int32Array {
  runKernel("mapInt32s", { inOut: numbers }, numbers.length, table);
  return numbers;
}

export function pickInt32s(values: Int32Array, rows: Int32Array, allocate: Allocate): Int32Array {
  const picked = allocate("int32", rows.length) as Int32Array;
  gatherItems({ values }, rows, picked, 4);
  return picked;
}

/** Overwrites each number with its digit of place value `divisor`. */
export function keepDigits(numbers: Int32Array, divisor: number, base: number): Int32Array {
  runKernel("keepDigits", { inOut: numbers }, numbers.length, divisor, base);
  return numbers;
}

/** Numbers from 0 the runs that begin at the first row and at each later flag. */
export function numberRuns(flags: Uint8Array, allocate: Allocate): Int32Array {
  const out = allocate("int32", flags.length) as Int32Array;
  runKernel("numberFlaggedRuns", flags, flags.length, { out });
  return out;
}

export function areAllEqual(numbers: Int32Array): boolean {
  const bytes = bytesOf(numbers);
  return bytes.subarray(Int32Array.BYTES_PER_ELEMENT).equals(bytes.subarray(0, -Int32Array.BYTES_PER_ELEMENT));
}

export interface RowsByNumber {
  readonly rows: Int32Array;
  /** Where the rows of each number begin, and where the last end. */
  readonly starts: Int32Array;
}

/** A stable counting sort of rows by numbers below `count`. */
export function rowsByNumber(numbers: Int32Array, count: number, allocate: Allocate): RowsByNumber {
  const [starts, rows] = [allocate("int32", count + 2), allocate("int32", numbers.length)] as Int32Array[];
  runKernel("countingSortRows", numbers, numbers.length, count, { out: starts }, { out: rows });
  return { rows, starts: starts.subarray(0, count + 1) };
}
