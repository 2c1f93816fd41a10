// What JavaScript's operators, and users' functions, may not do with lazy values.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Client, col, da, db, dd, delayed, when } from "dask-ts";

const df = dd.fromColumns({ k: [1, 1, 2], x: [1, 2, 3] }, { npartitions: 2 });

test("no collection or expression turns into a number, and each still prints", async () => {
  await using client = await Client.local({ nWorkers: 1 });
  const frame = await df.compute();
  const withMethods = [col("x"), when(col("x").gt(1), 1), df, df.col("x"), df.len(), df.sum(), da.ones([2]).sum()];
  const computed = [frame, frame.col("x"), await da.ones([2]).compute()];
  const others = [db.range(2), db.range(2).sum(), delayed(1), client.submit(() => 1)];
  const operators = [(x) => 1 - x, (x) => x + 1, (x) => "n" + x, (x) => x > 0, (x) => -x, Math.sqrt, Number];
  for (const value of [...withMethods, ...computed, ...others]) {
    const advice = others.includes(value) ? /compute\(\)/ : /add, sub, mul/;
    for (const operator of operators) assert.throws(() => operator(value), advice);
    assert.doesNotMatch(`${value}`, /\[object/);
  }
  assert.equal(String(col("x").add(1)), `${col("x").add(1)}`);
});

test("a function's result is a plain value", async () => {
  const givers = {
    "column expression": () => col("x").gt(2),
    lazy: () => da.ones([2]).sum(),
    promise: () => Promise.resolve(false),
  };
  const uses = [
    (fn) => df.filter(fn),
    (fn) => df.assign({ y: fn }),
    (fn) => df.assign({ y: () => ({ inner: fn() }) }),
    (fn) => df.apply(fn, { dtype: "string" }),
    (fn) => df.col("x").map(fn, { dtype: "float64" }),
    (fn) => df.mapPartitions(() => [fn()]),
    (fn) => df.mapPartitions(() => ({ y: fn() })),
    (fn) => df.groupby("k").apply(fn),
    (fn) => df.groupby("k").col("x").apply(fn),
    (fn) => df.groupby("k").col("x").transform(fn),
    (fn) => db.range(3).filter(fn),
    (fn) => db.range(3).distinct(fn),
    (fn) => db.range(3).groupby(fn),
    (fn) => db.range(3).map(fn).toDataFrame(),
  ];
  for (const scheduler of ["sync", "threads"]) {
    for (const [kind, fn] of Object.entries(givers)) {
      for (const use of uses.slice(0, -1))
        await assert.rejects(use(fn).compute({ scheduler }), new RegExp(kind, "i"), `${kind}: ${use}`);
      await assert.rejects(uses.at(-1)(fn).compute({ scheduler }));
      await assert.rejects(da.ones([2]).map(fn).compute({ scheduler }), /must give a number/);
    }
    await assert.rejects(df.mapPartitions(givers["column expression"]).compute({ scheduler }), /column expression/);
    await assert.rejects(
      db
        .range(3)
        .filter(async () => col("x"))
        .compute({ scheduler }),
      /column expression/,
    );
    await assert.rejects(
      db
        .range(3)
        .fold(async (a, b) => a + b)
        .compute({ scheduler }),
      /promise/,
    );
  }
});
