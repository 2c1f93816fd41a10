import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import { col, compute, dd } from "dask-ts";
import { check, schedulers, tables } from "../support/tables.ts";

const records = async (df) => (await df.compute()).toRecords();
const sample = () => dd.fromColumns({ a: [1, 2, 3], b: [10, 20, 30], s: ["x", "y", null] }, { npartitions: 2 });

test("row functions see each row, and outer variables", () =>
  check(tables, schedulers, async ({ rows, frame }, options) => {
    const limit = 0;
    const keep = (row) => row.small > limit;
    const tag = (row) => row.key && `${row.key}/${row.flag}`;
    const result = await frame().filter(keep).assign({ tag }).compute(options);
    assert.deepEqual(
      result.toRecords(),
      rows.filter(keep).map((row) => ({ ...row, tag: tag(row) })),
    );
  }));

test("a function's type is unknown until it has run, and may show only in the last partition", async () => {
  const df = sample().assign({ late: (row) => (row.a === 3 ? "here" : null), never: () => null });
  assert.deepEqual([df.dtypes.late, df.dtypes.never], ["unknown", "unknown"]);
  const result = await df.filter(col("late").ne("gone")).compute();
  assert.deepEqual(result.toColumns().late, [null, null, "here"]);
  assert.deepEqual([result.dtypes.late, result.dtypes.never], ["string", "null"]);
});

test("a check on an unknown type waits for compute, and cites the line that built it", async () => {
  const sumOfText = () =>
    sample()
      .assign({ t: () => "text" })
      .col("t")
      .sum();
  await assert.rejects(sumOfText().compute(), (error) => /string/.test(error.message) && /sumOfText/.test(error.stack));
  await assert.rejects(
    sample()
      .assign({ t: (row) => (row.a < 3 ? 1 : "one") })
      .compute(),
    /both float64 and string/,
  );
  await assert.rejects(
    sample()
      .filter(async () => false)
      .compute(),
    /async/,
  );
});

test("assign goes in order, and a series keeps the values that it was taken with", async () => {
  const df = sample();
  const swapped = df.assign({ a: df.col("b"), b: df.col("a"), c: col("a").add(1) });
  assert.deepEqual((await records(swapped))[0], { a: 10, b: 1, s: "x", c: 11 });
  assert.equal(await df.assign({ c: 1 }).filter(df.col("a").gt(1)).len().compute(), 2);
  assert.deepEqual((await swapped.filter(df.col("a").gt(2)).compute()).toColumns().a, [30]);
});

test("mapped series combine with each other and with their frame", async () => {
  const df = sample();
  const total = df
    .col("a")
    .map((a) => a * 2, { dtype: "int32" })
    .add(df.col("b").map((b) => b + 0.5));
  assert.deepEqual((await total.compute()).toList(), [12.5, 24.5, 36.5]);
  assert.deepEqual(await records(df.filter(total.gt(30))), [{ a: 3, b: 30, s: null }]);
});

test("only the columns that a result needs are read, and a shared source once", () => {
  const df = sample().assign({ c: col("a").mul(2), unused: () => 1 });
  assert.deepEqual(df.filter(col("b").gt(10)).col("c").sum().explain().split("\n"), [
    "reduce c = sum(c)",
    "  assign c = mul(a, 2)",
    "    filter gt(b, 10)",
    "      from-memory [a, b] may skip by b",
  ]);
});

test("results computed together run a shared function once for each row", async () => {
  let calls = 0;
  const doubled = sample()
    .col("a")
    .map((a) => (calls++, 2 * a), { dtype: "int64" });
  assert.deepEqual(await compute({ sum: doubled.sum(), max: doubled.max() }, { scheduler: "sync" }), {
    sum: 12,
    max: 6,
  });
  assert.equal(calls, 3);
});

test("nested values, long integers and awkward names survive a filter and persist", async () => {
  const rows = JSON.parse(
    '[{"__proto__":1,"list":[[1],null,[]],"item":{"x":"a"}},{"__proto__":2,"list":null,"item":{"x":null}}]',
  );
  rows.forEach((row, at) => Object.assign(row, { big: 2n ** 62n + BigInt(at), bytes: Uint8Array.of(at, 255) }));
  const df = await dd.fromRecords([...rows, ...rows], { npartitions: 3 }).persist();
  assert.deepEqual(await records(df), [...rows, ...rows]);
  assert.deepEqual(await records(df.filter(col("__proto__").eq(1))), [rows[0], rows[0]]);
});

test("a result keeps its values after the store has been used again", async () => {
  const fill = (value) => dd.fromColumns({ v: new Float64Array(50_000).fill(value) }).compute();
  const first = await fill(1);
  await fill(2);
  assert.ok(first.toColumns().v.every((value) => value === 1));
});

test("rename, drop, the index and Arrow", async () => {
  const frame = await sample().filter(col("a").gt(1)).rename({ a: "n" }).drop("b").compute();
  assert.deepEqual(
    [frame.columns, frame.shape, frame.index],
    [
      ["n", "s"],
      [2, 2],
      [1, 2],
    ],
  );
  assert.deepEqual(await records(dd.fromArrow(frame.toArrow())), frame.toRecords());
});

test("printing computes nothing, and spells out control characters", async () => {
  assert.match(inspect(sample().assign({ c: () => assert.fail() })), /DataFrame[^]*Partitions +2[^]*c +unknown/);
  assert.match(inspect(await dd.fromColumns({ s: ["a\n\x1b[2J"] }).compute()), /a\\n\\x1b\[2J/);
});

test("bad input names its column", () => {
  assert.throws(() => dd.fromColumns({ a: [1, "x"] }), /"a".*int64 and string/);
  assert.throws(() => dd.fromColumns({ a: [1], b: [1, 2] }), /"b".*1 values/);
  assert.throws(() => dd.fromRecords([{ a: 1 }], { partitions: 2 }), /"npartitions"/);
});
