import assert from "node:assert/strict";
import { test } from "node:test";
import { col, dd, lit, when } from "dask-ts";

const STEPS = Array.from({ length: 5000 }, (_, at) => at);
const x = col("x");
const df = dd.fromColumns({ x: [1, 4999, null, 6000], k: [0, 0, 1, 1] }, { npartitions: 2 });
const valuesOf = async (expr, options) => (await df.assign({ r: expr }).col("r").compute(options)).toList();
const repeat = (start, step, times = STEPS.length) => STEPS.slice(0, times).reduce(step, start);

test("chains of thousands of operators", async () => {
  const sum = repeat(x, (total) => total.add(1));
  for (const scheduler of ["threads", "processes"])
    assert.deepEqual(await valuesOf(sum, { scheduler }), [5001, 9999, null, 11_000]);
  assert.deepEqual((await repeat(df.col("x"), (total) => total.add(df.col("k"))).compute()).toList(), [
    1,
    4999,
    null,
    11_000,
  ]);
  assert.equal(
    await df
      .filter(repeat(lit(false), (any, at) => any.or(x.eq(at))))
      .len()
      .compute(),
    2,
  );
  assert.equal(
    await df
      .filter(repeat(x.notna(), (all, at) => all.and(x.ne(at))))
      .len()
      .compute(),
    1,
  );
  const groups = df
    .groupby("k")
    .agg({ a: sum.sum(), b: sum.add(1).max(), c: repeat(x.sum(), (total) => total.add(1)) });
  assert.deepEqual((await groups.compute()).toColumns(), {
    k: [0, 1],
    a: [15_000, 11_000],
    b: [10_000, 11_001],
    c: [10_000, 11_000],
  });
  assert.deepEqual(await valuesOf(repeat(x.astype("string"), (text) => text.str.strip()).str.len()), [1, 4, null, 4]);
});

test("a long choice computes only what each row takes", async () => {
  const chain = (valueFor) =>
    repeat(when(x.lt(0), valueFor(0)), (choice, at) => choice.when(x.eq(at), valueFor(at)), 1500);
  assert.deepEqual(await valuesOf(chain((at) => x.mul(2n ** 62n / BigInt(at || 1)).gt(0))), [true, null, null, null]);
  assert.deepEqual(await valuesOf(chain((at) => `n${at}`).otherwise("other")), ["n1", "other", "other", "other"]);
});

test("a loop may use its last result twice", async () => {
  const root = repeat(x, (guess) => guess.add(x.div(guess)).div(2), 200);
  assert.deepEqual(await valuesOf(root.round(6)), [1, 70.703607, null, 77.459667]);
  const counted = repeat(x, (total, at) => when(col("k").eq(at % 2), total.add(1)).otherwise(total), 1200);
  assert.deepEqual(await valuesOf(counted), [601, 5599, null, 6600]);
});

test("operations on thousands of columns", async () => {
  const wide = dd.fromColumns(Object.fromEntries(STEPS.map((at) => [`c${at}`, [1, at % 2 ? null : 1, null]])));
  const lengths = [{}, { how: "all" }, { thresh: 2500 }, { thresh: 2501 }].map((options) =>
    wide.dropna(options).len().compute(),
  );
  assert.deepEqual(await Promise.all(lengths), [1, 2, 2, 1]);
  const some = dd.fromColumns(Object.fromEntries(STEPS.slice(0, 100).map((at) => [`c${at}`, [at, 1, 2]])), {
    npartitions: 2,
  });
  const totals = await some.cumsum().compute();
  assert.deepEqual([totals.columns, totals.index], [some.columns, [0, 1, 2]]);
  assert.deepEqual(
    Object.values(totals.toColumns()),
    STEPS.slice(0, 100).map((at) => [at, at + 1, at + 3]),
  );
});
