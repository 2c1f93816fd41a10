// Picks whole rows of a block, where a row is all that lies at one position of an axis. A slab is all the rows at one
// position of the axes before it.
import { checkStop } from "../../base/stop.ts";
import type { Allocate } from "../../values/allocate.ts";
import type { NumericType, TypedArray } from "../../values/numeric-types.ts";
import { type Shape, sizeOf } from "../../values/shape.ts";
import { Arena } from "../runtime/arena.ts";
import { Operand } from "../runtime/operand.ts";
import { forEachTile, typeCode } from "../runtime/tiles.ts";
import type { SelectKernels } from "../select/kernels.ts";
import type { TilingKernels } from "./kernels.ts";

/** Stop is looked for after about this many rows. */
const ROWS_AT_ONCE = 2 ** 20;

/** Copies the listed rows between the block and an array that has only those. */
export type MoveRows = (rows: Int32Array, listed: TypedArray) => void;

/** Where the indices lie along an axis with chunks of these sizes. A negative one counts from the end. */
export function locateIndices(
  indices: Float64Array,
  sizes: readonly number[],
  allocate: Allocate,
): { chunks: Int32Array; rows: Int32Array; outOfBounds?: number } {
  using arena = new Arena<TilingKernels>();
  let [start, located] = [0, 0];
  const starts = arena.copyIn(Float64Array.from([0, ...sizes], (size) => (start += size)));
  const [chunks, rows] = [0, 1].map(() => allocate("int32", indices.length) as Int32Array);
  arena.output(chunks, (toChunks) =>
    arena.output(rows, (toRows) => {
      located = arena.exports.locateIndices(
        arena.input(indices),
        indices.length,
        starts,
        sizes.length,
        toChunks,
        toRows,
      );
    }),
  );
  return { chunks, rows, outOfBounds: indices[located] };
}

/** Lends a function that copies rows from the block. */
export function pickRows(block: TypedArray, shape: Shape, axis: number, use: (pick: MoveRows) => void): void {
  using arena = new Arena<TilingKernels>();
  const move = rowMover(arena, arena.input(block), block, shape, axis);
  use((rows, listed) => {
    using scratch = new Arena(arena.runtime);
    scratch.output(listed, (list) => move(true, scratch.input(rows), rows.length, list));
  });
}

/** Lends a function that copies rows to the block, all of which must be given. */
export function placeRows(block: TypedArray, shape: Shape, axis: number, use: (place: MoveRows) => void): void {
  using arena = new Arena<TilingKernels>();
  arena.output(block, (address) => {
    const move = rowMover(arena, address, block, shape, axis);
    use((rows, listed) => {
      using scratch = new Arena(arena.runtime);
      move(false, scratch.input(rows), rows.length, scratch.input(listed));
    });
  });
}

function rowMover(
  { exports }: Arena<TilingKernels>,
  address: number,
  block: TypedArray,
  shape: Shape,
  axis: number,
): (isPicked: boolean, rows: number, count: number, list: number) => void {
  const [slabs, rowBytes] = [sizeOf(shape.slice(0, axis)), sizeOf(shape.slice(axis + 1)) * block.BYTES_PER_ELEMENT];
  const slabBytes = shape[axis] * rowBytes;
  return (isPicked, rows, count, list) => {
    const step = Math.ceil(ROWS_AT_ONCE / count);
    for (let slab = 0; slab < slabs && rowBytes * count > 0; slab += step) {
      checkStop();
      const [first, next] = [address + slab * slabBytes, list + slab * count * rowBytes];
      exports.moveRows(isPicked, first, Math.min(step, slabs - slab), slabBytes, rows, count, rowBytes, next);
    }
  };
}

/** Fills `kept` with the values of a flat block whose bool is true. */
export function keepValues(block: TypedArray, type: NumericType, mask: Uint8Array, kept: TypedArray): void {
  using arena = new Arena<SelectKernels>();
  const [values, bools, target] = [block, mask, kept].map((array) => new Operand(arena, array));
  const code = typeCode(type);
  let written = 0;
  forEachTile(block.length, (first, count) => {
    const tile = values.copy(first, count);
    const found = arena.exports.keepWhere(code, count, tile, bools.read(first, count));
    target.store(tile, written, found);
    written += found;
  });
}
