// Plain graphs.
import { GraphReader, type PlainGraph } from "../delayed/plain-graph.ts";
import type { Collection } from "./collection.ts";
import { collectionsIn, compute, type ComputeOptions } from "./compute.ts";
import { Delayed } from "./delayed.ts";
import { visualize as visualizeCollections, type VisualizeOptions } from "./visualize.ts";

export type Keys = string | readonly Keys[];

function readerOf(graph: PlainGraph): GraphReader<Delayed> {
  return new GraphReader(graph, (name, fn, args) => Delayed.of({ name, fn, pure: false }, args) as Delayed);
}

/** Computes a key, or nested lists of keys, of a graph such as `{ a: 1, b: 2, total: [add, "a", "b"] }`. */
export async function get<Result = unknown>(graph: PlainGraph, keys: Keys, options?: ComputeOptions): Promise<Result> {
  const reader = readerOf(graph);
  const lazy = (wanted: Keys): unknown => (Array.isArray(wanted) ? wanted.map(lazy) : reader.lazy(wanted as string));
  return (await compute(lazy(keys), options)) as Result;
}

/** Draws the task graph of some collections together, or a plain graph. */
export async function visualize(
  what: Collection | readonly Collection[] | PlainGraph,
  options?: VisualizeOptions,
): Promise<void> {
  const collections = collectionsIn(what);
  if (collections.length > 0) return await visualizeCollections(collections, options);
  const reader = readerOf(what as PlainGraph);
  await visualizeCollections(
    reader.ends.map((key) => reader.lazy(key)),
    options,
  );
}
