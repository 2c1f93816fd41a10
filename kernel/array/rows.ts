// Moves whole rows within a block, where a row is all that lies at one position of an axis.
import { checkStop } from "../base/stop.ts";
import type { TypedArray } from "../simd/numeric-types.ts";
import { type Shape, sizeOf } from "../values/shape.ts";

type Words = Int32Array | Int16Array | Int8Array;

/** Longer rows are copied by one call each. */
const SHORT_ROW = 32;

/** The same bits in as few kinds of array as can be, none of which makes a bigint or changes a NaN. */
function wordsOf({ buffer, byteOffset, byteLength, BYTES_PER_ELEMENT: size }: TypedArray): Words {
  const Class = size >= 4 ? Int32Array : size === 2 ? Int16Array : Int8Array;
  return new Class(buffer as ArrayBuffer, byteOffset, byteLength / Class.BYTES_PER_ELEMENT);
}

/**
 * Copies the listed rows of a block to an array that has only those, or back.
 * @param shape That of the block.
 */
export function moveRows(
  direction: "from block" | "to block",
  block: TypedArray,
  shape: Shape,
  axis: number,
  rows: Uint32Array,
  listed: TypedArray,
): void {
  if (listed.length === 0) return;
  const [inBlock, inList] = [wordsOf(block), wordsOf(listed)];
  const width = inBlock.length / sizeOf(shape.slice(0, axis + 1));
  const move = direction === "from block" ? pickRows : placeRows;
  const [slabWords, listWords] = [shape[axis] * width, rows.length * width];
  for (let slab = 0, next = 0; next < inList.length; slab += slabWords, next += listWords) {
    checkStop();
    move(inBlock, slab, rows, width, inList, next);
  }
}

function pickRows(block: Words, slab: number, rows: Uint32Array, width: number, list: Words, next: number): void {
  for (let i = 0; i < rows.length; i++) copyRow(list, next + i * width, block, slab + rows[i] * width, width);
}

function placeRows(block: Words, slab: number, rows: Uint32Array, width: number, list: Words, next: number): void {
  for (let i = 0; i < rows.length; i++) copyRow(block, slab + rows[i] * width, list, next + i * width, width);
}

/** A row is most often one value, of one word or two. */
function copyRow(target: Words, to: number, source: Words, from: number, width: number): void {
  if (width <= 2) {
    target[to] = source[from];
    target[to + width - 1] = source[from + width - 1];
  } else if (width <= SHORT_ROW) {
    for (let word = 0; word < width; word++) target[to + word] = source[from + word];
  } else {
    target.set(source.subarray(from, from + width), to);
  }
}
