// The ten group-by queries of duckdblabs/db-benchmark, as dask-ts runs them. `queries.py` has the same ones.
import { col, type DataFrame, type GroupBy } from "dask-ts";

export interface Query {
  /** The result's columns of numbers, by which the engines' answers are compared. */
  readonly columns: readonly string[];
  readonly build: (table: DataFrame) => DataFrame;
}

function query(keys: string[], columns: string[], reduce: (groups: GroupBy) => DataFrame): Query {
  return { columns, build: (table) => reduce(table.groupby(keys, { sort: false })) };
}

function aggregating(keys: string[], aggregations: Parameters<GroupBy["agg"]>[0]): Query {
  return query(keys, Object.keys(aggregations), (groups) => groups.agg(aggregations));
}

export const QUERIES: Readonly<Record<string, Query>> = {
  q1: aggregating(["id1"], { v1: "sum" }),
  q2: aggregating(["id1", "id2"], { v1: "sum" }),
  q3: aggregating(["id3"], { v1: "sum", v3: "mean" }),
  q4: aggregating(["id4"], { v1: "mean", v2: "mean", v3: "mean" }),
  q5: aggregating(["id6"], { v1: "sum", v2: "sum", v3: "sum" }),
  q6: aggregating(["id4", "id5"], { median: col("v3").median(), std: col("v3").std() }),
  q7: aggregating(["id3"], { range: col("v1").max().sub(col("v2").min()) }),
  q8: query(["id6"], ["v3"], (groups) => groups.col("v3").nlargest(2).toFrame()),
  q9: aggregating(["id2", "id4"], { r2: col("v1").corr(col("v2")).pow(2) }),
  q10: aggregating(["id1", "id2", "id3", "id4", "id5", "id6"], { v3: "sum", v1: "count" }),
};
