// The node of a matrix product, and how its work is cut into tasks.
import { MIB } from "../../base/sizes.ts";
import { type Layer, type Read, taskLayer } from "../../graph/layer.ts";
import { memoryLimit } from "../../memory/budget.ts";
import type { Expr } from "../../plan/expr.ts";
import { itemSize } from "../../values/numeric-types.ts";
import { formatShape, sizeOf } from "../../values/shape.ts";
import { Axis } from "../plan/axis.ts";
import { astype } from "../plan/blockwise.ts";
import { blockAt, blockCount, boxOf, broadcastChunks, type Chunks, largestBlock, shapeOf } from "../plan/chunks.ts";
import { ArrayExpr } from "../plan/expr.ts";
import { reduce } from "../reduce/reductions.ts";
import { broadcastView, sourcePosition } from "../tiling/view.ts";
import { MULTIPLY, type ProductParams, type ProductTask } from "./multiply-blocks.ts";

/** A large product has at least this many tasks, so that the workers end together. */
const TASKS = 16;
/** No task is cut below this many multiplications, nor a block below this side, where packing would start to tell. */
const LEAST_WORK = 8 * MIB;
const LEAST_SIDE = 256;
/** What one task may read, unless a single pair of blocks is more, and what it may write. */
const MOST_READ = 256 * MIB;
const MOST_WRITTEN = 128 * MIB;

/** A stack of matrices, which a task reads with the last two axes exchanged if it is flipped. */
export interface Operand {
  readonly array: ArrayExpr;
  readonly isFlipped: boolean;
}

/** The common axis, cut so that each chunk lies in one block of each operand, and how many chunks one task takes. */
interface Depths {
  readonly axis: Axis;
  readonly perTask: number;
}

function exchanged<T>(perAxis: readonly T[], isFlipped: boolean): T[] {
  return isFlipped ? [...perAxis.slice(0, -2), ...perAxis.slice(-2).reverse()] : [...perAxis];
}

/** If tasks share out the common axis, the array has a first axis for their partial results. */
class MatrixProduct extends ArrayExpr {
  readonly name = "matmul";

  constructor(
    readonly arrays: readonly ArrayExpr[],
    readonly flipped: ProductParams["flipped"],
    readonly results: Chunks,
    readonly depths: Depths,
  ) {
    const parts = Math.ceil(depths.axis.count / depths.perTask);
    super(arrays, parts > 1 ? [Axis.even(parts, 1), ...results] : results, arrays[0].dtype);
  }

  override describe(): string {
    return `${formatShape(shapeOf(this.results))} ${this.dtype}`;
  }

  override get token(): string {
    return [
      ...this.flipped,
      this.depths.perTask,
      this.depths.axis.token,
      ...this.results.map((axis) => axis.token),
    ].join(";");
  }

  withInputs(inputs: readonly Expr[]): MatrixProduct {
    return new MatrixProduct(inputs as ArrayExpr[], this.flipped, this.results, this.depths);
  }

  lower(inputs: readonly Layer[]): Layer {
    return taskLayer({
      name: this.name,
      size: blockCount(this.chunks),
      inputs,
      reads: (task) => this.#depthsOf(task).flatMap((depth) => this.#reads(task, depth)),
      operation: MULTIPLY,
      params: { type: this.dtype, flipped: this.flipped },
      arg: (task) => this.#arg(task),
    });
  }

  #depthsOf(task: number): number[] {
    const { axis, perTask } = this.depths;
    const first = Math.floor(task / blockCount(this.results)) * perTask;
    return Array.from({ length: Math.min(perTask, axis.count - first) }, (_, at) => first + at);
  }

  #reads(task: number, depth: number): Read[] {
    const { start } = boxOf(this.results, task % blockCount(this.results));
    return this.arrays.map(({ chunks }, input) => {
      const position = start.with(input === 0 ? -1 : -2, this.depths.axis.start(depth));
      const view = broadcastView(shapeOf(chunks), position.length);
      return { input, index: blockAt(chunks, sourcePosition(view, exchanged(position, this.flipped[input]))) };
    });
  }

  #arg(task: number): ProductTask {
    const { axis } = this.depths;
    const segments = this.#depthsOf(task).map((depth) => ({
      start: axis.start(depth),
      length: axis.size(depth),
      boxes: this.#reads(task, depth).map(({ input, index }) => boxOf(this.arrays[input].chunks, index)),
    }));
    return { box: boxOf(this.results, task % blockCount(this.results)), segments };
  }
}

/** The operands have one type that `openProducts` takes, and a common axis of the same length. */
export function matrixProduct(a: Operand, b: Operand): ArrayExpr {
  const [left, right] = [a, b].map(({ array, isFlipped }) => exchanged(array.chunks, isFlipped));
  const { dtype } = a.array;
  const common = left[left.length - 1].refine(right[right.length - 2]).withoutEmpty();
  const batch = broadcastChunks([left.slice(0, -2), right.slice(0, -2)]);
  const results = cutResults(
    [...batch, left[left.length - 2], right[right.length - 1]],
    common.length,
    itemSize(dtype),
  );

  const bytesPerDepth =
    itemSize(dtype) * (sizeOf(largestBlock(left.toSpliced(-1, 1))) + sizeOf(largestBlock(right.toSpliced(-2, 1))));
  const affordable = Math.min(MOST_READ, memoryLimit() / 8) / bytesPerDepth;
  const fair = Math.max(
    (common.length * blockCount(results)) / TASKS,
    LEAST_WORK / sizeOf(largestBlock(results)),
    4 * LEAST_SIDE,
  );
  const axis = common.divided(Math.ceil(common.largest / Math.max(1, Math.floor(common.largest / fair))));
  const most = Math.min(affordable, fair);
  const perTask = most < axis.length ? Math.max(1, Math.floor(most / axis.largest)) : axis.count;

  const product = new MatrixProduct([a.array, b.array], [a.isFlipped, b.isFlipped], results, { axis, perTask });
  return product.chunks.length > results.length ? astype(reduce("sum", product, { axis: 0 }), dtype) : product;
}

/** Halves the longer side of the blocks while they are too large, or too few for their work. */
function cutResults(chunks: Chunks, depth: number, size: number): Chunks {
  for (;;) {
    const block = largestBlock(chunks);
    const longer = block.length - (block[block.length - 1] > block[block.length - 2] ? 1 : 2);
    const isTooLarge = sizeOf(block) * size > MOST_WRITTEN && block[longer] > 1;
    const isTooFew =
      blockCount(chunks) < TASKS && sizeOf(block) * depth >= 2 * LEAST_WORK && block[longer] >= 2 * LEAST_SIDE;
    if (!isTooLarge && !isTooFew) return chunks;
    chunks = chunks.with(longer, chunks[longer].divided(Math.ceil(block[longer] / 2)));
  }
}
