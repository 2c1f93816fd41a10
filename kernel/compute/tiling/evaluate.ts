// Runs element-wise expressions over strided operands, a tile at a time.
import { checkStop } from "../../base/stop.ts";
import type { TypedArray } from "../../values/numeric-types.ts";
import { type Shape, stridesOf } from "../../values/shape.ts";
import { type Fill, type Generator, openGenerator } from "../elementwise/generators.ts";
import type { IrNode } from "../elementwise/ir.ts";
import type { ElementwiseKernels } from "../elementwise/kernels.ts";
import { TileCode } from "../elementwise/tile-code.ts";
import { Arena } from "../runtime/arena.ts";
import { Operand } from "../runtime/operand.ts";
import type { Strided } from "./strided.ts";
import { readTiles } from "./tile-reader.ts";
import { Tiling } from "./tiling.ts";

/** Flat values, and where each position of a box lies among them. */
export interface Source extends Pick<Strided, "first" | "strides"> {
  readonly values: TypedArray | Generator;
}

/** Gives the operand that is an expression's input of this number. */
export type Sources = (index: number) => Source;

export function compileOnTiles(
  arena: Arena<ElementwiseKernels>,
  tiling: Tiling,
  nodes: readonly IrNode[],
  sources: Sources,
): TileCode {
  return new TileCode(arena, nodes, (index, type) => {
    const { values, first, strides } = sources(index);
    if (!ArrayBuffer.isView(values))
      return readTiles(arena, tiling, { type, first, strides, fill: openGenerator(arena, values) });
    const block = new Operand(arena, values);
    const fill: Fill = (address, start, count) => block.load(address, start, count);
    return readTiles(arena, tiling, { type, first, strides, block, fill });
  });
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
  const tiling = new Tiling(shape);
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
