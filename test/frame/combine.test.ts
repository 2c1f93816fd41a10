import assert from "node:assert/strict";
import { test } from "node:test";
import { col, compute, da, dd, delayed, Frame } from "dask-ts";
import { check, schedulers, tables } from "../support/tables.ts";

const columns = async (df) => (await df.compute()).toColumns();
const sample = () => dd.fromColumns({ a: [1, 2, 3], b: [10, 20, 30] }, { npartitions: 2 });
const keyed = (k, v, npartitions = 2) => dd.fromColumns({ k, v }, { npartitions }).setIndex("k");

test("concat puts frames end to end", () =>
  check(tables, tables, schedulers, async (first, second, options) => {
    const both = dd.concat([dd.concat([dd.fromRecords([]), first.frame()]), second.frame()]);
    assert.equal(both.npartitions, first.frame().npartitions + second.frame().npartitions);
    assert.deepEqual((await both.compute(options)).toRecords(), [...first.rows, ...second.rows]);
  }));

test("concat widens types, fills absent columns and chains divisions", async () => {
  const both = dd.concat([dd.fromColumns({ a: Int8Array.of(1), s: ["x"] }), dd.fromColumns({ l: [[1]], a: [0.5] })]);
  assert.deepEqual(await columns(both), { a: [1, 0.5], s: ["x", null], l: [null, [1]] });
  assert.deepEqual(await columns(both.filter(col("s").isna()).select("a")), { a: [0.5] });
  const texts = dd.fromColumns({ s: ["x"] });
  const mixed = await dd.concat([texts.astype({ s: "category" }), texts]).compute();
  assert.deepEqual([mixed.dtypes, mixed.toColumns()], [{ s: "string" }, { s: ["x", "x"] }]);
  const day = dd.fromColumns({ t: ["2020-01-02"] }).assign({ t: col("t").astype("date") });
  const times = dd.concat([day, dd.fromColumns({ t: [new Date(1)] })]);
  assert.deepEqual(await columns(times), { t: [new Date("2020-01-02"), new Date(1)] });
  assert.equal(dd.concat([sample(), sample()]).knownDivisions, false);
  const [low, high] = await Promise.all([keyed([1, 2], [0, 0], 1).persist(), keyed([5, 6], [0, 0], 1).persist()]);
  assert.deepEqual(dd.concat([low, high]).divisions, [1, 5, 6]);
  assert.throws(() => dd.concat([sample(), dd.fromColumns({ a: ["x"] })]), /"a" is int64 in one frame and string/);
  assert.throws(() => dd.concat([sample(), low]), /different indexes/);
});

test("a frame that grows in a loop is one node, and reads one column", async () => {
  const wide = dd.fromColumns(
    Object.fromEntries(Array.from({ length: 300 }, (_, at) => [`c${at}`, Int32Array.of(at, 1)])),
  );
  let all = dd.fromRecords([]);
  for (let round = 0; round < 100; round++) all = dd.concat([all, wide]);
  const total = all.col("c7").sum();
  assert.deepEqual(total.explain().match(/concat|from-memory.*/g), ["concat", "from-memory [c7]"]);
  assert.equal(await total.compute(), 800);
});

test("operators take scalars, reductions and other frames", async () => {
  const df = sample();
  assert.deepEqual(await columns(df.mul(2).neg()), { a: [-2, -4, -6], b: [-20, -40, -60] });
  assert.deepEqual(await columns(df.sub(df.mean())), { a: [-1, 0, 1], b: [-10, 0, 10] });
  assert.deepEqual(await columns(df.div(col("a"))), { a: [1, 1, 1], b: [10, 10, 10] });
  assert.deepEqual(await columns(df.add(df.select("b").mul(2))), { a: [null, null, null], b: [30, 60, 90] });
  assert.deepEqual((await df.max().sub(df.min()).compute()).toObject(), { a: 2, b: 20 });
  assert.deepEqual(await columns(df.filter(col("a").gt(df.col("a").mean()))), { a: [3], b: [30] });
  const a = df.col("a");
  assert.deepEqual(await compute([a.sum().div(2), a.max().sub(a.min()).gt(1)]), [3, true]);
  assert.deepEqual((await a.max().sub(a.sub(a.min())).compute()).toList(), [3, 2, 1]);
});

test("series of different frames align on their labels", async () => {
  const [x, y] = [keyed(["b", "a", "c"], [2, 1, 3]), keyed(["d", "b", "c"], [40, 20, null], 3)];
  const sum = await x.col("v").fillna(0).add(y.col("v").fillna(7)).compute();
  assert.deepEqual(sum.toObject(), { a: null, b: 22, c: 10, d: null });
  assert.deepEqual(await columns(x.assign({ w: y.col("v") })), {
    k: ["a", "b", "c"],
    v: [1, 2, 3],
    w: [null, 20, null],
  });
  assert.deepEqual((await y.col("v").fillna(x.col("v")).compute()).toObject(), { b: 20, c: 3, d: 40 });
  const sideBySide = dd.concat([x, y.rename({ v: "w" })], { axis: 1 });
  assert.deepEqual(await columns(sideBySide), { k: [..."abcd"], v: [1, 2, 3, null], w: [null, 20, null, 40] });
  const df = sample();
  assert.deepEqual(
    (
      await df
        .col("a")
        .add(df.filter(col("a").gt(1)).col("b"))
        .compute()
    ).toList(),
    [null, 22, 33],
  );
});

test("equal indexes pair row for row, even with repeated labels and other partitions", async () => {
  const [x, y] = [keyed([1, 1, 2, 2], [1, 2, 3, 4], 1), keyed([1, 1, 2, 2], [10, 20, 30, 40], 3)];
  assert.deepEqual(await columns(x.add(y)), { k: [1, 1, 2, 2], v: [11, 22, 33, 44] });
  assert.deepEqual(await columns(y.add(x)), { k: [1, 1, 2, 2], v: [11, 22, 33, 44] });
  await assert.rejects(
    keyed([1, 2], [0, 0])
      .assign({ w: y.col("v") })
      .compute(),
    /has a label twice/,
  );
  assert.throws(() => x.add(keyed(["a"], [1])), /int64 cannot be aligned with one of string/);
  const bare = sample().resetIndex({ drop: true });
  assert.throws(() => bare.col("a").add(bare.filter(col("a").gt(1)).col("b")), /one side has none/);
});

test("a computed frame has the lazy methods, and computes them at once", async () => {
  const frame = await sample().assign({ k: parity }).compute();
  assert.ok(frame.head(1) instanceof Frame);
  assert.deepEqual(frame.filter(frame.col("a").gt(1)).tail(1).toRecords(), [{ a: 3, b: 30, k: "odd" }]);
  assert.deepEqual(frame.groupby("k").col("b").sum().toObject(), { even: 20, odd: 40 });
  assert.deepEqual(frame.col("k").str.len().toList(), [3, 4, 3]);
  assert.deepEqual(
    frame
      .assign({ c: ({ a }) => a / 2 })
      .sortValues("c", { ascending: false })
      .col("c")
      .toList(),
    [1.5, 1, 0.5],
  );
  assert.equal(frame.drop("k").max().max(), 30);
  assert.deepEqual(
    await columns(
      sample()
        .assign({ k: frame.col("k") })
        .select("k"),
    ),
    { k: ["odd", "even", "odd"] },
  );
  assert.equal(await dd.concat([frame, sample()]).len().compute(), 6);
  assert.equal(await delayed((rows) => rows.col("b").sum())(sample()).compute(), 60);

  function parity({ a }) {
    return a % 2 === 0 ? "even" : "odd";
  }
});

test("operations on unknown columns wait for compute", async () => {
  const unknown = () => dd.fromDelayed([1, 2].map((a) => delayed(() => [{ a, b: `${a}` }])()));
  assert.throws(() => unknown().columns, /unknown.*schema.*persist/);
  const df = unknown();
  const doubled = df
    .col("a")
    .map((a) => 2 * a)
    .add(df.col("a").max());
  const result = df
    .assign({ c: doubled, d: ({ b }) => b + b })
    .filter(col("a").ge(df.col("a").mean()))
    .drop("b");
  assert.deepEqual(await columns(result), { a: [2], c: [6], d: ["22"] });
  assert.deepEqual((await unknown().setIndex("b").persist()).divisions.at(-1), "2");
  assert.deepEqual((await unknown().col("b").tail(1)).toList(), ["2"]);
  const mistyped = () => unknown().select("aa");
  await assert.rejects(
    mistyped().compute(),
    (error) => /Did you mean "a"/.test(error.message) && /mistyped/.test(error.stack),
  );
});

test("frames become arrays and delayed values, and come back", async () => {
  const df = sample()
    .assign({ b: col("b").div(4) })
    .filter(col("a").gt(1));
  const rows = [
    [2, 5],
    [3, 7.5],
  ];
  assert.deepEqual((await df.values.compute()).toList(), rows);
  assert.deepEqual((await df.toDaskArray({ lengths: true })).chunks, [[0, 2], [2]]);
  assert.deepEqual(
    (
      await dd
        .fromColumns({ v: [1.5, null] })
        .col("v")
        .toDaskArray()
        .compute()
    ).toList(),
    [1.5, NaN],
  );
  await assert.rejects(dd.fromColumns({ v: [1, null] }).values.compute(), /"v" has a missing value.*astype/);
  assert.throws(() => dd.fromColumns({ s: ["x"] }).values, /"s" is string/);
  const back = dd.fromArray(
    da.fromArray(
      [
        [1, NaN, 3],
        [4, 5, 6],
        [7, 8, 9],
      ],
      { chunks: 2 },
    ),
    { columns: ["x", "y", "z"] },
  );
  assert.deepEqual([back.divisions, await columns(back.drop("x"))], [[0, 2, 2], { y: [null, 5, 8], z: [3, 6, 9] }]);
  assert.deepEqual(await columns(dd.fromArray(df.values)), { 0: [2, 3], 1: [5, 7.5] });
  assert.deepEqual(await df.col("a").toBag().compute(), [2, 3]);
  assert.deepEqual(await columns(dd.fromDelayed(sample().toDelayed())), await columns(sample()));
});

test("typed arrays are copied, and NaN is missing", async () => {
  const values = Float32Array.of(1, NaN, 3);
  const df = dd.fromColumns({ values }, { npartitions: 2 });
  values[0] = 9;
  assert.deepEqual([df.dtypes, await columns(df)], [{ values: "float32" }, { values: [1, null, 3] }]);
  assert.deepEqual((await sample().memoryUsage().compute()).toObject(), { Index: 24, a: 24, b: 24 });
  assert.equal(await sample().col("a").memoryUsage().compute(), 48);
});
