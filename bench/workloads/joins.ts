// The join and sort workloads, after duckdblabs/db-benchmark. `joins.py` writes their tables and runs them on the peers.
import { join } from "node:path";
import { compute, type DataFrame, dd } from "dask-ts";

/** Loads the tables in a folder, and returns what is timed. */
type JoinWorkload = (folder: string) => Promise<() => Promise<DataFrame>>;

const tables = new Map<string, DataFrame>();

async function load(folder: string, name: string): Promise<DataFrame> {
  if (!tables.has(name)) tables.set(name, await (await dd.readParquet(join(folder, `${name}.parquet`))).persist());
  return tables.get(name) as DataFrame;
}

function merging(name: string, on: string, how: "inner" | "left"): JoinWorkload {
  return async (folder) => {
    const [left, right] = [await load(folder, "left"), await load(folder, name)];
    return () => left.merge(right, { on, how }).persist();
  };
}

export const JOINS: Readonly<Record<string, JoinWorkload>> = {
  j1: merging("small", "id1", "inner"),
  j2: merging("medium", "id2", "inner"),
  j3: merging("medium", "id2", "left"),
  j4: merging("medium", "id5", "inner"),
  j5: merging("large", "id3", "inner"),
  sort: async (folder) => {
    const left = await load(folder, "left");
    return () => left.sortValues("id3").persist();
  },
};

/** The number of rows, and the sum of each side's value column. */
export function joinAnswer(result: DataFrame): Promise<number[]> {
  const values = ["v1", "v2"].filter((name) => result.columns.includes(name));
  return compute([result.len(), ...values.map((name) => result.col(name).sum())]) as Promise<number[]>;
}
