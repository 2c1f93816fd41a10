import assert from "node:assert/strict";
import { test } from "node:test";
import { compute, config, da } from "dask-ts";

/** Under this limit, a lane of more than 65,536 values is sorted in several tasks. */
const SMALL_LIMIT = { "memory-limit": "16MiB" };

test("long lanes are sorted across tasks, with repeats and NaN", async () => {
  using _ = config.set(SMALL_LIMIT);
  const drawn = da.random.random({ size: [2, 200_000], chunks: 30_000, seed: 1 });
  for (const x of [da.where(drawn.lt(0.01), NaN, drawn), drawn.mul(3).astype("int64")]) {
    const [whole, sorted, distinct] = await compute([x, da.sort(x), da.unique(x)]);
    for (const start of [0, 200_000]) whole.data.subarray(start, start + 200_000).sort();
    assert.deepEqual(sorted.data, whole.data);
    assert.deepEqual([...distinct.data], [...new Set(whole.data.sort())]);
  }
});

test("quantiles of long lanes are exact", async () => {
  using _ = config.set(SMALL_LIMIT);
  const length = 150_001;
  const shuffled = da.arange(length, { chunks: 40_000 }).mul(7919).mod(length);
  assert.equal(await shuffled.median().compute(), 75_000);
  assert.deepEqual((await shuffled.quantile([0, 0.25, 1]).compute()).toList(), [0, 37_500, 150_000]);
  assert.equal(await shuffled.mod(2).quantile(0.9).compute(), 1);
  // Every value that is sampled is then an outlier.
  const misleading = da.where(da.arange(length).mod(5).eq(0), -1, da.arange(length));
  assert.equal(await misleading.median().compute(), Number((await misleading.compute()).data.sort()[75_000]));
  assert.equal(await shuffled.div(shuffled).median().compute(), NaN);
  const columns = da.stack([shuffled, da.where(shuffled.lt(3), NaN, shuffled), da.full(length, NaN)], { axis: 1 });
  assert.deepEqual((await columns.median({ axis: 0 }).compute()).toList(), [75_000, NaN, NaN]);
  assert.deepEqual((await da.nanmedian(columns, { axis: 0 }).compute()).toList(), [75_000, 75_001.5, NaN]);
});

test("topk merges many chunks, and sorts for a large k", async () => {
  using _ = config.set(SMALL_LIMIT);
  const x = da.arange(10_007, { chunks: 50 }).mul(31).mod(10_007);
  assert.deepEqual((await x.get(x.argtopk(3)).compute()).toList(), [10_006, 10_005, 10_004]);
  assert.deepEqual(await x.topk(-5000).compute(), await da.arange(5000).compute());
});

test("64-bit integers stay exact in scans, sorts and searches", async () => {
  const big = 2n ** 60n;
  const x = da.fromArray([big + 1n, big, 1n], { chunks: 1 });
  const results = await compute([x.cumsum(), da.sort(x), x.isin([big])]);
  assert.deepEqual(
    results.map((result) => result.toList()),
    [
      [big + 1n, 2n * big + 1n, 2n * big + 2n],
      [1, big, big + 1n],
      [false, true, false],
    ],
  );
});

test("a histogram finds its own range, and takes edges, weights and density", async () => {
  const x = da.fromArray([1, 2, 2, 5], { chunks: 3 });
  const lists = async (options, of = x) => (await compute(da.histogram(of, options))).map((array) => array.toList());
  assert.deepEqual(await lists({ bins: 2 }), [
    [3, 1],
    [1, 3, 5],
  ]);
  assert.deepEqual(await lists({ bins: [0, 2, 10], weights: x }), [
    [1, 9],
    [0, 2, 10],
  ]);
  assert.deepEqual(await lists({ bins: 2, density: true }), [
    [0.375, 0.125],
    [1, 3, 5],
  ]);
  assert.deepEqual(await lists({ bins: 1 }, x.get(x.gt(9))), [[0], [0, 1]]);
  await assert.rejects(lists({}, x.div(0)), /must be finite/);
  await assert.rejects(da.bincount(x.neg()).compute(), /negative value -\d/);
});

test("nanargmax skips NaN, and refuses a lane that has nothing else", async () => {
  const x = da.fromArray(
    [
      [NaN, 1, 4],
      [NaN, 5, NaN],
    ],
    { chunks: 1 },
  );
  assert.deepEqual((await da.nanargmax(x, { axis: 1 }).compute()).toList(), [2, 1]);
  await assert.rejects(da.nanargmax(x, { axis: 0 }).compute(), /all NaN/);
});

test("sorting, selecting and searching agree with a plain sort, however the values are spread", async () => {
  const [size, k] = [30_000, 700];
  const x = da.random.normal({ size, chunks: 12_000, seed: 5 });
  const spreads = [
    x,
    x.pow(9).mul(da.exp(x.mul(150))),
    x.mul(1e-322),
    da.where(x.abs().gt(2), x.div(0), x.round()).add(0),
    x.mul(1e18).astype("int64"),
    x
      .mul(1e18)
      .astype("uint64")
      .mod(da.power(2, x.abs().mul(12).astype("uint64"))),
    ...["float32", "int32", "uint16", "int8"].map((dtype) => x.mul(1e4).astype(dtype)),
    da.arange(size),
  ];
  for (const spread of spreads) {
    const values = await spread.add(0).compute();
    const lazy = da.fromArray(values, { chunks: 12_000 });
    const sorted = values.data.toSorted();
    const few = values.data.slice(0, 300);
    const results = await compute({
      sorted: da.sort(lazy),
      distinct: da.unique(lazy),
      top: lazy.topk(k),
      least: lazy.argtopk(-k),
      ends: lazy.quantile([0, 1]),
      median: lazy.get("1:").median(),
      found: lazy.isin(few),
    });
    assert.deepEqual(results.sorted.data, sorted);
    assert.deepEqual([...results.distinct.data], [...new Set(sorted)]);
    assert.deepEqual(results.top.data, sorted.slice(-k).reverse());
    const compare = (a, b) => Number(values.data[a] > values.data[b]) - Number(values.data[a] < values.data[b]);
    assert.deepEqual(results.least.toList(), [...sorted.keys()].sort(compare).slice(0, k));
    assert.deepEqual(results.ends.toList(), [sorted[0], sorted.at(-1)].map(Number));
    assert.equal(results.median, Number(values.data.slice(1).sort()[size / 2 - 1]));
    const wanted = new Set(few);
    assert.deepEqual(
      results.found.toList(),
      Array.from(values.data, (value) => wanted.has(value)),
    );
  }
});

test("bincount grows with its values, and refuses more bins than memory has room for", async () => {
  const counts = await da.bincount(da.arange(20_000, { chunks: 1500 }).floordiv(2)).compute();
  assert.deepEqual(counts.data, new BigInt64Array(10_000).fill(2n));
  await assert.rejects(da.bincount([1, 2 ** 40]).compute(), /cannot count the value 1099511627776/);
  assert.throws(() => da.histogram([1], { bins: 2 ** 40 }), /bins are too many/);
});
