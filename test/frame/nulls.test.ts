// A column with no value must behave as a column of any type does when all its values are missing.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { col, dd, when } from "dask-ts";
import { makeFolder } from "../support/folder.ts";

const folder = makeFolder();
const sync = { scheduler: "sync" };

const VALUES = {
  number: [2.5, -1, 4],
  integer: [7n, 2n ** 60n, 3n],
  text: ["late", "on time", "2020-01-02"],
  flag: [true, false, true],
  time: [new Date(0), new Date(86_400_000), new Date(1e11)],
  list: [["a"], [], ["b", "c"]],
  struct: [{ a: 1 }, { a: 2 }, { a: 3 }],
};
const FLAT = ["number", "integer", "text", "flag", "time"];
const ALL = Object.keys(VALUES);

const [x, y] = [col("x"), col("y")];
const of = (formula) => (df, value) => df.assign({ z: typeof formula === "function" ? formula(value) : formula });
const other = (df) => df.select(["y", "id"]).rename({ y: "x", id: "w" });

/** The types that each use is for, and the use. In a frame, `x` has no value and `y` has some of that type. */
const USES = {
  comparisons: [FLAT, (df, v) => df.assign({ a: x.eq(v), b: x.ne(v), c: y.lt(x), d: x.ge(x), e: x.between(v, v) })],
  isin: [FLAT, (df, v) => df.assign({ a: x.isin([v]), b: x.isin([null, v]), c: x.isin([]), d: x.isna() })],
  fillna: [FLAT, (df, v) => df.assign({ a: x.fillna(v), b: y.fillna(x), c: x.fillna(x).fillna(v) })],
  "fillna by a column": [ALL, of(x.fillna(y))],
  "fillna of a frame": [FLAT, (df, v) => df.select("x").fillna(v)],
  when: [ALL, (df) => df.assign({ a: when(col("id").gt(0), x).otherwise(y) })],
  logic: [["flag"], (df) => df.assign({ a: x.and(y), b: y.or(x), c: x.not(), d: when(x, 1).otherwise(2) })],
  "a filter": [["flag"], (df) => df.filter(x)],
  arithmetic: [["number", "integer"], (df) => df.assign({ a: x.add(y), b: y.div(x), c: x.abs().round(1).fillna(0) })],
  clip: [["number", "time"], (df) => df.assign({ a: x.clip(y, y), b: y.clip(x, x) })],
  text: [["text"], (df) => df.assign({ a: x.str.upper().add(y), b: x.str.len(), c: x.str.split(" ").list.get(0) })],
  "text in a filter": [["text"], (df) => df.filter(x.str.contains("a").or(y.eq("late")))],
  times: [
    ["time"],
    (df) => df.assign({ a: x.dt.year(), b: y.sub(x).dt.days(), c: x.add("1d").dt.floor("1h").fillna(y) }),
  ],
  toDatetime: [["text"], of(dd.toDatetime(x).dt.month())],
  lists: [["list"], (df) => df.assign({ a: x.list.len(), b: x.list.get(0).eq("a"), c: x.list.contains("a") })],
  explode: [["list"], (df) => df.explode("x")],
  structs: [["struct"], of(x.struct.field("a").add(1))],
  astype: [["text"], (df) => df.assign(Object.fromEntries(TARGETS.map((type) => [type, x.astype(type)])))],
  "sums and spreads": [["number"], (df) => df.groupby("id").agg(reductions("sum prod var std any all"))],
  reductions: [FLAT, (df) => df.groupby("id").agg(reductions("count min max first last nunique"))],
  averages: [["number", "time"], (df) => df.groupby("id").agg(reductions("mean median quantile"))],
  "a reduction of all rows": [["number"], (df) => df.assign({ a: df.col("x").sum(), b: y.sub(df.col("x").mean()) })],
  "an extreme as a value": [FLAT, (df) => df.assign({ a: y.eq(df.col("x").max()) })],
  describe: [["number"], (df) => df.describe().resetIndex()],
  "group keys": [FLAT, (df) => df.groupby(["x", "id"], { dropna: false }).size().resetIndex()],
  "group keys that are dropped": [FLAT, (df) => df.groupby("x").size().resetIndex()],
  valueCounts: [FLAT, (df) => df.col("x").valueCounts({ dropna: false }).resetIndex()],
  sorts: [FLAT, (df) => df.sortValues(["x", "id"], { ascending: false })],
  nlargest: [["number"], (df) => df.nlargest(2, "x")],
  setIndex: [FLAT, (df) => df.setIndex("x").resetIndex()],
  loc: [["number", "text", "time"], (df, v) => df.setIndex("x").loc(v).resetIndex()],
  dropDuplicates: [FLAT, (df) => df.dropDuplicates({ subset: ["x"] })],
  dropna: [ALL, (df) => df.dropna()],
  ...Object.fromEntries(
    ["inner", "left", "right", "outer", "anti"].flatMap((how) => [
      [`${how} join`, [FLAT, (df) => df.merge(other(df), { on: "x", how })]],
      [`${how} join from the right`, [FLAT, (df) => other(df).merge(df, { on: "x", how })]],
    ]),
  ),
  "join of indexes": [FLAT, (df) => df.setIndex("x").join(other(df).setIndex("x"), { how: "outer" }).resetIndex()],
  mergeAsof: [["number", "time"], (df) => dd.mergeAsof(other(df), df, { on: "x" })],
  concat: [ALL, (df) => dd.concat([df, other(df), df])],
  melt: [ALL, (df) => df.melt({ idVars: ["id"] })],
  shifts: [ALL, (df) => df.assign({ a: x.shift(1).fillna(y), b: x.ffill().fillna(y), c: x.bfill() })],
  windows: [["number"], (df) => df.assign({ a: x.cumsum(), b: x.cummax(), c: x.diff(), d: x.rolling(2).mean() })],
  "windows in groups": [FLAT, (df) => df.assign({ a: df.groupby("x").col("id").cumsum() })],
  "ranks in groups": [FLAT, (df) => df.assign({ a: df.groupby("id").col("x").rank() })],
  pivots: [FLAT, (df) => df.pivotTable({ index: "id", columns: "y", values: "x", aggfunc: "count" }).resetIndex()],
  resample: [["time"], (df) => df.resample("2d", { on: "x" }).col("id").sum().resetIndex()],
  "row functions": [ALL, (df) => df.assign({ a: (row) => row.x === null, b: (row) => row.x })],
};

const TARGETS = ["int64", "float32", "bool", "string", "category", "date", "timestamp", "duration", "decimal[9, 2]"];

function reductions(names) {
  return Object.fromEntries(names.split(" ").map((name) => [name, x[name]()]));
}

for (const [name, [kinds, use]] of Object.entries(USES)) {
  test(`a column with no value fits: ${name}`, async () => {
    for (const [at, kind] of kinds.entries()) {
      const values = VALUES[kind];
      const columns = { id: [-1, 0, 1, 1], y: [values[0], ...values] };
      const frameWith = (first) =>
        dd.fromColumns({ ...columns, x: [first, null, null, null] }, { npartitions: 1 + at }).filter(col("id").ge(0));
      const [typed, untyped] = [frameWith(values[0]), frameWith(null)];
      assert.equal(untyped.dtypes.x, "null");
      const expected = (await use(typed, values[0]).compute(sync)).toRecords();
      assert.deepEqual((await use(untyped, values[0]).compute(sync)).toRecords(), expected, kind);
    }
  });
}

test("a column with no value still computes as floats do", async () => {
  const df = dd.fromColumns({ x: [null, null] });
  assert.deepEqual(await Promise.all([df.col("x").sum().compute(), df.col("x").mean().compute()]), [0, null]);
  assert.equal(df.fillna(0).dtypes.x, "float64");
  assert.deepEqual((await df.col("x").toDaskArray().compute()).toList(), [NaN, NaN]);
});

test("every source gives the null type", async () => {
  folder.write("empty.csv", "id,x\n1,\n");
  folder.write("header.csv", "id,x\n");
  folder.write("empty.jsonl", '{"id":1,"x":null}\n');
  const plain = dd.fromRecords([{ id: 1 }]);
  const frames = [
    await dd.readCsv(join(folder.path, "empty.csv")),
    await dd.readCsv(join(folder.path, "header.csv")),
    await dd.readJson(join(folder.path, "empty.jsonl")),
    dd.fromRecords([{ x: null }, { x: undefined }]),
    plain.assign({ x: null }),
    plain.assign({ x: () => null }),
    plain.mapPartitions(() => [{ x: null }]),
    dd.fromRecords([{ x: [] }]).explode("x"),
    dd.fromRecords([{ s: { x: null } }]).unnest("s"),
  ];
  for (const frame of frames) {
    const both = await dd.concat([frame.select("x"), dd.fromColumns({ x: ["late"] })]).compute(sync);
    assert.deepEqual([(await frame.compute(sync)).dtypes.x, both.toColumns().x.at(-1)], ["null", "late"]);
  }
});

test("empty lists and fields are concatenated with full ones", async () => {
  const rows = [
    { l: [], s: { a: null, b: [null] } },
    { l: ["x"], s: { a: new Date(5), b: [1] } },
  ];
  const both = dd.concat(rows.map((row) => dd.fromRecords([row])));
  assert.deepEqual((await both.compute(sync)).toRecords(), rows);
});

test("a value that the sample lacks gives the answer that its type would have", async () => {
  const blanks = (line) => line.repeat(600_000);
  folder.write("late.csv", `id,x\n${blanks("1,\n")}2,2020-03-04\n${blanks("1,\n")}`);
  folder.write("late.jsonl", `${blanks('{"x":null}\n')}{"x":{"a":"b"}}\n`);
  const csv = () => dd.readCsv(join(folder.path, "late.csv"));
  const json = () => dd.readJson(join(folder.path, "late.jsonl"));
  assert.deepEqual([(await csv()).dtypes.x, (await json()).dtypes.x], ["null", "null"]);
  assert.equal(await (await csv()).filter(x.gt("2020-01-01")).len().compute(), 1);
  assert.equal(await (await csv()).col("x").dt.month().sum().compute(), 3);
  assert.deepEqual(await (await csv()).col("x").max().compute(), new Date("2020-03-04"));
  for (const use of [
    (df) => df.fillna(0).tail(1),
    (df) => df.round(1).dropna().compute(),
    (df) => df.describe().resetIndex().compute(),
    (df) => df.resample("1w", { on: "x" }).sum().resetIndex().compute(),
    (df) => df.setIndex("x").loc("2020-03").compute(),
  ]) {
    const typed = await dd.readCsv(join(folder.path, "late.csv"), { dtypes: { x: "date" } });
    assert.deepEqual((await use(await csv())).toRecords(), (await use(typed)).toRecords(), String(use));
  }
  assert.equal(await (await json()).filter(x.struct.field("a").eq("b")).len().compute(), 1);
  assert.deepEqual((await (await json()).unnest("x").dropna().compute()).toRecords(), [{ a: "b" }]);
});

test("a nested field that the sample lacks is found, and one that the file lacks is an error", async () => {
  const early = '{"user":{"id":1,"tags":[{"k":1}]}}\n'.repeat(40_000);
  folder.write("nested.jsonl", `${early}{"user":{"id":2,"plan":"pro","tags":[{"at":"2020-03-04"}]}}\n`);
  const users = async () => (await dd.readJson(join(folder.path, "nested.jsonl"))).col("user");
  assert.equal(await (await users()).struct.field("plan").eq("pro").sum().compute(), 1);
  const tags = (await users()).struct.field("tags").explode();
  assert.equal(await tags.struct.field("at").dt.month().max().compute(), 3);
  await assert.rejects((await users()).struct.field("plna").count().compute(), /no field.*"plna".*"plan"/);
  const held = await (await dd.readJson(join(folder.path, "nested.jsonl"))).head(3);
  await assert.rejects(async () => held.col("user").struct.field("plna").count(), /no field.*"plna"/);
});

test("a column with no value names folders, beside one that has values", async () => {
  const days = [null, "7", null].map((x, id) => dd.fromRecords([{ id, x }]));
  const path = join(folder.path, "folders");
  for (const day of days) await day.toParquet(path, { partitionOn: ["x"], append: true });
  assert.deepEqual((await (await dd.readParquet(path)).sortValues("id").compute(sync)).toColumns().x, [
    null,
    "7",
    null,
  ]);
});

for (const [format, extension] of Object.entries({ Parquet: "parquet", Arrow: "arrow", Json: "jsonl", Csv: "csv" })) {
  test(`a ${format} file with an empty column reads beside one with values, and is appended to`, async () => {
    for (const kind of format === "Csv" ? ["number", "text"] : format === "Json" ? ["text", "list", "struct"] : ALL) {
      const days = [
        { id: 1, x: null },
        { id: 2, x: VALUES[kind][0] },
      ].map((row) => dd.fromRecords([row]));
      for (const [name, order] of Object.entries({ first: days, last: days.toReversed() })) {
        const path = join(folder.path, `${extension}-${kind}-${name}`);
        await order[0][`to${format}`](path);
        await order[1][`to${format}`](path, { append: true });
        const read = await (await dd[`read${format}`](path)).compute(sync);
        assert.deepEqual(read.toRecords(), (await dd.concat(order).compute(sync)).toRecords());
      }
    }
  });
}
