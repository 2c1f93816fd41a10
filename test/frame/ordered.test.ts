import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import * as arrow from "apache-arrow";
import fc from "fast-check";
import { col, dd, when } from "dask-ts";
import { makeFolder } from "../support/folder.ts";
import { askPython, needsPackage } from "../support/python.ts";
import { schedulers } from "../support/tables.ts";

const folder = makeFolder("ordered-");
const ask = (...request) => askPython(join(import.meta.dirname, "ordered.py"), request);
const needsPeers = needsPackage("pandas", "pyarrow", "duckdb");

const ORDER = ["low", "medium", "high", "extreme"];
const LABELS = ["high", "low", null, null, "medium", "high"];
const p = col("p");

function ordered(labels, categories = ORDER, npartitions = 2) {
  const codes = arrow.vectorFromArray(
    labels.map((label) => (label === null ? null : categories.indexOf(label))),
    new arrow.Int8(),
  ).data[0];
  const data = arrow.makeData({
    type: new arrow.Dictionary(new arrow.Utf8(), new arrow.Int8(), null, true),
    length: labels.length,
    nullBitmap: codes.nullBitmap,
    nullCount: codes.nullCount,
    data: codes.values,
    dictionary: arrow.vectorFromArray(categories, new arrow.Utf8()),
  });
  const n = arrow.makeVector(Int32Array.from(labels.keys()));
  return dd.fromArrow(new arrow.Table({ p: arrow.makeVector(data), n }), { npartitions });
}

const records = async (df, options?) => (await df.compute(options)).toRecords();
const labelsIn = async (df) => (await df.col("p").compute()).toList();
const sorted = (df) => labelsIn(df.sortValues("p"));

/** Each takes a function that gives a label as the column `p` holds it, and gives categories in `p` and `q`. */
const USES = {
  comparisons: (df, of) =>
    df.assign({
      a: p.lt(of("high")),
      b: p.between(of("medium"), of("high")),
      c: p.ge(p.shift(1)),
      d: p.ne(of("low")),
      e: p.isin([of("low"), null]),
      f: p.lt(df.col("p").max()),
    }),
  sort: (df) => df.sortValues(["p", "n"], { ascending: false }),
  nlargest: (df) => df.nlargest(3, "p"),
  groups: (df) =>
    df
      .groupby("p")
      .agg({ m: col("n").sum() })
      .resetIndex(),
  extremes: (df) =>
    df
      .assign({ k: col("n").mod(3) })
      .groupby("k")
      .agg({ p: p.min(), q: p.max(), u: p.nunique() }),
  windows: (df) => df.assign({ q: p.cummax(), r: df.groupby("n").col("p").rank(), p: p.ffill() }),
  picks: (df, of) =>
    df.assign({ q: when(p.isna(), of("extreme")).otherwise(p.clip(of("medium"), null)) }).sortValues("q"),
  fillna: (df, of) => df.assign({ p: p.fillna(of("medium")) }).sortValues("p"),
  index: (df, of) =>
    df
      .setIndex("p")
      .loc({ from: of("medium"), to: of("extreme") })
      .resetIndex(),
  join: (df) => df.merge(df.dropDuplicates({ subset: ["p"] }), { on: "p", how: "outer" }).sortValues("n_x"),
  concat: (df) => dd.concat([df, df.select("n"), df]).sortValues("p"),
};

test("an ordered category computes as its ranks do", () => {
  const labels = fc.array(fc.constantFrom(...ORDER, null), { maxLength: 30 }).map((some) => ["high", ...some]);
  const property = fc.asyncProperty(
    labels,
    fc.integer({ min: 1, max: 6 }),
    schedulers,
    async (some, parts, options) => {
      const rank = (label) => (label === null ? null : ORDER.indexOf(label));
      const ranks = dd.fromColumns({ p: some.map(rank), n: Int32Array.from(some.keys()) }, { npartitions: parts });
      const relabel = ([name, value]) => [name, "pq".includes(name) ? (ORDER[value] ?? null) : value];
      for (const [name, use] of Object.entries(USES)) {
        const expected = (await records(use(ranks, rank), options)).map((row) =>
          Object.fromEntries(Object.entries(row).map(relabel)),
        );
        assert.deepEqual(await records(use(ordered(some, ORDER, parts), String), options), expected, name);
      }
    },
  );
  return fc.assert(property, { seed: 7, numRuns: 8 });
});

test("in all else, an ordered category is text", async () => {
  const [df, text] = [ordered(LABELS), dd.fromColumns({ p: LABELS, n: Int32Array.from(LABELS.keys()) })];
  assert.equal(df.dtypes.p, "category");
  const names = dd.fromColumns({ p: ["low", "other"], w: [1, 2] });
  for (const use of [
    (df) => df.assign({ a: p.str.upper(), b: p.eq("other"), c: p.add("!"), d: p.fillna("none"), e: (row) => row.p }),
    (df) => df.assign({ p: p.astype("string") }).sortValues("p"),
    (df) => df.merge(names, { on: "p", how: "left" }),
    (df) => names.merge(df, { on: "p", how: "outer" }).sortValues("n"),
    (df) => df.setIndex("p").join(names.setIndex("p"), { how: "inner" }).resetIndex(),
    (df) => df.select("p").describe(),
    (df) => dd.concat([df, names]),
  ]) {
    assert.deepEqual(await records(use(df)), await records(use(text)), String(use));
  }
  for (const format of ["Csv", "Json"]) {
    const path = join(folder.path, `text.${format.toLowerCase()}`);
    await df[`to${format}`](path);
    assert.deepEqual(await labelsIn(await dd[`read${format}`](path)), LABELS);
  }
});

test("orders are merged where only one fits, and otherwise nothing is ordered", async () => {
  const some = ordered(["extreme", "low"], ["low", "high", "extreme"]);
  const merged = dd.concat([some, ordered(["medium", "high"], ["low", "medium", "high"])]);
  assert.deepEqual(await sorted(merged), ORDER);
  assert.throws(() => some.filter(p.gt("other")), /No order of categories has both category\[.*\] and 'other'/);
  assert.throws(() => some.filter(p.gt(p.str.lower())), /No order of categories/);
  await some.toParquet(join(folder.path, "folders"), { partitionOn: ["p"] });
  for (const [df, cause] of [
    [dd.concat([some, ordered(["low"], ["high", "low"])]), /do not agree/],
    [dd.concat([some, ordered(["medium"], ["low", "medium", "extreme"])]), /do not agree/],
    [dd.concat([some, dd.fromColumns({ p: ["low"] })]), /text that has none/],
    [some.assign({ p: p.fillna("other") }), /not among its categories/],
    [await dd.readParquet(join(folder.path, "folders")), /folders/],
  ]) {
    assert.throws(() => df.filter(p.lt("high")), cause);
    assert.throws(() => df.groupby("n").col("p").rank(), cause);
    assert.throws(() => df.sortValues("p"), cause);
    assert.throws(() => df.groupby("p").size(), cause);
    assert.throws(() => df.col("p").max(), cause);
    assert.equal(await df.filter(p.eq("extreme")).len().compute(), 1);
    assert.equal(
      (await records(df.groupby("p", { sort: false }).size().resetIndex())).find((row) => row.p === "extreme").size,
      1,
    );
    assert.equal((await labelsIn(df.dropDuplicates({ subset: ["p"] }))).includes("extreme"), true);
    assert.equal((await sorted(df.astype({ p: "string" })))[0], "extreme");
  }
});

test("files and tables keep the order", async () => {
  const expected = ["low", "medium", "high", "high", null, null];
  assert.deepEqual(await sorted(dd.fromArrow((await ordered(LABELS).compute()).toArrow())), expected);
  for (const [name, format] of [
    ["one.parquet", "Parquet"],
    ["parts", "Parquet"],
    ["one.arrow", "Arrow"],
    ["one.arrows", "Arrow"],
    ["pieces", "Arrow"],
  ]) {
    const path = join(folder.path, name);
    await ordered(LABELS, ORDER, 3).filter(col("n").ge(0))[`to${format}`](path);
    assert.deepEqual(await sorted(await dd[`read${format}`](path)), expected, name);
    await ordered(LABELS).filter(p.eq("extreme"))[`to${format}`](path, { overwrite: true });
    assert.deepEqual(await sorted(await dd[`read${format}`](path)), [], name);
  }
  const indexed = join(folder.path, "indexed");
  await ordered(ORDER).setIndex("p").toParquet(indexed);
  assert.deepEqual(await labelsIn((await dd.readParquet(indexed)).loc({ from: "high" }).resetIndex()), ORDER.slice(2));
});

test("pandas' ordered categories are read with their order, and pandas reads ours", needsPeers, async () => {
  ask("write", folder.path, ORDER, LABELS);
  const read = (name) => (name.endsWith("arrow") ? dd.readArrow : dd.readParquet)(join(folder.path, name));
  for (const name of ["groups.parquet", "zstd.parquet", "batches.arrow"]) {
    const df = await read(name);
    assert.deepEqual(await labelsIn(df.filter(p.ge("medium"))), ["high", "medium", "high"], name);
    assert.deepEqual(await labelsIn(df.filter(p.lt("extreme"))), ["high", "low", "medium", "high"], name);
    assert.deepEqual(await labelsIn(df.filter(p.eq("low"))), ["low"], name);
  }
  const plain = await read("plain.parquet");
  assert.deepEqual(await labelsIn(plain), LABELS);
  assert.throws(() => plain.sortValues("p"), /its file does not list the categories/);

  const ours = dd.concat([ordered([null, "high"]), dd.fromRecords([{ x: null, l: [], s: { a: null } }])]);
  const paths = ["ours.parquet", "ours.arrow"].map((name) => join(folder.path, name));
  await ours.toParquet(paths[0]);
  await ours.toArrow(paths[1]);
  const rows = await records(ours);
  const types = ["int32", "null", "list<element: null>", "struct<a: null>"];
  for (const answer of ask("read", ...paths))
    assert.deepEqual(answer, [true, ORDER, types, rows, rows.map(Object.values)]);
});

test("a category in a struct refuses to be ordered by the alphabet", async () => {
  const [data] = (await ordered(LABELS, ORDER, 1).compute()).toArrow().getChild("p").data;
  const type = new arrow.Struct([new arrow.Field("p", data.type, true)]);
  const s = arrow.makeVector(arrow.makeData({ type, length: data.length, children: [data] }));
  const df = dd.fromArrow(new arrow.Table({ s })).assign({ p: col("s").struct.field("p") });
  assert.deepEqual(await labelsIn(df), LABELS);
  await assert.rejects(async () => sorted(df), /lies in a list or struct/);
  await df.select(["s"]).toParquet(join(folder.path, "nested"));
});
