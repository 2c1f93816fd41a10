// The loops that copy rows by position. They read and write the store's memory in place: with so little work for each
// value, copying a column into WebAssembly and out again would cost as much as the loop.
import type { TypedArray } from "../simd/numeric-types.ts";
import { getBit, setBit } from "./bits.ts";

/** Short text is copied as this many bytes, so a target needs that much room past its end. */
export const TEXT_SLACK = 16;

/** Writes the bits of `rows` from bit `at` of `to`. */
export function gatherBits(from: Uint8Array, rows: Int32Array, to: Uint8Array, at: number): void {
  let done = 0;
  for (; done < rows.length && (at + done) & 7; done++) setBit(to, at + done, getBit(from, rows[done]));
  for (; done < rows.length; done += 8) {
    const count = Math.min(8, rows.length - done);
    let byte = 0;
    for (let bit = 0; bit < count; bit++) byte |= getBit(from, rows[done + bit]) << bit;
    to[(at + done) >>> 3] = byte;
  }
}

/** Items move as integers of their width, so that each loop sees one kind of array and no float is reinterpreted. */
export function gatherItems(from: TypedArray, rows: Int32Array, to: TypedArray, width: number): void {
  const as = <T>(Class: new (buffer: never, offset: number, length: number) => T, array: TypedArray): T =>
    new Class(array.buffer as never, array.byteOffset, array.byteLength / Math.min(width, 8));
  if (width === 8) gather64(as(BigInt64Array, from), rows, as(BigInt64Array, to));
  else if (width === 4) gather32(as(Int32Array, from), rows, as(Int32Array, to));
  else if (width === 16) gather128(as(BigInt64Array, from), rows, as(BigInt64Array, to));
  else if (width === 2) gatherNarrow(as(Int16Array, from), rows, as(Int16Array, to));
  else gatherNarrow(as(Int8Array, from), rows, as(Int8Array, to));
}

function gatherNarrow(from: Int8Array | Int16Array, rows: Int32Array, to: Int8Array | Int16Array): void {
  for (let at = 0; at < rows.length; at++) to[at] = from[rows[at]];
}

// V8 checks its arrays anew on each turn of a loop, so the two busiest do four rows a turn.
function gather32(from: Int32Array, rows: Int32Array, to: Int32Array): void {
  let at = rows.length & 3;
  for (let row = 0; row < at; row++) to[row] = from[rows[row]];
  for (; at < rows.length; at += 4) {
    to[at] = from[rows[at]];
    to[at + 1] = from[rows[at + 1]];
    to[at + 2] = from[rows[at + 2]];
    to[at + 3] = from[rows[at + 3]];
  }
}

function gather64(from: BigInt64Array, rows: Int32Array, to: BigInt64Array): void {
  let at = rows.length & 3;
  for (let row = 0; row < at; row++) to[row] = from[rows[row]];
  for (; at < rows.length; at += 4) {
    to[at] = from[rows[at]];
    to[at + 1] = from[rows[at + 1]];
    to[at + 2] = from[rows[at + 2]];
    to[at + 3] = from[rows[at + 3]];
  }
}

function gather128(from: BigInt64Array, rows: Int32Array, to: BigInt64Array): void {
  for (let at = 0; at < rows.length; at++) {
    to[2 * at] = from[2 * rows[at]];
    to[2 * at + 1] = from[2 * rows[at] + 1];
  }
}

/** Writes where each of `rows` ends, counting on from `ends[0]`, and returns the last end. */
export function gatherOffsets(offsets: Int32Array, rows: Int32Array, ends: Int32Array): number {
  let end = ends[0];
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at];
    ends[at + 1] = end += offsets[row + 1] - offsets[row];
  }
  return end;
}

/** The positions in a list column's child of the items of `rows`. */
export function itemsOfLists(offsets: Int32Array, rows: Int32Array, ends: Int32Array): Int32Array {
  const items = new Int32Array(ends[rows.length] - ends[0]);
  let count = 0;
  for (const row of rows) for (let item = offsets[row]; item < offsets[row + 1]; item++) items[count++] = item;
  return items;
}

/** Past this length, a call of memcpy is quicker than a loop. */
const LONG_TEXT = 256;

/** Copies the text of `rows` to where `ends` says. */
export function gatherText(
  bytes: Uint8Array,
  offsets: Int32Array,
  rows: Int32Array,
  ends: Int32Array,
  target: Uint8Array,
): void {
  const from = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const to = new DataView(target.buffer, target.byteOffset, target.length);
  const lastWhole = bytes.length - TEXT_SLACK;
  let end = ends[0];
  for (let at = 0; at < rows.length; at++) {
    let source = offsets[rows[at]];
    let place = end;
    end = ends[at + 1];
    if (end - place > LONG_TEXT) {
      target.set(bytes.subarray(source, source + end - place), place);
      continue;
    }
    // This may run past a value's end; the next value overwrites that.
    while (place < end && source <= lastWhole) {
      to.setInt32(place, from.getInt32(source, true), true);
      to.setInt32(place + 4, from.getInt32(source + 4, true), true);
      to.setInt32(place + 8, from.getInt32(source + 8, true), true);
      to.setInt32(place + 12, from.getInt32(source + 12, true), true);
      source += TEXT_SLACK;
      place += TEXT_SLACK;
    }
    while (place < end) target[place++] = bytes[source++];
  }
}
