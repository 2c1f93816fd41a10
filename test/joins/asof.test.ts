import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { dd } from "dask-ts";
import { check, schedulers, tables } from "../support/tables.ts";
import { nearest } from "./reference.ts";

const rules = fc.record({
  on: fc.constantFrom("small", "real", "wide"),
  by: fc.constantFrom([], ["flag"], ["flag", "key"]),
  direction: fc.constantFrom("backward", "forward", "nearest"),
  tolerance: fc.constantFrom(undefined, 0, 1.5),
  allowExactMatches: fc.boolean(),
});

test("mergeAsof gives each row its nearest, sorted or not", () =>
  check(tables, tables, rules, schedulers, async (left, right, rule, options) => {
    const joined = dd.mergeAsof(left.frame(), right.frame(), rule);
    const expected = left.rows.map((row) => nearest(row, right.rows, rule)?.when ?? null);
    assert.deepEqual((await joined.col("when_y").compute(options)).toList(), expected);
  }));

test("times take a duration as their tolerance", async () => {
  const at = (...seconds) => seconds.map((second) => new Date(1000 * second));
  const [trades, quotes] = [dd.fromColumns({ t: at(1, 5, 10) }), dd.fromColumns({ t: at(3, 7), bid: [30, 70] })];
  const joined = await trades.mergeAsof(quotes, { on: "t", tolerance: "2s" }).compute();
  assert.deepEqual(joined.toColumns(), { t: at(1, 5, 10), bid: [null, 30, null] });
  const indexed = await trades
    .setIndex("t")
    .mergeAsof(quotes.setIndex("t"), { leftIndex: true, rightIndex: true })
    .compute();
  assert.deepEqual([indexed.index, indexed.columns], [at(1, 5, 10), ["bid"]]);
  assert.throws(() => trades.mergeAsof(quotes, { on: "t", tolerance: 2 }), /must be a duration/);
  assert.throws(() => quotes.mergeAsof(quotes, { on: ["t", "bid"] }), /one key/);
  assert.throws(() => quotes.mergeAsof(dd.fromColumns({ bid: [0.5] }), { on: "bid" }), /astype/);
});
