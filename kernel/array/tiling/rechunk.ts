// Cuts an array anew. A source is simply made in the new chunks. Otherwise each new block is put together from pieces
// of the old ones, through chunks in between where the pieces would be very many.
import { KIB, MIB } from "../../base/sizes.ts";
import { type Layer, type Read, taskLayer } from "../../graph/layer.ts";
import { memoryLimit } from "../../memory/budget.ts";
import type { Expr } from "../../plan/expr.ts";
import { itemSize } from "../../values/numeric-types.ts";
import { formatShape, type Shape, sizeOf } from "../../values/shape.ts";
import { Axis } from "../plan/axis.ts";
import { blockLimits } from "../plan/block.ts";
import { viewOfSized } from "../plan/blockwise-expr.ts";
import {
  areSameChunks,
  blockCount,
  blocksMeeting,
  boxOf,
  type Chunks,
  largestBlock,
  rankAmongMeeting,
} from "../plan/chunks.ts";
import { filled } from "../plan/creation.ts";
import { ArrayExpr } from "../plan/expr.ts";
import type { Placement } from "./expression.ts";
import { JOIN_PIECES, SPLIT_BLOCK } from "./pieces.ts";
import { following } from "./view.ts";

/** In one stage, blocks are not both cut into and joined from more pieces than this. */
const MOST_PIECES = 64;

/** A task may read whole blocks, and not pieces of them, if they fill no more than this share of the memory limit. */
const SHARE_READ_WHOLE = 1 / 16;

/** Runs of fewer bytes are slow to pick from another worker's memory, so a block's own worker splits it. */
const SHORT_RUN = KIB;

class Rechunk extends ArrayExpr {
  readonly name = "rechunk";

  constructor(
    readonly array: ArrayExpr,
    chunks: Chunks,
  ) {
    super([array], chunks, array.dtype);
  }

  override describe(): string {
    return `to ${formatShape(largestBlock(this.chunks))}`;
  }

  override get token(): string {
    return this.chunks.map((axis) => axis.token).join(";");
  }

  withInputs([array]: readonly Expr[]): Rechunk {
    return new Rechunk(array as ArrayExpr, this.chunks);
  }

  lower([input]: readonly Layer[]): Layer {
    const [from, to] = [this.array.chunks, this.chunks];
    const sourcesOf = (block: number): number[] => blocksMeeting(from, boxOf(to, block));
    const isSplit = this.#readsShortRuns() || this.#bytesReadWhole() > SHARE_READ_WHOLE * memoryLimit();
    const read = (index: number, block: number): Read => {
      return { input: 0, index, bucket: isSplit ? rankAmongMeeting(to, boxOf(from, index), block) : undefined };
    };
    return taskLayer({
      name: this.name,
      size: blockCount(to),
      inputs: [isSplit ? this.#split(input) : input],
      reads: (block) => sourcesOf(block).map((index) => read(index, block)),
      operation: JOIN_PIECES,
      params: this.dtype,
      arg: (block) => ({ box: boxOf(to, block), inputs: sourcesOf(block).map((index) => boxOf(from, index)) }),
      ...blockLimits(this),
    });
  }

  #split(input: Layer): Layer {
    const arg = (block: number): Placement => {
      const box = boxOf(this.array.chunks, block);
      return { box, inputs: blocksMeeting(this.chunks, box).map((index) => boxOf(this.chunks, index)) };
    };
    const params = this.dtype;
    return taskLayer({ name: "rechunk-split", size: input.size, inputs: [input], operation: SPLIT_BLOCK, params, arg });
  }

  #readsShortRuns(): boolean {
    const [from, to] = [largestBlock(this.array.chunks), largestBlock(this.chunks)];
    const lastCut = from.findLastIndex((length, at) => to[at] < length);
    const bytesOf = (shape: Shape): number => sizeOf(shape) * itemSize(this.dtype);
    return lastCut > 0 && bytesOf([to[lastCut], ...from.slice(lastCut + 1)]) < SHORT_RUN && bytesOf(from) > MIB;
  }

  #bytesReadWhole(): number {
    const sides = this.array.chunks.map(({ length, largest }, at) =>
      Math.min(length, this.chunks[at].largest + 2 * largest),
    );
    return sizeOf(sides) * itemSize(this.dtype);
  }
}

/** @param chunks Of the array's own shape. Unless they are its own chunks, its sizes must be known. */
export function withChunks(array: ArrayExpr, chunks: Chunks): ArrayExpr {
  if (areSameChunks(array.chunks, chunks)) return array;
  if (array.size === 0) return filled("rechunk", 0, array.dtype, chunks);
  const recut = array.recut(chunks);
  if (recut) return recut;
  if (chunks.every((axis, at) => axis.refine(array.chunks[at]).equals(axis))) {
    return viewOfSized(
      "rechunk",
      array,
      chunks.map((_, at) => following(at)),
      chunks,
    );
  }
  const stages = stagesBetween(array.chunks, chunks);
  return [...stages, chunks].reduce((source: ArrayExpr, next) => new Rechunk(source, next), array);
}

/** Each side changes by the same factor from stage to stage, so no block is larger than those at the ends. */
function stagesBetween(from: Chunks, to: Chunks): Chunks[] {
  const growth = to.map((axis, at) => axis.largest / from[at].largest);
  const joined = sizeOf(growth.map((factor) => Math.max(factor, 1)));
  const cut = sizeOf(growth.map((factor) => Math.max(1 / factor, 1)));
  const count = Math.ceil(Math.log(Math.min(joined, cut)) / Math.log(MOST_PIECES));
  return Array.from({ length: count - 1 }, (_, stage) =>
    from.map((axis, at) => {
      const side = Math.floor(axis.largest * growth[at] ** ((stage + 1) / count));
      return growth[at] === 1 ? axis : Axis.even(axis.length, Math.max(side, 1));
    }),
  );
}
