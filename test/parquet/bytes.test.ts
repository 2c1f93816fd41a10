import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { col, dd } from "dask-ts";
import { bytesRead } from "../support/storage.ts";
import { count, newFolder } from "./files.ts";

test("a query reads the share of a file that it uses", async () => {
  const path = join(newFolder(), "wide.parquet");
  const rising = Float64Array.from(count(10_000));
  const columns = count(100).map((at) => [`c${at}`, rising.map((row) => row + at / 101)]);
  await dd.fromColumns(Object.fromEntries(columns), { npartitions: 4 }).toParquet(path, { compression: "none" });
  const shareOf = async (query) =>
    (await bytesRead(async () => query(await dd.readParquet(path)))) / statSync(path).size;

  const tenColumns = count(10).map((at) => `c${10 * at}`);
  const tenth = await shareOf((frame) => frame.select(tenColumns).compute());
  assert.ok(tenth > 0.095 && tenth < 0.11, String(tenth));
  const quarter = await shareOf((frame) => frame.filter(col("c0").lt(2000)).compute());
  assert.ok(quarter > 0.24 && quarter < 0.26, String(quarter));
  assert.ok((await shareOf((frame) => frame.len().compute())) < 0.01);
});
