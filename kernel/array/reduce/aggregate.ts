// One pass over an array that takes any number of folds along the same axes, and the tree that merges its blocks.
import { MIB } from "../../base/sizes.ts";
import { TILE } from "../../compute/runtime/tiles.ts";
import type { Fold } from "../../compute/tiling/reduce.ts";
import { type Layer, type Read, taskLayer } from "../../graph/layer.ts";
import { Expr } from "../../plan/expr.ts";
import { offsetOf, sizeOf, stridesOf, unravel } from "../../values/shape.ts";
import { Axis } from "../plan/axis.ts";
import { type Chunks, gridOf, largestBlock, shapeOf } from "../plan/chunks.ts";
import { type ArrayExpr, ofSameTypes } from "../plan/expr.ts";
import { type Expression, nameOf, placeTasks } from "../tiling/expression.ts";
import { isTransposed } from "../tiling/view.ts";
import { FOLD_BLOCK, MERGE_STATES } from "./reduce-block.ts";

/** A large pass aims at this many tasks, within the bounds on their values, so that the workers end together. */
const TASKS = 32;
const FEWEST_VALUES = MIB;
const MOST_VALUES = 16 * MIB;
/** A task is not cut so thin that its states come near the size of its values. */
const LEAST_DEPTH = 256;

/** One task merges states of about so many values in all. Each level of merges costs a cluster a round of messages. */
const MERGED_VALUES = MIB;
const FAN_IN = { least: 4, most: 2 * TASKS };

/** Its blocks are `States`, one for each block of the kept axes of `taskChunks`. No reduced axis is empty. */
export class Aggregate extends Expr {
  readonly name: string;

  constructor(
    readonly expression: Expression,
    readonly arrays: readonly ArrayExpr[],
    readonly chunks: Chunks,
    readonly axes: readonly number[],
    readonly folds: readonly Fold[],
  ) {
    super(arrays);
    this.name = nameOf([...expression.names, this.#foldNames]);
  }

  override describe(): string {
    return `along [${this.axes.join(", ")}]`;
  }

  override get token(): string {
    return JSON.stringify([this.axes, this.folds]);
  }

  positionOf({ kind, type }: Fold): number {
    return this.folds.findIndex((fold) => fold.kind === kind && fold.type === type);
  }

  withExpression(expression: Expression, arrays: readonly ArrayExpr[], folds = this.folds): Aggregate {
    return new Aggregate(expression, arrays, this.chunks, this.axes, folds);
  }

  withInputs(inputs: readonly Expr[]): Aggregate {
    return this.withExpression(this.expression, ofSameTypes(this.arrays, inputs));
  }

  lower(inputs: readonly Layer[]): Layer {
    const { folds, axes } = this;
    const chunks = this.taskChunks();
    const { expression, ...tasks } = placeTasks(this.expression, chunks, this.arrays, inputs);
    return this.#merge(
      taskLayer({ ...tasks, name: this.name, operation: FOLD_BLOCK, params: { expression, folds, axes } }),
      chunks,
    );
  }

  /**
   * A large pass chooses its own tasks: within the blocks, or freely along the reduced axes where all is generated.
   * It cuts the first axes first, since memory is read quickest in long runs.
   */
  taskChunks(): Chunks {
    const isReduced = (at: number): boolean => this.axes.includes(at);
    let chunks = this.chunks.map((axis, at) => (isReduced(at) ? axis.withoutEmpty() : axis));
    const size = sizeOf(shapeOf(chunks));
    const isGenerated = this.arrays.length === 0;
    const fewest = FEWEST_VALUES * (isGenerated || this.expression.names.length > 2 ? 1 : 4);
    const values = Math.min(Math.max(size / TASKS, fewest), MOST_VALUES);
    if ((isGenerated ? size : sizeOf(largestBlock(chunks))) <= 2 * values) return chunks;

    if (isGenerated) chunks = chunks.map((axis, at) => (isReduced(at) ? Axis.even(axis.length) : axis));
    const cut = (at: number, most: number): void => {
      chunks[at] = isGenerated && isReduced(at) ? Axis.even(chunks[at].length, most) : chunks[at].divided(most);
    };
    // A transposed operand is read in long runs only where tiles follow one another down the rows.
    if (this.expression.views?.some(isTransposed)) cut(chunks.length - 1, TILE / 4);
    for (const at of chunks.keys()) {
      const block = largestBlock(chunks);
      if (sizeOf(block) <= 2 * values) break;
      const depth = sizeOf(this.axes.map((axis) => block[axis]));
      const share = Math.max(values / sizeOf(block), isReduced(at) ? LEAST_DEPTH / depth : 0);
      cut(at, Math.ceil(block[at] * share));
    }
    return chunks;
  }

  get #foldNames(): string {
    return [...new Set(this.folds.map(({ kind }) => kind))].join(", ");
  }

  #kept<T>(perAxis: readonly T[]): T[] {
    return perAxis.filter((_, axis) => !this.axes.includes(axis));
  }

  #merge(folded: Layer, chunks: Chunks): Layer {
    const grid = gridOf(chunks);
    const strides = stridesOf(grid);
    const reduced = (perAxis: readonly number[]): number[] => this.axes.map((axis) => perAxis[axis]);
    const [keptGrid, keptStrides] = [this.#kept(grid), this.#kept(strides)];
    const [reducedGrid, reducedStrides] = [reduced(grid), reduced(strides)];
    const fitting = Math.floor(MERGED_VALUES / sizeOf(this.#kept(largestBlock(chunks))));
    const fanIn = Math.min(Math.max(fitting, FAN_IN.least), FAN_IN.most);
    let level: Level = {
      layer: folded,
      width: sizeOf(reducedGrid),
      blockOf: (result, i) =>
        offsetOf(unravel(result, keptGrid), keptStrides) + offsetOf(unravel(i, reducedGrid), reducedStrides),
    };
    while (level.width > 1) level = mergeLevel(level, fanIn, this.#foldNames, this.folds);
    return level.layer;
  }
}

/** A level of the tree has `width` blocks for each block of the result. */
interface Level {
  readonly layer: Layer;
  readonly width: number;
  blockOf(result: number, i: number): number;
}

function mergeLevel(below: Level, fanIn: number, name: string, folds: readonly Fold[]): Level {
  const width = Math.ceil(below.width / fanIn);
  const reads = (block: number): Read[] => {
    const first = (block % width) * fanIn;
    const length = Math.min(fanIn, below.width - first);
    return Array.from({ length }, (_, i) => ({ input: 0, index: below.blockOf(Math.floor(block / width), first + i) }));
  };
  const layer = taskLayer({
    name: `${name}-${width > 1 ? "combine" : "aggregate"}`,
    size: (below.layer.size / below.width) * width,
    inputs: [below.layer],
    reads,
    operation: MERGE_STATES,
    params: folds,
  });
  return { layer, width, blockOf: (result, i) => result * width + i };
}
