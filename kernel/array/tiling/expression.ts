// An expression gives each value of an array from the values of its leaves, each seen through a view.
import type { Generator } from "../../compute/elementwise/generators.ts";
import type { IrNode } from "../../compute/elementwise/ir.ts";
import type { Sources } from "../../compute/tiling/evaluate.ts";
import type { Strided } from "../../compute/tiling/strided.ts";
import type { Layer, Read, TaskLayerSpec } from "../../graph/layer.ts";
import type { TypedArray } from "../../values/numeric-types.ts";
import { offsetOf, type Shape, stridesOf } from "../../values/shape.ts";
import { areSameChunks, blockAt, blockCount, type Box, boxOf, type Chunks, shapeOf } from "../plan/chunks.ts";
import type { ArrayExpr } from "../plan/expr.ts";
import { broadcastView, isIdentity, sourcePosition, type View } from "./view.ts";

/** The position of an input array among a node's inputs, or an array that is generated where it is needed. */
export type Leaf = number | { readonly generator: Generator; readonly shape: Shape };

/** Plain data. The node's inputs are positions in `leaves`. */
export interface Expression {
  readonly node: IrNode;
  readonly leaves: readonly Leaf[];
  /** One for each leaf. Without them, the leaves are broadcast. */
  readonly views?: readonly View[];
  /** The operations that went into it, operands first. */
  readonly names: readonly string[];
}

/** A task's part of the array, and the part of each input that its block of that input holds. */
export interface Placement {
  readonly box: Box;
  readonly inputs: readonly Box[];
}

const NAMED_OPERATIONS = 4;

export function nameOf(names: readonly string[]): string {
  return (names.length > NAMED_OPERATIONS ? [names[0], "…", ...names.slice(-2)] : names).join(" → ");
}

/** Equal expressions give equal text. It keeps apart what JSON would not: bigints, NaN, the infinities and -0. */
export function tokenOf({ node, leaves, views }: Expression): string {
  const replacer = (_: string, value: unknown): unknown => {
    if (typeof value !== "number" && typeof value !== "bigint") return value;
    return Object.is(value, -0) ? "-0" : String(value);
  };
  return JSON.stringify([node, leaves, views], replacer);
}

export function viewsOf({ leaves, views }: Expression, arrays: readonly ArrayExpr[], ndim: number): readonly View[] {
  return views ?? leaves.map((leaf) => broadcastView((typeof leaf === "number" ? arrays[leaf] : leaf).shape, ndim));
}

/**
 * The tasks that evaluate an expression on each block of `chunks`, and the expression as they take it. Seen through its view,
 * each input must have a block that covers the task's.
 */
export function placeTasks(
  given: Expression,
  chunks: Chunks,
  arrays: readonly ArrayExpr[],
  inputs: readonly Layer[],
): Pick<TaskLayerSpec<unknown, Placement>, "size" | "inputs" | "reads" | "arg"> & { expression: Required<Expression> } {
  const expression = { ...given, views: viewsOf(given, arrays, chunks.length) };
  const grids = arrays.map((array) => array.chunks);
  const views = arrays.map((_, input) => expression.views[expression.leaves.indexOf(input)]);
  const isAligned = grids.every(
    (grid, input) => areSameChunks(grid, chunks) && isIdentity(views[input], shapeOf(chunks)),
  );
  const readsFor = (block: number, { start }: Box): Read[] =>
    grids.map((grid, input) => ({
      input,
      index: isAligned ? block : blockAt(grid, sourcePosition(views[input], start)),
    }));
  return {
    expression,
    size: blockCount(chunks),
    inputs,
    reads: isAligned ? undefined : (block) => readsFor(block, boxOf(chunks, block)),
    arg(block) {
      const box = boxOf(chunks, block);
      return { box, inputs: readsFor(block, box).map(({ input, index }) => boxOf(grids[input], index)) };
    },
  };
}

/** An expression's leaves as a task sees them, given its input blocks. */
export function sourcesOf(expression: Required<Expression>, placement: Placement, blocks: readonly unknown[]): Sources {
  return expression.leaves.map((leaf, index) => {
    const values = typeof leaf === "number" ? (blocks[leaf] as TypedArray) : leaf.generator;
    return { values, ...locateLeaf(expression, index, placement) };
  });
}

/** Where the positions of a task's box lie among the flat values of a leaf. */
export function locateLeaf(
  { leaves, views }: Required<Expression>,
  index: number,
  { box, inputs }: Placement,
): Pick<Strided, "first" | "strides"> {
  const leaf = leaves[index];
  const held = typeof leaf === "number" ? inputs[leaf] : { start: leaf.shape.map(() => 0), shape: leaf.shape };
  const own = stridesOf(held.shape);
  const strides = Array.from({ length: Math.max(box.shape.length, 1) }, () => 0);
  views[index].forEach(({ step, axis }, at) => (strides[axis] += step * own[at]));
  const within = sourcePosition(views[index], box.start).map((position, at) => position - held.start[at]);
  return { first: offsetOf(within, own), strides };
}
