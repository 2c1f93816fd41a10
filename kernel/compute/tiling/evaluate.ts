// Runs element-wise expressions over strided operands, a tile at a time.
import { checkStop } from "../../base/stop.ts";
import type { TypedArray } from "../../values/numeric-types.ts";
import { runsOf, type Shape, sizeOf, stridesOf } from "../../values/shape.ts";
import { type Fill, type Generator, openGenerator } from "../elementwise/generators.ts";
import type { IrNode } from "../elementwise/ir.ts";
import type { ElementwiseKernels } from "../elementwise/kernels.ts";
import { type OpenInput, TileCode } from "../elementwise/tile-code.ts";
import { Arena } from "../runtime/arena.ts";
import { Operand } from "../runtime/operand.ts";
import { TILE } from "../runtime/tiles.ts";
import type { Strided } from "./strided.ts";
import { readTiles } from "./tile-reader.ts";
import { Tiling } from "./tiling.ts";

/** Flat values, and where each position of a box lies among them. */
export interface Source extends Pick<Strided, "first" | "strides"> {
  readonly values: TypedArray | Generator;
}

/** The operands that are an expression's inputs. */
export type Sources = readonly Source[];

/** JavaScript runs once for each tile, so tiles are as long as the caches allow. These stay in the second. */
const BUFFERED_TILE = 4 * TILE;
const UNBUFFERED_TILE = 32 * TILE;

/**
 * The most values in a tile. It never depends on where a block lies, so neither does the rounding of a sum.
 * @param isBuffered Whether the expression's values are written to a buffer, or read twice.
 */
export function tileCapacity(shape: Shape, sources: Sources, isBuffered: boolean): number {
  const last = shape.findLastIndex((length) => length > 1);
  if (sources.some(({ strides }) => strides[last] !== 0 && strides[last] !== 1)) return TILE;
  const isInOrder = ({ values, strides }: Source): boolean =>
    ArrayBuffer.isView(values) && runsOf(shape, strides).outer.length === 0;
  return !isBuffered && sources.every(isInOrder) ? UNBUFFERED_TILE : BUFFERED_TILE;
}

export function compileOnTiles(
  arena: Arena<ElementwiseKernels>,
  tiling: Tiling,
  nodes: readonly IrNode[],
  sources: Sources,
): TileCode {
  const open: OpenInput = (index, type) => {
    const { values, first, strides } = sources[index];
    if (!ArrayBuffer.isView(values))
      return readTiles(arena, tiling, { type, first, strides, fill: openGenerator(arena, values) });
    const block = new Operand(arena, values);
    const fill: Fill = (address, start, count) => block.load(address, start, count);
    return readTiles(arena, tiling, { type, first, strides, block, fill });
  };
  return new TileCode(arena, nodes, open, sizeOf(tiling.tile));
}

/** Writes the expression's values to a block of this shape. */
export function evaluateInto<Block extends TypedArray>(
  block: Block,
  shape: Shape,
  node: IrNode,
  sources: Sources,
): Block {
  if (block.length === 0) return block;
  using arena = new Arena<ElementwiseKernels>();
  const tiling = new Tiling(shape, tileCapacity(shape, sources, false));
  const code = compileOnTiles(arena, tiling, [node], sources);
  writeTiles(tiling, code, new Operand(arena, block), tiling.follow(stridesOf(tiling.shape)));
  return block;
}

/** The loop stands apart from the preparations, which V8 would compile along with it. */
function writeTiles(tiling: Tiling, code: TileCode, target: Operand, currentOffset: () => number): void {
  do {
    checkStop();
    const [first, count] = [currentOffset(), tiling.count];
    code.aim(0, target.target(first, count));
    code.run(count);
    target.store(code.addressOf(0), first, count);
  } while (tiling.advance(tiling.outer));
}
