import { itemSize, type NumericType } from "../simd/numeric-types.ts";
import type { TileInput } from "../simd/tile-code.ts";
import { allocateTile, type TileMachine, typeCode } from "../simd/tiles.ts";
import { type Shape, sizeOf, stridesOf } from "../values/shape.ts";
import { canBePicked, pickFromBlock } from "./block-picker.ts";
import { offsetsOf, runsOf } from "./runs.ts";
import { storePositions, type Strided } from "./strided.ts";
import type { Tiling } from "./tiling.ts";
import { chooseWindow } from "./window.ts";
import { readThroughWindow } from "./window-reader.ts";

/** Shorter runs are not copied one by one. */
const SHORTEST_RUN = 16;

/** Reads an operand's part of the current tile. A broadcast operand is read again only when that part changes. */
export function readTiles(machine: TileMachine, tiling: Tiling, operand: Strided): TileInput {
  const { type, fill, first, strides } = operand;
  const inTile = strides.slice(tiling.axis);
  const own = tiling.tile.map((length, at) => (inTile[at] === 0 ? 1 : length));
  const [ownExtent] = own;
  const ownInner = sizeOf(own.slice(1));
  const { outer, length: runLength } = runsOf(own, inTile);
  const isDirect = runLength >= Math.min(SHORTEST_RUN, sizeOf(own));
  const runs = Float64Array.from(isDirect ? offsetsOf(outer, inTile) : []);
  const runBytes = runLength * itemSize(type);
  const currentOffset = tiling.follow(strides, first);

  function loadOwn(address: number): number {
    const offset = currentOffset();
    let left = Math.min(ownExtent, tiling.extent) * ownInner;
    for (let run = 0; left > 0; run++, left -= runLength) {
      fill(address + run * runBytes, offset + runs[run], Math.min(left, runLength));
    }
    return address;
  }

  let load: TileInput["load"] = loadOwn;
  if (!isDirect) load = readScattered(machine, tiling, operand);
  else if (sizeOf(own) < sizeOf(tiling.tile)) load = repeating(machine, type, own, tiling.tile, loadOwn);
  if (!tiling.shape.some((length, axis) => length > 1 && strides[axis] === 0)) return { load };
  let loadedOffset = -1;
  let loadedCount = 0;
  let loadedAddress = 0;
  return {
    isKept: true,
    load(address, count) {
      const offset = currentOffset();
      if (offset === loadedOffset && count <= loadedCount) return loadedAddress;
      loadedOffset = offset;
      loadedCount = count;
      return (loadedAddress = load(address, count));
    },
  };
}

function readScattered(machine: TileMachine, tiling: Tiling, operand: Strided): TileInput["load"] {
  const window = chooseWindow(tiling, operand);
  const runLength = sizeOf(window.inRun.map((axis) => window.shape[axis]));
  if (runLength < SHORTEST_RUN && canBePicked(operand.block)) {
    return pickFromBlock(machine, tiling, operand, operand.block);
  }
  return readThroughWindow(machine, tiling, operand, window);
}

/** Loads values of the shape `own`, and repeats them to the shape of a tile. */
function repeating(
  machine: TileMachine,
  type: NumericType,
  own: Shape,
  tile: Shape,
  loadOwn: (address: number) => void,
): TileInput["load"] {
  const staged = allocateTile(machine);
  const code = typeCode(type);
  const firstRepeated = own.findIndex((length, at) => length < tile[at]);
  const isColumn = sizeOf(own.slice(firstRepeated)) === 1;
  const strides = stridesOf(own).map((stride, at) => (own[at] === 1 ? 0 : stride));
  const [spread, pattern] = isColumn
    ? [machine.exports.repeat, sizeOf(tile.slice(firstRepeated))]
    : [machine.exports.gather, storePositions(machine, tile, strides)];
  return (address, count) => {
    loadOwn(staged);
    spread(code, count, address, staged, pattern);
    return address;
  };
}
