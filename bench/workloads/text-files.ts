// CSV of other shapes, JSON, and the writers of both. `text_files.py` makes the files and runs these on the peers.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { compute, type DataFrame, dd } from "dask-ts";
import type { Result, Workload } from "./groups.ts";

const open = (path: string, columns?: string[]): Promise<DataFrame> =>
  (path.endsWith(".jsonl") ? dd.readJson : dd.readCsv)(path, { columns });

/** The number of rows, and the sum of the value column that every table has. */
function answerOf(table: DataFrame): Promise<number[]> {
  return compute([table.len(), table.col("v3").sum()]) as Promise<number[]>;
}

/** Reads all the columns, or some, into memory. */
function reading(name: string, columns?: string[]): Workload {
  return ({ textFiles }) =>
    Promise.resolve(async (): Promise<Result> => {
      const table = await (await open(join(textFiles, name), columns)).persist();
      return { answer: () => answerOf(table) };
    });
}

/** Writes a table that is in memory as one file. */
function writing(name: string, extension: "csv" | "jsonl"): Workload {
  return async ({ textFiles }) => {
    const table = await (await dd.readParquet(join(textFiles, `${name}.parquet`))).persist();
    const path = join(textFiles, `written.${extension}`);
    return async () => {
      rmSync(path, { force: true });
      await (extension === "csv" ? table.toCsv(path) : table.toJson(path));
      return { answer: async () => answerOf(await open(path)) };
    };
  };
}

export const TEXT_FILES: Readonly<Record<string, Record<string, Workload>>> = {
  "csv-shapes": {
    "all columns": reading("table.csv"),
    "wide, all": reading("wide.csv"),
    "wide, three": reading("wide.csv", ["c7", "c250", "v3"]),
    "quoted text": reading("quoted.csv"),
    "1,000 files": reading("small/*.csv"),
    dates: reading("dates.csv"),
  },
  json: {
    "all fields": reading("table.jsonl"),
    "two fields": reading("table.jsonl", ["id1", "v3"]),
    nested: reading("nested.jsonl"),
  },
  writers: {
    "csv table": writing("table", "csv"),
    "csv floats": writing("floats", "csv"),
    "csv text": writing("quoted", "csv"),
    "csv dates": writing("dates", "csv"),
    "json table": writing("table", "jsonl"),
  },
};
