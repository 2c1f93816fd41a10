// Moves whole rows within a block, where a row is all that lies at one position of an axis. A slab is all the rows at one
// position of the axes before it.
import { bytesOf, copyRange } from "../../base/bytes.ts";
import { checkStop } from "../../base/stop.ts";
import { typeOfData } from "../../values/ndarray.ts";
import { type NumericType, type TypedArray, wordsOf } from "../../values/numeric-types.ts";
import { type Shape, sizeOf } from "../../values/shape.ts";
import { Arena } from "../runtime/arena.ts";
import { Operand } from "../runtime/operand.ts";
import { allocateTile, TILE, typeCode } from "../runtime/tiles.ts";
import type { SelectKernels } from "./kernels.ts";

/** Words, or bytes for narrower types. */
type Units = Int32Array | Buffer;

/** Rows of more bytes are copied by one call each. */
const SHORT_ROW = 128;

/** Copying this many bytes in order costs about as much as fetching one value out of order. */
const BYTES_PER_FETCH = 64;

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
  const [slabs, width] = [sizeOf(shape.slice(0, axis)), sizeOf(shape.slice(axis + 1))];
  const isPicked = direction === "from block";
  const isLong = width * block.BYTES_PER_ELEMENT > SHORT_ROW;
  const fitsTile = Math.max(shape[axis], rows.length) * width <= TILE;
  if (isPicked && !isLong && fitsTile && block.byteLength <= slabs * rows.length * BYTES_PER_FETCH) {
    return gatherRows(block, shape[axis] * width, rows, width, listed);
  }
  const unitsOf = isLong || block.BYTES_PER_ELEMENT < 4 ? bytesOf : wordsOf;
  const [inBlock, inList] = [unitsOf(block), unitsOf(listed)];
  const units = inList.length / (slabs * rows.length);
  for (let slab = 0; slab < slabs; slab++) {
    checkStop();
    const [first, next] = [slab * shape[axis] * units, slab * rows.length * units];
    if (isLong) moveLongRows(isPicked, inBlock as Buffer, first, rows, units, inList as Buffer, next);
    else (isPicked ? pickRows : placeRows)(inBlock, first, rows, units, inList, next);
  }
}

/** Short slabs go through an arena, some at a time. */
function gatherRows(block: TypedArray, slabLength: number, rows: Uint32Array, width: number, listed: TypedArray): void {
  using arena = new Arena<SelectKernels>();
  const list = allocateTile(arena);
  const listLength = rows.length * width;
  const [slabs, atOnce] = [listed.length / listLength, Math.floor(TILE / Math.max(slabLength, listLength))];
  const positions = arena.view("int32", list, TILE) as Int32Array;
  for (let i = 0; i < Math.min(atOnce, slabs) * listLength; i++) {
    const row = Math.floor(i / width);
    positions[i] = Math.floor(row / rows.length) * slabLength + rows[row % rows.length] * width + (i % width);
  }
  const [source, target] = [new Operand(arena, block), new Operand(arena, listed)];
  const code = typeCode(typeOfData(block) as NumericType);
  for (let slab = 0; slab < slabs; slab += atOnce) {
    checkStop();
    const count = Math.min(atOnce, slabs - slab);
    const picked = target.target(slab * listLength, count * listLength);
    arena.exports.gather(code, count * listLength, picked, source.read(slab * slabLength, count * slabLength), list);
    target.store(picked, slab * listLength, count * listLength);
  }
}

function moveLongRows(
  isPicked: boolean,
  block: Buffer,
  slab: number,
  rows: Uint32Array,
  bytes: number,
  list: Buffer,
  next: number,
): void {
  for (let i = 0; i < rows.length; i++, next += bytes) {
    if (isPicked) copyRange(list, next, block, slab + rows[i] * bytes, bytes);
    else copyRange(block, slab + rows[i] * bytes, list, next, bytes);
  }
}

function pickRows(block: Units, slab: number, rows: Uint32Array, width: number, list: Units, next: number): void {
  for (let i = 0; i < rows.length; i++) copyRow(list, next + i * width, block, slab + rows[i] * width, width);
}

function placeRows(block: Units, slab: number, rows: Uint32Array, width: number, list: Units, next: number): void {
  for (let i = 0; i < rows.length; i++) copyRow(block, slab + rows[i] * width, list, next + i * width, width);
}

/** A row is most often one value, of one unit or two. */
function copyRow(target: Units, to: number, source: Units, from: number, width: number): void {
  if (width <= 2) {
    target[to] = source[from];
    target[to + width - 1] = source[from + width - 1];
  } else {
    for (let unit = 0; unit < width; unit++) target[to + unit] = source[from + unit];
  }
}
