import { itemSize, type NumericType } from "../../values/numeric-types.ts";
import { allOffsets, runsOf, type Shape, sizeOf, stridesOf } from "../../values/shape.ts";
import type { ElementwiseKernels } from "../elementwise/kernels.ts";
import type { TileInput } from "../elementwise/tile-code.ts";
import type { Arena } from "../runtime/arena.ts";
import { typeCode } from "../runtime/tiles.ts";
import { storePositions, type Strided } from "./strided.ts";
import type { Tiling } from "./tiling.ts";
import { gathering, readThroughWindow } from "./window-reader.ts";
import { chooseWindow } from "./window.ts";

/** Shorter runs are not copied one by one. */
const SHORTEST_RUN = 16;

/** Reads an operand's part of the current tile. A broadcast operand is read again only when that part changes. */
export function readTiles(arena: Arena<ElementwiseKernels>, tiling: Tiling, operand: Strided): TileInput {
  const { type, first, strides } = operand;
  const inTile = strides.slice(tiling.axis);
  const own = tiling.tile.map((length, at) => (inTile[at] === 0 ? 1 : length));
  const currentOffset = tiling.follow(strides, first);
  const hasLongRuns = runsOf(own, inTile).length >= Math.min(SHORTEST_RUN, sizeOf(own));
  let read = hasLongRuns ? readRuns(arena, tiling, operand, own) : readScattered(arena, tiling, operand);
  if (hasLongRuns && sizeOf(own) < sizeOf(tiling.tile)) read = repeating(arena, tiling, type, own, read);
  if (!tiling.shape.some((length, axis) => length > 1 && strides[axis] === 0)) return read;
  let [readOffset, readCount, address] = [-1, 0, 0];
  return (count) => {
    const offset = currentOffset();
    if (offset === readOffset && count <= readCount) return address;
    [readOffset, readCount] = [offset, count];
    return (address = read(count));
  };
}

/** Reads values of the shape `own`. One run of a block is read where it lies. */
function readRuns(
  arena: Arena<ElementwiseKernels>,
  tiling: Tiling,
  { type, fill, block, first, strides }: Strided,
  own: Shape,
): TileInput {
  const inTile = strides.slice(tiling.axis);
  const { outer, length } = runsOf(own, inTile);
  const currentOffset = tiling.follow(strides, first);
  const [extent, inner] = [own[0], sizeOf(own.slice(1))];
  if (block && outer.length === 0) return () => block.read(currentOffset(), Math.min(extent, tiling.extent) * inner);
  const runs = Float64Array.from(allOffsets(outer, inTile));
  const [address, runBytes] = [tiling.allocate(arena), length * itemSize(type)];
  return () => {
    const offset = currentOffset();
    let left = Math.min(extent, tiling.extent) * inner;
    for (let run = 0; left > 0; run++, left -= length) {
      fill(address + run * runBytes, offset + runs[run], Math.min(left, length));
    }
    return address;
  };
}

/** Values that lie far apart are gathered where they are, which has many loads under way at once. */
function readScattered(arena: Arena<ElementwiseKernels>, tiling: Tiling, operand: Strided): TileInput {
  const { type, block, first, strides } = operand;
  const window = chooseWindow(tiling, operand);
  const runLength = sizeOf(window.inRun.map((axis) => window.shape[axis]));
  if (runLength >= SHORTEST_RUN || block?.address === undefined)
    return readThroughWindow(arena, tiling, operand, window);
  const gather = gathering(arena, tiling, type, strides);
  const [start, size, currentOffset] = [block.address, itemSize(type), tiling.follow(strides, first)];
  return (count) => gather(count, start + currentOffset() * size);
}

/** Repeats values of the shape `own` to the shape of a tile. */
function repeating(
  arena: Arena<ElementwiseKernels>,
  tiling: Tiling,
  type: NumericType,
  own: Shape,
  readOwn: TileInput,
): TileInput {
  const { tile } = tiling;
  const address = tiling.allocate(arena);
  const code = typeCode(type);
  const firstRepeated = own.findIndex((length, at) => length < tile[at]);
  const isColumn = sizeOf(own.slice(firstRepeated)) === 1;
  const strides = stridesOf(own).map((stride, at) => (own[at] === 1 ? 0 : stride));
  const [spread, pattern] = isColumn
    ? [arena.exports.repeat, sizeOf(tile.slice(firstRepeated))]
    : [arena.exports.gather, storePositions(arena, tile, strides)];
  return (count) => {
    spread(code, count, address, readOwn(count), pattern);
    return address;
  };
}
