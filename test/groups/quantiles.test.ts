// Quantiles are selected among the 64-bit values themselves, in groups of any size.
import assert from "node:assert/strict";
import { test } from "node:test";
import { col, compute, config, da, dd } from "dask-ts";
import { assertClose } from "../support/tables.ts";
import { quantile } from "./support.ts";

/** More values than are ever held together. */
const LARGE = 2_400_000;
const ROUNDED = /float64/;

const frameOf = (v, npartitions = 2) => dd.fromColumns({ v }, { npartitions });
const asTimes = (ticks) => dd.toDatetime(ticks, { unit: "ns" });
const asDurations = (ticks) => asTimes(ticks).sub(asTimes(ticks.mul(0)));
const ticksOf = (frame, convert, q) =>
  frame
    .assign({ t: convert(col("v")), k: 1 })
    .groupby("k")
    .agg({ t: col("t").quantile(q).astype("int64").astype("string") });
const firstOf = async (frame) => BigInt((await frame.compute()).toRecords()[0].t);

test("quantiles of groups too large to hold", async () => {
  const v = Float64Array.from({ length: LARGE }, (_, row) => Math.sin(row) * 1000);
  const k = Int32Array.from(v, (_, row) => (row % 10 === 0 ? row % 7 : 3));
  const df = dd.fromColumns({ k, v }, { npartitions: 3 });
  const spec = { low: col("v").quantile(0.013), median: col("v").median() };
  const [whole, groups] = await compute([df.col("v").quantile(0.9), df.groupby("k").agg(spec)]);
  assertClose(whole, quantile(v, 0.9));
  const expected = [2, 3, 4].map((key) => v.filter((_, row) => k[row] === key));
  assertClose(
    groups.toRecords().slice(2, 5),
    expected.map((values, at) => ({ k: at + 2, low: quantile(values, 0.013), median: quantile(values, 0.5) })),
  );
});

test("a large group among keys that are nearly all distinct", async () => {
  const k = Int32Array.from({ length: LARGE + 200_000 }, (_, row) => (row < 200_000 ? row + 1 : 0));
  const v = Float64Array.from(k, (_, row) => row);
  const medians = dd.fromColumns({ k, v }, { npartitions: 1 }).groupby("k").agg({ v: "median" });
  assert.deepEqual((await medians.compute()).toColumns().v.slice(0, 2), [200_000 + (LARGE - 1) / 2, 0]);
});

test("selection survives ties, zeros of either sign and infinities", async () => {
  const kinds = [-Infinity, -1 - 2 ** -52, -1, -Number.MIN_VALUE, -0, 0, Number.MIN_VALUE, 1, 1 + 2 ** -40, Infinity];
  for (const heavy of [-Infinity, -0, 1]) {
    // With this length, each of these fractions falls exactly on a rank.
    const values = new Float64Array(2 ** 22 + 1).fill(heavy);
    values.set(kinds);
    const sorted = values.toSorted();
    const ranks = [0, 1, 3, 4, 6].flatMap((at) => [at, values.length - 1 - at]);
    const series = frameOf(values).col("v");
    const found = await compute(ranks.map((rank) => series.quantile(rank / 2 ** 22)));
    assert.deepEqual(
      found.map((value) => value + 0),
      ranks.map((rank) => sorted[rank] + 0),
    );
  }
});

test("quantiles of times keep every nanosecond", async () => {
  const start = 1_700_000_000_000_000_001n;
  for (const convert of [asTimes, asDurations]) {
    const few = frameOf(BigInt64Array.of(start + 10n, start, start + 2n, start + 50n));
    assert.equal(await firstOf(ticksOf(few, convert, 0.5)), start + 6n);
    assert.equal(await firstOf(ticksOf(few, convert, 1)), start + 50n);
  }
  const apart = frameOf(BigInt64Array.of(-8n * 10n ** 18n + 1n, 8n * 10n ** 18n - 3n));
  assert.equal(await firstOf(ticksOf(apart, asDurations, 0.75)), 4n * 10n ** 18n - 2n);
  assert.equal(await firstOf(ticksOf(frameOf(BigInt64Array.of(-2n, -1n)), asDurations, 0.5)), -1n);
  const many = BigInt64Array.from({ length: LARGE + 1 }, (_, row) => start + BigInt((row * 7919) % (LARGE + 1)));
  assert.equal(await firstOf(ticksOf(frameOf(many), asTimes, 0.5)), start + BigInt(LARGE / 2));
});

test("a quantile of long integers is exact or an error", async () => {
  for (const Type of [BigInt64Array, BigUint64Array]) {
    const [held, lost] = [Type.of(2n ** 60n + 257n, 2n ** 60n + 255n), Type.of(1n, 2n ** 53n + 1n, 2n ** 60n)];
    for (const of of [(values) => frameOf(values).col("v"), (values) => da.fromArray(values)]) {
      assert.equal(await of(held).median().compute(), 2 ** 60 + 256);
      await assert.rejects(of(lost).median().compute(), ROUNDED);
      assert.equal(await of(lost).astype("float64").median().compute(), 2 ** 53);
    }
    await assert.rejects(
      frameOf(Type.of(1n, 2n, 3n, 4n, 2n ** 53n + 1n))
        .describe()
        .compute(),
      ROUNDED,
    );
  }
  using _ = config.set({ "memory-limit": "16MiB", scheduler: "sync" });
  const long = da.fromArray(BigInt64Array.from({ length: 100_001 }, (_, at) => 2n ** 60n + BigInt(at - 50_000)));
  assert.equal(await long.median().compute(), 2 ** 60);
  await assert.rejects(long.quantile(0.25).compute(), ROUNDED);
});

test("a quantile of decimals is taken of their digits", async () => {
  const median = (...texts) => frameOf(texts).col("v").astype("decimal[18, 2]").median().compute();
  assert.equal(await median("0.10", "0.20"), 0.15);
  await assert.rejects(median("1234567890123456.77"), ROUNDED);
});

test("describe keeps the columns of a wide frame in order", async () => {
  const columns = Array.from({ length: 150 }, (_, at) => [`c${at}`, Float64Array.of(at + 2, at - 2, at)]);
  const table = await dd.fromColumns(Object.fromEntries(columns), { npartitions: 2 }).describe().compute();
  for (const [at, [name]] of columns.entries())
    assert.deepEqual(table.toColumns()[name], [3, at, 2, at - 2, at - 1, at, at + 1, at + 2]);
});
