import { type Address, checkScheduler, config, isAddress, type SchedulerName } from "../base/config.ts";
import { checkCount, DaskError, refuseOptions } from "../base/errors.ts";
import { allOf, type Eventually } from "../base/eventually.ts";
import { isPlainObject } from "../base/objects.ts";
import type { Executor } from "../executors/executor.ts";
import type { Held } from "../graph/layer.ts";
import { privateWorkspace } from "../memory/tree.ts";
import { type Computed, runComputation } from "../plan/computation.ts";
import type { Expr } from "../plan/expr.ts";
import { addLineage, lineageOf } from "../plan/lineage.ts";
import { holdWhileReachable, prepareToPersist } from "../plan/persisted.ts";
import { Collection } from "./collection.ts";
import type { Client } from "./futures/client.ts";
import { sharedCluster } from "./futures/clusters.ts";
import { openClients, runtime, stoppable } from "./runtime.ts";
import { frameRules } from "../frame/optimizer/passes.ts";

export interface ComputeOptions {
  /** The newest open client, else what `config` says. `"single-threaded"`, or `"sync"`, runs on the calling thread. */
  readonly scheduler?: SchedulerName | Address | Client;
  /** The most workers to use. By default, one for each core, or all of a client's. */
  readonly numWorkers?: number;
  /** Aborting it ends the computation, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
}

/** What `compute` makes of a value. */
export type ResultOf<T> =
  T extends Collection<infer Result>
    ? Result
    : T extends readonly unknown[] | Record<string, unknown>
      ? { -readonly [K in keyof T]: ResultOf<T[K]> }
      : T;

/** Computes the collections in a list or object together, so that they share intermediate results. */
export async function compute<const T>(values: T, options: ComputeOptions = {}): Promise<ResultOf<T>> {
  const chosen = executorFor(options);
  // Locally nothing is awaited before the work is submitted, so functions see their variables as they are at this call.
  const executor = chosen instanceof Promise ? await chosen : chosen;
  const collections = collectionsIn(values);
  const exprs = collections.map((collection) => collection.expr);
  // This refuses a result that is too large before any work is done.
  for (const collection of collections) collection.assembly(collection.expr);
  const computed = await run(exprs, executor, options);
  const held: Held[] = [];
  for (const { blocks } of computed) for (const block of blocks) held.push(block);
  try {
    const fetched = await executor.fetch(held);
    let start = 0;
    const results = computed.map(({ expr, blocks }, at) => {
      const { operation, params, user } = collections[at].assembly(expr);
      const inputs = fetched.slice(start, (start += blocks.length));
      return operation.run({ params, user, arg: undefined, inputs, workspace: privateWorkspace });
    });
    const settled = await allOf(results);
    const lineage = lineageOf(exprs);
    for (const result of settled) addLineage(result, lineage);
    return replaceCollections(values, settled) as ResultOf<T>;
  } finally {
    executor.release(held);
  }
}

/** Computes the collections in a list or object together, and returns them backed by their blocks in memory. */
export async function persist<const T>(values: T, options: ComputeOptions = {}): Promise<T> {
  const executor = await executorFor(options);
  const collections = collectionsIn(values);
  prepareToPersist(executor);
  const exprs = collections.map((collection) => collection.exprToPersist);
  const persisted = (await run(exprs, executor, options)).map(({ expr, blocks }, at) =>
    collections[at].withBlocks(holdWhileReachable(blocks, executor), expr),
  );
  const lineage = lineageOf(exprs);
  for (const { expr } of persisted) addLineage(expr, lineage);
  return replaceCollections(values, persisted) as T;
}

/** Runs an expression for its effect, as a writer is. */
export async function perform(expr: Expr, options: ComputeOptions): Promise<void> {
  const executor = await executorFor(options);
  const [{ blocks }] = await run([expr], executor, options);
  executor.release(blocks);
}

function executorFor(options: ComputeOptions): Eventually<Executor> {
  const { scheduler = defaultScheduler(), numWorkers } = options;
  const count = numWorkers === undefined ? undefined : checkCount("numWorkers", numWorkers, 1);
  const isClient = typeof scheduler === "object" && "executor" in scheduler;
  if (isClient ? scheduler.clusterStatus : isAddress(scheduler))
    refuseOptions("compute", options, ["numWorkers"], "the workers of this machine, not a cluster's");
  if (isClient) return scheduler.executor.limitedTo(count ?? Infinity);
  if (isAddress(scheduler)) return sharedCluster(scheduler, options.signal).then((cluster) => cluster.executor());
  return runtime.executor(checkScheduler(scheduler) as SchedulerName, count ?? config.get("num-workers"));
}

/**
 * Asking for this thread, as the debugger does, overrides even a client.
 * @internal
 */
export function defaultScheduler(): SchedulerName | Address | Client {
  const name = config.get("scheduler");
  return name === "sync" || name === "single-threaded" ? name : (openClients.at(-1) ?? name);
}

function run(exprs: readonly Expr[], executor: Executor, options: ComputeOptions): Promise<Computed[]> {
  return stoppable(options.signal, async (signal) => runComputation(exprs, executor, signal, frameRules));
}

/** @internal */
export function collectionsIn(values: unknown): Collection[] {
  const found: Collection[] = [];
  mapCollections(values, (collection) => found.push(collection));
  return found;
}

/**
 * In place of a replacement, it drops that item from its list or object.
 * @internal
 */
export const LEFT_OUT = Symbol("left out");

/** @internal */
export function replaceCollections(values: unknown, replacements: readonly unknown[]): unknown {
  let next = 0;
  const replaced = mapCollections(values, () => replacements[next++]);
  return replaced === LEFT_OUT ? undefined : replaced;
}

const DEEPEST_NESTING = 100;

/** Copies nested arrays and plain objects, with each collection in them mapped. */
function mapCollections(value: unknown, map: (collection: Collection) => unknown, depth = 0): unknown {
  if (value instanceof Collection) return map(value as Collection);
  if (value instanceof Promise) throw new DaskError("Expected a lazy collection, not a promise. Is an await missing?");
  if (depth > DEEPEST_NESTING) throw new DaskError(`The collections are nested more than ${DEEPEST_NESTING} deep.`);
  const mapItem = (item: unknown): unknown => mapCollections(item, map, depth + 1);
  if (Array.isArray(value)) return value.map(mapItem).filter((item) => item !== LEFT_OUT);
  if (!isPlainObject(value)) return value;
  const entries = Object.entries(value).map(([key, item]) => [key, mapItem(item)] as const);
  return Object.fromEntries(entries.filter(([, item]) => item !== LEFT_OUT));
}
