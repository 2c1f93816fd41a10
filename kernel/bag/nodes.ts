// How each operation on a bag becomes layers.
import { isAsyncFunction } from "node:util/types";
import { type Layer, type Read, type Step, taskLayer } from "../graph/layer.ts";
import type { Operation } from "../graph/operation.ts";
import { CONCATENATE } from "../graph/task-runs.ts";
import { mergeInTree } from "../graph/tree.ts";
import { ResultCache } from "../plan/cache.ts";
import type { Expr } from "../plan/expr.ts";
import { leading } from "../plan/leading.ts";
import { shuffle } from "../plan/shuffle.ts";
import { bagCache, BagExpr, calling } from "./bag-expr.ts";
import { FOLD, type FoldName, type FoldParams, type Initial } from "./folds.ts";
import { LIST_LENGTH } from "./items.ts";
import { FROM_PACKED, FROM_VALUE, RANGE, SCATTER, TO_LIST, TO_RESULT } from "./operations.ts";
import { type PackedItems, packItems } from "./packing.ts";
import { ASYNC_STEP, MAP_PARTITION, STEP, type StepName, TAKE } from "./steps.ts";

/** How many partial results one task merges. */
const FAN_IN = 8;

function rangeOf(length: number, npartitions: number, at: number): [start: number, end: number] {
  return [Math.floor((length * at) / npartitions), Math.floor((length * (at + 1)) / npartitions)];
}

/** The items are packed at once, so later changes to them do not reach the bag. */
export function fromSequence(items: readonly unknown[], npartitions: number): BagExpr {
  const partitions = Array.from({ length: npartitions }, (_, at) => {
    const lists: PackedItems[] = [];
    const [first, end] = rangeOf(items.length, npartitions, at);
    for (let start = first; start < end; start += LIST_LENGTH)
      lists.push(packItems(items.slice(start, Math.min(start + LIST_LENGTH, end))));
    return lists;
  });
  return source("from-sequence", npartitions, FROM_PACKED, (at) => partitions[at]);
}

export function range(count: number, npartitions: number): BagExpr {
  return source("range", npartitions, RANGE, (at) => rangeOf(count, npartitions, at));
}

export function source<Arg>(
  name: string,
  size: number,
  operation: Operation<undefined, Arg>,
  arg: (at: number) => Arg,
): BagExpr {
  return new BagExpr(name, [], size, () => taskLayer({ name, size, operation, params: undefined, arg }));
}

/** A task for each of these blocks of the inputs. */
function eachBlock(
  name: string,
  exprs: readonly Expr[],
  blocks: readonly Read[],
  operation: Operation<undefined, undefined>,
  cache?: ResultCache,
): BagExpr {
  const tasks = { name, size: blocks.length, reads: (at: number) => [blocks[at]], operation, params: undefined };
  return new BagExpr(name, exprs, tasks.size, (inputs) => taskLayer({ ...tasks, inputs }), cache);
}

/**
 * Each value is a list, which becomes a partition.
 * @param functions Those of the calls that make the values.
 */
export function fromValues(values: readonly Expr[], functions: readonly unknown[]): BagExpr {
  const blocks = values.map((_, input) => ({ input, index: 0 }));
  return eachBlock("from-delayed", values, blocks, FROM_VALUE, bagCache(functions));
}

export function concat(bags: readonly BagExpr[]): BagExpr {
  const blocks = bags.flatMap((bag, input) =>
    Array.from({ length: bag.npartitions }, (_, index) => ({ input, index })),
  );
  return eachBlock("concat", bags, blocks, CONCATENATE);
}

/** A task for each partition. */
function eachPartition<Params>(
  name: string,
  bag: BagExpr,
  step: Step<Params, undefined> & { readonly user: readonly unknown[] },
): BagExpr {
  return calling(step.user, name, bag, bag.npartitions, (inputs) =>
    taskLayer({ ...step, name, size: inputs[0].size, inputs }),
  );
}

export function step(bag: BagExpr, name: StepName, ...user: unknown[]): BagExpr {
  const mayAwait = name === "map" || name === "flatMap" || name === "filter";
  if (mayAwait && isAsyncFunction(user[0]))
    return eachPartition(name, bag, { operation: ASYNC_STEP, params: name, user });
  return eachPartition(name, bag, { operation: STEP, params: name, user });
}

export function mapPartitions(bag: BagExpr, fn: unknown): BagExpr {
  return eachPartition("map-partitions", bag, { operation: MAP_PARTITION, params: undefined, user: [fn] });
}

export function take(bag: BagExpr, count: number): BagExpr {
  return new BagExpr("take", [bag], 1, ([input], stage) => leading("take", input, count, TAKE, stage));
}

/** The step that folds a partition, after any results of earlier folds. */
function folding(name: FoldName, user: readonly unknown[]): Step<FoldParams, undefined> {
  return { operation: FOLD, params: { name, takesItems: true }, user };
}

/** Folds the partitions side by side, and merges their results in a tree, in order. */
export function foldInTree(bag: BagExpr, name: FoldName, ...user: unknown[]): BagExpr {
  return calling(user, name, bag, 1, (inputs) => {
    const folded = taskLayer({ name, size: inputs[0].size, inputs, ...folding(name, user) });
    return mergeInTree(folded, FAN_IN, `${name}-merge`, { operation: FOLD, params: { name, takesItems: false }, user });
  });
}

/** Folds one partition after another, each task going on from the last one's total. */
export function foldInTurn(bag: BagExpr, name: FoldName, ...user: unknown[]): BagExpr {
  return calling(user, name, bag, 1, ([input]) => {
    let totals: Layer[] = [];
    for (let index = 0; index < input.size; index++) {
      const inputs = [...totals, input];
      const reads = inputs.map((layer, at) => ({ input: at, index: layer === input ? index : 0 }));
      totals = [taskLayer({ name, size: 1, inputs, reads: () => reads, ...folding(name, user) })];
    }
    return totals[0];
  });
}

/** Brings each key's items together, in their order, and folds them by "gather". */
export function groupBy(bag: BagExpr, key: unknown, size: number, ...user: unknown[]): BagExpr {
  const name = "groupby";
  return calling(user, name, step(bag, "keyed", key), size, ([input]) => {
    const shuffled = shuffle({ name: "shuffle", input, size, operation: SCATTER, params: size });
    return taskLayer({ name, size, inputs: [shuffled], ...folding("gather", user) });
  });
}

/** The one item of a folded bag, as a user's value. */
export function resultOf(folded: BagExpr, ifEmpty: Initial): Expr {
  return eachPartition(folded.name, folded, { operation: TO_RESULT, params: folded.name, user: ifEmpty });
}

/** One partition's items, as a user's list. */
export function partitionAsList(bag: BagExpr, index: number): Expr {
  return eachBlock("partition", [bag], [{ input: 0, index }], TO_LIST);
}
