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

test("distances between the longest decimals are exact", async () => {
  const [most, word] = [10n ** 38n - 1n, 2n ** 64n];
  const frame = (keys: bigint[], name: string) =>
    dd.fromColumns({ k: keys.map(String), [name]: [...keys.keys()] }).astype({ k: "decimal[38, 0]" });
  const nearest = async (sought: bigint[], keys: bigint[], tolerance?: number) => {
    const merged = dd.mergeAsof(frame(sought, "a"), frame(keys, "b"), { on: "k", direction: "nearest", tolerance });
    return (await merged.compute()).col("b").toList();
  };
  assert.deepEqual(await nearest([-1n, 0n, 1n, most - 1n], [-most, most]), [0, 0, 1, 1]);
  assert.deepEqual(await nearest([most], [-most]), [0]);
  assert.deepEqual(await nearest([word + 1n, word + 2n, 2n * word - 1n], [word - 1n], 2), [0, null, null]);
  assert.deepEqual(await nearest([word, 100n * word], [0n], 1e20), [0, null]);
});
