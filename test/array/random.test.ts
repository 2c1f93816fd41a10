import assert from "node:assert/strict";
import { test } from "node:test";
import { compute, config, da } from "dask-ts";
import fc from "fast-check";
import { anyChunks, anyShape, valuesOf } from "./arbitrary.ts";

/** Fails if the counts of the bins are five standard deviations from even, by a chi-squared test. */
function assertEven(bins, binCount) {
  const counts = new Array(binCount).fill(0);
  for (const bin of bins) counts[bin]++;
  assert.equal(Object.keys(counts).length, binCount);
  const expected = bins.length / binCount;
  const statistic = counts.reduce((total, count) => total + (count - expected) ** 2 / expected, 0);
  assert.ok(statistic < binCount + 5 * Math.sqrt(2 * binCount), `chi-squared is ${statistic} on ${binCount} bins`);
}

test("values depend on the seed alone", async () => {
  using _ = config.set({ scheduler: "sync" });
  const anyCase = anyShape.chain((size) => fc.tuple(fc.constant(size), anyChunks(size), fc.nat()));
  const property = fc.asyncProperty(anyCase, fc.constantFrom(7, 4e6, 2n ** 62n), async ([size, chunks, seed], high) => {
    const make = (chunks) => [
      da.random.uniform({ size, chunks, seed }),
      da.random.randint({ high, size, chunks, seed }),
    ];
    assert.deepEqual(await compute(make(chunks)), await compute(make(-1)));
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test("an unseeded array is fixed when it is built, and differs from the next", async () => {
  const [a, b] = [da.random.random({ size: 9 }), da.random.random({ size: 9 })];
  assert.deepEqual(await a.compute(), await a.compute({ scheduler: "sync" }));
  assert.equal(await a.eq(b).any().compute(), false);
});

test("uniform values are even, alone, in pairs and across seeds", async () => {
  const draw = async (seed) =>
    valuesOf(await da.random.uniform({ low: -4, high: 12, size: 200_000, seed }).add(4).compute()).map(Math.floor);
  const [bins, others] = [await draw(0), await draw(1)];
  assertEven(bins, 16);
  assertEven(
    bins.map((bin, i) => 16 * bin + others[i]),
    256,
  );
  for (const lag of [1, 2, 4, 512])
    assertEven(
      bins.slice(lag).map((bin, i) => 16 * bin + bins[i]),
      256,
    );
});

test("randint is even over any range, in its high and its low digits", async () => {
  const ranges = [
    [-3n, 9n],
    [0n, 3n << 20n],
    [0n, 3n << 30n],
    [-(2n ** 63n), 2n ** 62n],
    [-(2n ** 63n), 2n ** 63n],
  ];
  for (const [low, high] of ranges) {
    const offsets = valuesOf(await da.random.randint({ low, high, size: 60_000, seed: 2 }).compute()).map(
      (value) => value - low,
    );
    assertEven(
      offsets.map((offset) => Number((12n * offset) / (high - low))),
      12,
    );
    assertEven(
      offsets.map((offset) => Number(offset % 12n)),
      12,
    );
  }
});

test("wrong bounds and seeds are refused", () => {
  assert.throws(() => da.random.randint({ low: 3, high: 3 }), /low below high/);
  assert.throws(() => da.random.randint({ high: 2.5 }), /whole number/);
  assert.throws(() => da.random.randint({ high: 257, dtype: "uint8" }), /do not fit in uint8/);
  assert.throws(() => da.random.uniform({ high: Infinity }), /finite/);
  assert.throws(() => da.random.random({ seed: -1 }), /seed/);
  assert.throws(() => da.random.random({ shape: [3] }), /no random option "shape"/);
});

test("float32 fractions are even and below 1, whatever their chunks", async () => {
  const draw = (chunks) => da.random.random({ size: 100_001, dtype: "float32", seed: 5, chunks });
  const x = await draw(-1).compute();
  assert.deepEqual((await draw(7777).compute()).data, x.data);
  assert.ok(x.min() >= 0 && x.max() < 1);
  assert.ok(Math.abs(x.mean() - 1 / 2) < 0.005 && Math.abs(x.var() - 1 / 12) < 0.002);
  assert.ok(Math.abs(await da.corrcoef(x.get("1:"), x.get(":-1")).get(0, 1).compute()) < 0.015);
});
