import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { col, compute, dd, lit } from "dask-ts";
import { groupsOf, sum } from "../groups/support.ts";
import { assertClose, check, compareValues, schedulers, tables } from "../support/tables.ts";

const variance = (values) => {
  const mean = sum(values) / values.length;
  return values.length < 2 ? null : sum(values.map((value) => (value - mean) ** 2)) / (values.length - 1);
};

/** Each takes the values that are present. */
const REFERENCE = {
  count: (values) => values.length,
  min: (values) => values.toSorted(compareValues).at(0) ?? null,
  max: (values) => values.toSorted(compareValues).at(-1) ?? null,
  first: (values) => values.at(0) ?? null,
  last: (values) => values.at(-1) ?? null,
  sum,
  mean: (values) => (values.length > 0 ? sum(values) / values.length : null),
  var: variance,
  std: (values) => variance(values) && Math.sqrt(variance(values)),
  any: (values) => values.some(Boolean),
  all: (values) => values.every(Boolean),
};
const FOR_ANY_TYPE = ["count", "min", "max", "first", "last"];
const COLUMNS = ["key", "small", "wide", "real", "flag", "when"];
const CASES = COLUMNS.flatMap((name) =>
  (["key", "when"].includes(name) ? FOR_ANY_TYPE : Object.keys(REFERENCE))
    // Values of 2^40 beside small ones leave a mean of few exact digits.
    .filter((reduction) => name !== "wide" || reduction !== "mean")
    .map((reduction) => [name, reduction]),
);

const reduce = (rows, name, reduction) =>
  REFERENCE[reduction](rows.map((row) => row[name]).filter((value) => value !== null));

test("every reduction of every type, by any keys", () =>
  check(
    tables,
    fc.shuffledSubarray(COLUMNS, { minLength: 1 }),
    fc.boolean(),
    fc.boolean(),
    schedulers,
    async (table, keys, sort, dropna, options) => {
      const spec = Object.fromEntries(
        CASES.map(([name, reduction]) => [`${name}.${reduction}`, col(name)[reduction]()]),
      );
      const result = await table.frame().groupby(keys, { sort, dropna }).agg(spec).compute(options);

      const groups = groupsOf(table.rows, keys).filter(([row]) => !dropna || keys.every((key) => row[key] !== null));
      if (sort) groups.sort(([a], [b]) => keys.reduce((order, key) => order || compareValues(a[key], b[key]), 0));
      const expected = groups.map((rows) =>
        Object.fromEntries([
          ...keys.map((key) => [key, rows[0][key]]),
          ...CASES.map(([name, reduction]) => [`${name}.${reduction}`, reduce(rows, name, reduction)]),
        ]),
      );
      assertClose(result.toRecords(), expected);
    },
  ));

test("every reduction of a whole column", () =>
  check(tables, fc.subarray(CASES, { maxLength: 8 }), schedulers, async ({ rows, frame }, cases, options) => {
    const df = frame();
    const results = await compute([df.len(), ...cases.map(([name, reduction]) => df.col(name)[reduction]())], options);
    assertClose(results, [rows.length, ...cases.map(([name, reduction]) => reduce(rows, name, reduction))]);
  }));

const KEY_PATTERNS = {
  dense: (row) => (row * 7919) % 20_011,
  ascending: (row) => Math.floor(row / 3),
  sparse: (row) => ((row * 7919) % 20_011) * 1_000_003 - 2 ** 33,
  drifting: (row) => (row % 5000) + Math.floor(row / 9000) * 3_000_000,
  "with gaps": (row) => (row % 7 === 0 ? null : row % 9001),
  fractional: (row) => (row % 12_001) / 4 + 0.125,
  "short text": (row) => `k${(row * 7919) % 20_011}`,
  "long text": (row) => `a key of more than fifteen bytes, ${(row * 7919) % 20_011}`,
};

for (const [name, keyOf] of Object.entries(KEY_PATTERNS)) {
  test(`many groups with ${name} keys, alone and with a second key`, async () => {
    const rows = Array.from({ length: 60_000 }, (_, row) => ({ a: keyOf(row), b: Math.floor(row / 25_000), v: row }));
    const df = await dd.fromRecords(rows, { npartitions: 2 }).persist();
    for (const keys of [["a"], ["b", "a"]]) {
      const order = ([x], [y]) => keys.reduce((result, key) => result || compareValues(x[key], y[key]), 0);
      const expected = groupsOf(rows, keys).sort(order);
      const result = (
        await df
          .groupby(keys)
          .agg({ v: ["sum", "last"] })
          .compute()
      ).toColumns();
      assert.deepEqual(
        result.a,
        expected.map(([row]) => row.a),
      );
      assert.deepEqual(
        result.v_sum,
        expected.map((group) => sum(group.map((row) => row.v))),
      );
      assert.deepEqual(
        result.v_last,
        expected.map((group) => group.at(-1).v),
      );
    }
  });
}

test("last keeps only a bounded number of beaten values", async () => {
  const v = Array.from({ length: 400_000 }, (_, row) => row);
  const result = await dd
    .fromColumns({ k: v.map((row) => row % 3000), v })
    .groupby("k")
    .col("v")
    .last()
    .compute();
  assert.deepEqual(
    result.toList(),
    v.slice(-3000).toSorted((a, b) => (a % 3000) - (b % 3000)),
  );
});

test("narrow and unsigned types keep their values, and sums widen", async () => {
  const df = dd.fromColumns({
    k: Int8Array.of(-1, 5, -1),
    u: BigUint64Array.of(2n ** 63n + 1n, 1n, 2n),
    i: Int16Array.of(30_000, -2, 30_000),
    f: Float32Array.of(0.5, 1, 0.25),
  });
  const result = await df
    .groupby("k")
    .agg({ u: ["max", "sum"], i: ["sum", "min"], f: "max" })
    .compute();
  assert.deepEqual(result.toRecords()[0], {
    k: -1,
    u_max: 2n ** 63n + 1n,
    u_sum: 2n ** 63n + 3n,
    i_sum: 60_000,
    i_min: 30_000,
    f: 0.5,
  });
  assert.deepEqual(result.dtypes, { u_max: "uint64", u_sum: "uint64", i_sum: "int64", i_min: "int16", f: "float32" });
});

test("zero and negative zero are one key, and a constant has no spread", async () => {
  const df = dd.fromColumns({ k: Float64Array.of(0, -0, 0, -0) }, { npartitions: 3 }).assign({ c: lit(0.011) });
  assert.deepEqual(
    (
      await df
        .groupby("k")
        .agg({ c: ["std", "size"] })
        .compute()
    ).toRecords(),
    [{ k: 0, c_std: 0, c_size: 4 }],
  );
});

test("the variance of values far from zero is exact", async () => {
  const df = dd.fromColumns({ v: [1e9 + 4, 1e9 + 7, 1e9 + 13, 1e9 + 16] }, { npartitions: 2 });
  assert.deepEqual(await compute([df.col("v").var(), df.col("v").var({ ddof: 0 })]), [30, 22.5]);
});

test("the shapes of group results", async () => {
  const df = dd.fromColumns({ k: ["b", "a", "b"], v: [1, 2, 3] });
  assert.deepEqual((await df.groupby("k").size().compute()).toObject(), { a: 1, b: 2 });
  assert.deepEqual((await df.groupby("k").sum().compute()).index, ["a", "b"]);
  assert.deepEqual(df.groupby("k").agg({ k: "count" }).columns, ["k_count"]);
  assert.deepEqual((await df.max().compute()).toObject(), { k: "b", v: 3 });
  const ranges = df.groupby("k").agg({ range: col("v").max().sub(col("v").min()) });
  assert.deepEqual((await ranges.filter(col("range").gt(0)).resetIndex().compute()).toRecords(), [
    { k: "b", range: 2 },
  ]);
});

test("a wrong aggregate is refused where it is built", () => {
  const groups = dd.fromColumns({ k: ["a"], v: [1] }).groupby("k");
  assert.throws(() => groups.agg({ v: "meen" }), /"meen".*"mean"/);
  assert.throws(() => groups.agg({ vv: "sum" }), /"vv".*"v"/);
  assert.throws(() => groups.agg({ k: "sum" }), /sum\(k\).*string/);
  assert.throws(() => groups.agg({ x: col("v").add(1) }), /"v" must be reduced/);
});
