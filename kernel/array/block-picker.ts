// Reads a block whose values lie far apart by picking them where they are. A copy would wait for memory at the start of
// each short run, while this has many loads under way at once.
import { type TypedArray, wordsOf } from "../simd/numeric-types.ts";
import type { TileInput } from "../simd/tile-code.ts";
import { TILE, type TileMachine } from "../simd/tiles.ts";
import { storePositions, type Strided } from "./strided.ts";
import type { Tiling } from "./tiling.ts";

export function canBePicked(block: TypedArray | undefined): block is TypedArray {
  return block !== undefined && block.BYTES_PER_ELEMENT >= 4 && block.byteLength < 2 ** 32;
}

export function pickFromBlock(
  machine: TileMachine,
  tiling: Tiling,
  { first, strides }: Strided,
  block: TypedArray,
): TileInput["load"] {
  const words = block.BYTES_PER_ELEMENT / 4;
  const source = wordsOf(block);
  const inWords = strides.slice(tiling.axis).map((stride) => stride * words);
  const positions = machine.view("int32", storePositions(machine, tiling.tile, inWords), TILE).slice() as Int32Array;
  const currentOffset = tiling.follow(strides, first);
  return (address, count) => {
    const target = machine.view("int32", address, count * words) as Int32Array;
    pick(target, source, currentOffset() * words, positions, count, words - 1);
    return address;
  };
}

/** @param last Which word of a value is its last: 0 or 1. */
function pick(
  target: Int32Array,
  source: Int32Array,
  first: number,
  positions: Int32Array,
  count: number,
  last: number,
): void {
  for (let i = 0; i < count; i++) {
    const from = first + positions[i];
    target[i << last] = source[from];
    target[(i << last) + last] = source[from + last];
  }
}
