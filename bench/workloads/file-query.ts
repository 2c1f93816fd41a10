// A whole job, from a folder of Parquet tables to its result.
import { join } from "node:path";
import { type DataFrame, dd, Frame } from "dask-ts";

export type FileQuery = (folder: string) => Promise<unknown>;

/** @param tables Their names, with spaces between. They are opened afresh for every run. */
export function query(tables: string, build: (...tables: DataFrame[]) => Promise<unknown>): FileQuery {
  return async (folder) =>
    build(...(await Promise.all(tables.split(" ").map((name) => dd.readParquet(join(folder, `${name}.parquet`))))));
}

/** The number of rows, and then the sum of each column of numbers. */
export function answerOf(result: unknown): number[] {
  if (!(result instanceof Frame)) return [1, Number(result)];
  const numeric = result.columns.filter((name) => /int|float|decimal/.test(String(result.dtypes[name])));
  return [result.numRows, ...numeric.map((name) => result.col(name).astype("float64").sum() as number)];
}
