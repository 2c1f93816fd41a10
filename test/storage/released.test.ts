// What dask-ts 0.3.0 wrote, which every later version must read whole. The files must never be written again.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { da, db, dd } from "dask-ts";
import { makeFolder } from "../support/folder.ts";

const { path } = makeFolder("released-");
cpSync(join(import.meta.dirname, "fixtures", "0.3.0"), path, { recursive: true });

const at = (name: string) => join(path, name);
const records = async (reading) => (await (await reading).compute()).toRecords();
const rowsOf = async (columns) => records(dd.fromColumns(columns));

const PLAIN = {
  id: [1, 2n ** 60n, null, 4],
  x: [0.1, null, null, -2.5],
  ok: [true, false, null, true],
  name: ["NA", "", null, "=1+1"],
  code: ["DE", "ZA", null, "None"],
  none: [null, null, null, null],
  at: [new Date("2024-01-31T12:00:00.001Z"), null, null, new Date(0)],
};
const SALES = { year: [2023, 2024, 2024], n: [1, 2, 3] };

test("Parquet and Arrow files", async () => {
  const tags = [["DE"], ["Z", ""], null, ["None"]];
  const expected = await rowsOf({ ...PLAIN, price: PLAIN.x, kind: PLAIN.code, tags });
  for (const df of [await dd.readParquet(at("rich.parquet")), await dd.readArrow(at("rich.arrow"))]) {
    assert.deepEqual(await records(df), expected);
    assert.deepEqual([df.dtypes.price, df.dtypes.kind], ["decimal", "category"]);
  }
});

test("CSV and JSON files, with rows that have no value", async () => {
  for (const df of [await dd.readCsv(at("plain.csv")), await dd.readJson(at("plain.jsonl"))])
    assert.equal(JSON.stringify(await records(df), withBigints), JSON.stringify(await rowsOf(PLAIN), withBigints));
  const name = ["Ann", null, "NULL"];
  assert.deepEqual(await records(dd.readCsv(at("names.csv"))), await rowsOf({ name }));
  assert.deepEqual(await records(dd.readCsv(at("text.csv"))), await rowsOf({ code: ["DE", null, "ZA"], name }));
});

function withBigints(_: string, value: unknown) {
  return typeof value === "bigint" ? `${value}n` : value;
}

test("folders and patterns, which can also be appended to", async () => {
  const indexed = await dd.readParquet(at("indexed"));
  assert.deepEqual(indexed.divisions, [1, 3, 3]);
  for (const df of [indexed, dd.readParquet(at("hive")), dd.readCsv(at("sales-*.csv.gz"))])
    assert.deepEqual(await records(df), await rowsOf(SALES));
  assert.deepEqual(await (await db.readText(at("lines"))).compute(), ["a", "b"]);

  const more = dd.fromColumns({ year: [2025], n: [4] });
  await more.toParquet(at("hive"), { partitionOn: "year", append: true });
  await more.toCsv(at("sales-*.csv.gz"), { append: true });
  for (const df of [await dd.readParquet(at("hive")), await dd.readCsv(at("sales-*.csv.gz"))])
    assert.equal(await df.col("n").sum().compute(), 10);
});

test("arrays", async () => {
  const zarr = await da.fromZarr(at("x.zarr"));
  assert.deepEqual(zarr.attrs, { units: "K" });
  for (const x of [zarr, await da.fromZarr(at("x2.zarr")), await da.fromNpy(at("x.npy"))]) {
    assert.deepEqual((await x.compute()).toList(), [
      [0, 1, 2],
      [3, 4, 5],
    ]);
  }
});
