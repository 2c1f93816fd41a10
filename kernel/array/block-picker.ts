// Reads a block whose values lie in another order than a tile's, or far apart, by picking them where they are. A copy
// would wait for memory at the start of each short run, while this has many loads under way at once.
import { type TypedArray, viewAs } from "../simd/numeric-types.ts";
import type { TileInput } from "../simd/tile-code.ts";
import { allocateTile, TILE, type TileMachine } from "../simd/tiles.ts";
import { offsetOf, sizeOf } from "../values/shape.ts";
import { GROUP, pickFloats, type PickLines, pickWords } from "./pick-lines.ts";
import { axesBySpeed, storePositions, type Strided } from "./strided.ts";
import type { Tiling } from "./tiling.ts";

/** A transposed block is read in strips that take this much from each of its rows. */
const STRIP_BYTES = 512;

export function canBePicked(block: TypedArray | undefined): block is TypedArray {
  return (block instanceof Float64Array || block?.BYTES_PER_ELEMENT === 4) && block.length < 2 ** 31;
}

export function pickFromBlock(
  machine: TileMachine,
  tiling: Tiling,
  operand: Strided,
  block: TypedArray,
): TileInput["load"] {
  const { first, strides } = operand;
  const size = block.BYTES_PER_ELEMENT;
  const type = size === 8 ? "float64" : "int32";
  const pick = (size === 8 ? pickFloats : pickWords) as PickLines<TypedArray>;
  const source = viewAs(type, block.buffer, block.byteOffset, block.length);
  const positions = machine
    .view("int32", storePositions(machine, tiling.tile, strides.slice(tiling.axis)), TILE)
    .slice() as Int32Array;
  const pickLines = (address: number, length: number, lines: number, step: number): void => {
    const target = machine.view(type, address, length * lines);
    const from = first + offsetOf(tiling.position, strides);
    if (length >= GROUP) return pick(target, source, positions, from, length, lines, step);
    for (let i = 0; i < target.length; i++)
      target[i] = source[from + positions[i % length] + Math.floor(i / length) * step];
  };

  const [axis] = axesBySpeed(tiling.shape, strides);
  const linesPerTile = axis === tiling.axis ? tiling.tile[0] : 1;
  const isTransposed = axis <= tiling.axis && sizeOf(tiling.tile) >= GROUP * linesPerTile;
  if (!isTransposed || tiling.hurry(axis).length > 0) return (address, count) => pickLines(address, count, 1, 0);

  const stripLines = linesPerTile * Math.ceil(STRIP_BYTES / size / linesPerTile);
  const strip = allocateTile(machine, (stripLines / linesPerTile) * sizeOf(tiling.tile) * size);
  return (address, count) => {
    const length = axis === tiling.axis ? count / tiling.extent : count;
    const line = tiling.position[axis] % stripLines;
    if (line === 0) {
      pickLines(strip, length, Math.min(stripLines, tiling.shape[axis] - tiling.position[axis]), strides[axis]);
    }
    const start = strip + line * length * size;
    machine.bytes.copyWithin(address, start, start + count * size);
  };
}
