// The loops that copy rows by position: in WebAssembly, unless few rows are wanted of a column that lies elsewhere.
import { bytesOf, copyBytes } from "../../base/bytes.ts";
import type { Allocate } from "../../values/allocate.ts";
import type { Column } from "../../values/column.ts";
import { allocate as allocateFresh, type TypedArray, wordsOf } from "../../values/numeric-types.ts";
import { Arena } from "../runtime/arena.ts";
import { typeCode } from "../runtime/tiles.ts";
import { getBit, setBit } from "./bits.ts";
import type { SelectKernels } from "./kernels.ts";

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

/** A source that lies elsewhere is worth copying in if at least this share of it is wanted. */
const DENSE = 1 / 4;
const FEWEST_ROWS = 32;

const UNSIGNED = ["uint8", "uint16", "uint32", "uint64"] as const;

function paysToCall(arena: Arena, source: TypedArray, length: number, rows: Int32Array): boolean {
  return rows.length >= FEWEST_ROWS && (rows.length >= DENSE * length || arena.addressOf(source) !== undefined);
}

/** Copies items of `width` bytes. They move as integers, so that no float is reinterpreted. */
export function gatherItems({ values }: Pick<Column, "values">, rows: Int32Array, to: TypedArray, width: number): void {
  using arena = new Arena<SelectKernels>();
  if (paysToCall(arena, values, values.byteLength / width, rows)) {
    const operands = [arena.input(values), arena.input(rows)] as const;
    return void arena.output(to, (out) =>
      width > 8
        ? arena.exports.gatherDecimals(rows.length, out, ...operands)
        : arena.exports.gather(typeCode(UNSIGNED[Math.log2(width)]), rows.length, out, ...operands),
    );
  }
  if (width < 4) gatherBytes(bytesOf(values), rows, bytesOf(to), width);
  else if (width === 4) gatherWord(wordsOf(values), rows, wordsOf(to));
  else gatherWords(wordsOf(values), rows, wordsOf(to), width / 4);
}

// Each of these loops sees one class of array, since V8 makes one that sees several three times as slow.

function gatherBytes(from: Buffer, rows: Int32Array, to: Buffer, width: number): void {
  for (let byte = 0; byte < width; byte++) {
    for (let at = 0; at < rows.length; at++) to[width * at + byte] = from[width * rows[at] + byte];
  }
}

function gatherWord(from: Int32Array, rows: Int32Array, to: Int32Array): void {
  for (let at = 0; at < rows.length; at++) to[at] = from[rows[at]];
}

/** An item is an even number of words. */
function gatherWords(from: Int32Array, rows: Int32Array, to: Int32Array, words: number): void {
  for (let word = 0; word < words; word += 2) {
    for (let at = 0; at < rows.length; at++) {
      const source = words * rows[at] + word;
      to[words * at + word] = from[source];
      to[words * at + word + 1] = from[source + 1];
    }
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
export function itemsOfLists(
  offsets: Int32Array,
  rows: Int32Array,
  ends: Int32Array,
  allocate: Allocate = allocateFresh,
): Int32Array {
  const items = allocate("int32", ends[rows.length] - ends[0]) as Int32Array;
  for (let at = 0, count = 0; at < rows.length; at++) {
    for (let item = offsets[rows[at]], end = offsets[rows[at] + 1]; item < end; item++) items[count++] = item;
  }
  return items;
}

/** Past this length, a call of memcpy is quicker than a loop. */
const LONG_TEXT = 128;

/**
 * Copies the text of `rows`, writes where each ends, counting on from `ends[0]`, and returns the target.
 * @param reserve Gives a target of that many bytes.
 */
export function gatherText(
  column: Column,
  rows: Int32Array,
  ends: Int32Array,
  reserve: (extent: number) => Uint8Array,
): Uint8Array {
  const [offsets, bytes, base] = [column.offsets as Int32Array, column.values as Uint8Array, ends[0]];
  using arena = new Arena<SelectKernels>();
  if (paysToCall(arena, bytes, column.length, rows)) {
    const { exports } = arena;
    const [starts, endsAt] = [arena.alloc(rows.byteLength), arena.input(ends)];
    const extent = exports.gatherOffsets(arena.input(offsets), arena.input(rows), rows.length, starts, endsAt);
    const text = reserve(extent);
    arena.output(text.subarray(base, extent), (out) =>
      exports.gatherText(arena.input(bytes), starts, endsAt, rows.length, out),
    );
    if (arena.addressOf(ends) === undefined) arena.copyOut(endsAt, ends.subarray(0, rows.length + 1));
    return text;
  }
  const text = reserve(gatherOffsets(offsets, rows, ends));
  copyText(bytes, offsets, rows, ends, text);
  return text;
}

function copyText(bytes: Uint8Array, offsets: Int32Array, rows: Int32Array, ends: Int32Array, text: Uint8Array): void {
  const from = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const to = new DataView(text.buffer, text.byteOffset, text.length);
  const target = bytesOf(text);
  for (let at = 0; at < rows.length; at++) {
    let source = offsets[rows[at]];
    let place = ends[at];
    const end = ends[at + 1];
    if (end - place > LONG_TEXT) {
      copyBytes(target, place, bytes.subarray(source, source + end - place));
      continue;
    }
    for (; place + 4 <= end; source += 4, place += 4) to.setInt32(place, from.getInt32(source, true), true);
    while (place < end) to.setUint8(place++, from.getUint8(source++));
  }
}
