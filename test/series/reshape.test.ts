import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { col, dd } from "dask-ts";
import { check, compareValues, tables } from "../support/tables.ts";

const SYNC = { scheduler: "sync" };
const recordsOf = async (frame, options = SYNC) => (await frame.compute(options)).toRecords();

test("dropna, fillna, melt and explode agree with plain loops", () =>
  check(tables, fc.nat(7), async ({ rows, frame }, thresh) => {
    const df = frame();
    const counted = (row) => Object.values(row).filter((value) => value !== null).length;
    assert.deepEqual(
      await recordsOf(df.dropna({ thresh })),
      rows.filter((row) => counted(row) >= thresh),
    );
    const filled = rows.map((row) => ({ ...row, small: row.small ?? 9, wide: row.wide ?? 9, real: row.real ?? 9 }));
    assert.deepEqual(await recordsOf(df.fillna(9)), filled);
    assert.deepEqual(
      await recordsOf(df.melt({ idVars: "key", valueVars: ["small", "real"] })),
      ["small", "real"].flatMap((variable) => rows.map((row) => ({ key: row.key, variable, value: row[variable] }))),
    );
    const words = (row) => row.key?.split(" ").filter(Boolean) ?? [];
    assert.deepEqual(
      await recordsOf(df.assign({ key: col("key").str.split() }).explode("key")),
      rows.flatMap((row) => (words(row).length > 0 ? words(row) : [null]).map((key) => ({ ...row, key }))),
    );
  }));

test("a pivot table has a sorted row and column for each key that has a value", () =>
  check(tables, async ({ rows, frame }) => {
    const table = await frame()
      .pivotTable({ index: "key", columns: "small", values: "real", aggfunc: "max" })
      .compute(SYNC);
    const full = rows.filter((row) => ![row.key, row.small, row.real].includes(null));
    const [keys, labels] = ["key", "small"].map((name) =>
      [...new Set(full.map((row) => row[name]))].sort(compareValues),
    );
    const cell = (key, small) =>
      full
        .filter((row) => row.key === key && row.small === small)
        .map((row) => row.real)
        .sort(compareValues)
        .at(-1) ?? null;
    assert.deepEqual(table.columns, labels.map(String));
    assert.deepEqual(
      table.toRecords(),
      keys.map((key) => ({ key, ...Object.fromEntries(labels.map((small) => [small, cell(key, small)])) })),
    );
  }));

const sales = () =>
  dd.fromColumns({ shop: ["b", "a", "b", null], item: ["x", "y", "y", "y"], n: [1, 2, 6, null] }, { npartitions: 3 });

test("a pivot table can be filled and built on, lazily or at once", async () => {
  const options = { index: "shop", columns: "item", values: "n", fillValue: 0 };
  const total = { total: col("x").add(col("y")) };
  const expected = [
    { shop: "a", x: 0, y: 2, total: 2 },
    { shop: "b", x: 1, y: 6, total: 7 },
  ];
  assert.deepEqual(await recordsOf(sales().pivotTable(options).assign(total), {}), expected);
  assert.deepEqual((await sales().compute()).pivotTable(options).assign(total).toRecords(), expected);
  assert.throws(() => sales().pivotTable({ ...options, values: "m" }), /"m"/);
});

test("describe summarizes numbers, or else the other columns", async () => {
  const numbers = await sales().describe().compute();
  assert.deepEqual(numbers.index, ["count", "mean", "std", "min", "25%", "50%", "75%", "max"]);
  assert.deepEqual(numbers.toColumns().n, [3, 3, Math.sqrt(7), 1, 1.5, 2, 4, 6]);
  assert.deepEqual((await sales().col("shop").describe().compute()).toObject(), {
    count: "3",
    unique: "2",
    top: "b",
    freq: "2",
  });
});

test("columns are converted, filled and unnested by name", async () => {
  assert.deepEqual(sales().astype({ n: "float32", shop: "category" }).dtypes, {
    shop: "category",
    item: "string",
    n: "float32",
  });
  assert.deepEqual(
    (
      await recordsOf(
        sales()
          .fillna({ shop: col("item") })
          .ffill(),
      )
    ).at(-1),
    { shop: "y", item: "y", n: 6 },
  );
  assert.throws(() => sales().fillna(true), /No column/);
  assert.throws(() => sales().astype({ m: "int8" }), /"m"/);
  const nested = dd.fromRecords([
    { id: 1, at: { x: 2, y: "a" } },
    { id: 2, at: null },
  ]);
  assert.deepEqual(await recordsOf(nested.unnest("at")), [
    { id: 1, x: 2, y: "a" },
    { id: 2, x: null, y: null },
  ]);
  const made = sales()
    .select("item")
    .assign({ at: (row) => ({ upper: row.item.toUpperCase() }) });
  assert.deepEqual((await recordsOf(made.unnest("at").select("upper")))[0], { upper: "X" });
});

test("a category stays one through Arrow and Parquet", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "categories-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const df = sales().astype({ shop: "category" });
  await df.toParquet(join(folder, "sales"));
  for (const copy of [dd.fromArrow((await df.compute()).toArrow()), await dd.readParquet(join(folder, "sales"))]) {
    assert.deepEqual(copy.dtypes, { shop: "category", item: "string", n: "int64" });
    assert.deepEqual(await recordsOf(copy), await recordsOf(sales()));
  }
  assert.deepEqual((await dd.concat([df, sales()]).groupby("shop").size().compute()).toList(), [2, 4, 2]);
});
