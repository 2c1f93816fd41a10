import assert from "node:assert/strict";
import { test } from "node:test";
import { compute, config, da } from "dask-ts";
import fc from "fast-check";
import { anyChunks, anyShape, valuesOf } from "../array/arbitrary.ts";
import { needsPython } from "../support/python.ts";
import { referenceFor } from "./reference.ts";

const { binomial, choice, exponential, normal, permutation, poisson } = da.random;
config.set({ scheduler: "sync" });

const DISTRIBUTIONS = [
  ["norm(3, 2)", normal, { loc: 3, scale: 2 }],
  ["norm()", normal, { dtype: "float32" }],
  ["expon(0, 5)", exponential, { scale: 5 }],
  ["uniform()", da.random.random, { dtype: "float32" }],
  ...[0.02, 4, 300, 39_999, 40_001.5, 1e9].map((lam) => [`poisson(${lam})`, poisson, { lam }]),
  ...[1, 30, 5000, 2e5, 1e12].flatMap((n) => [0.5, 0.97].map((p) => [`binom(${n}, ${p})`, binomial, { n, p }])),
  ["randint(0, 7)", (options) => choice(7, options), {}],
  ["binom(2, 0.1)", (options) => choice(3, options), { p: [0.81, 0.18, 0.01] }],
];

/** A chi-squared test between quantiles that reach into both tails. */
const FIT = `(lambda d: (lambda edges: stats.chisquare(
  np.bincount(np.searchsorted(edges, a), minlength=len(edges) + 1),
  np.diff(np.r_[0, d.cdf(edges), 1]) * len(a)).pvalue)(
  np.array([e for e in np.unique(d.ppf(np.r_[5e-5, 3e-4, np.linspace(0.002, 0.998, 60), 0.9997, 0.99995])) if d.sf(e) > 2e-5])))`;

test("each distribution passes a goodness-of-fit test", needsPython, async () => {
  const samples = await compute(
    DISTRIBUTIONS.map(([, draw, options], seed) => draw({ ...options, size: 200_000, seed })),
  );
  const cases = DISTRIBUTIONS.map(([name], at) => ({ expression: `${FIT}(stats.${name})`, arrays: [samples[at]] }));
  referenceFor(cases).forEach(({ data: [p] }, at) => assert.ok(p > 1e-4, `${DISTRIBUTIONS[at][0]}: p is ${p}`));
});

test("values depend on the seed alone", async () => {
  const anyCase = anyShape.chain((size) => fc.tuple(fc.constant(size), anyChunks(size), fc.nat()));
  const property = fc.asyncProperty(
    anyCase,
    fc.constantFrom(...DISTRIBUTIONS),
    async ([size, chunks, seed], [, draw, options]) => {
      const [cut, whole] = await compute([chunks, -1].map((chunks) => draw({ ...options, size, chunks, seed })));
      assert.deepEqual(cut, whole);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test("certain outcomes", async () => {
  const arrays = [
    poisson({ lam: 0, size: 3 }),
    binomial({ n: 9, p: 0, size: 3 }),
    binomial({ n: 9, p: 1, size: 3 }),
    choice(3, { p: [0, 1, 0], size: 3 }),
  ];
  assert.deepEqual(
    (await compute(arrays)).map((array) => array.toList().join("")),
    ["000", "000", "999", "111"],
  );
});

test("a permutation has each value once, whatever its chunks", async () => {
  for (const length of [0, 1, 2, 1024, 5000]) {
    const [cut, whole] = await compute([77, -1].map((chunks) => permutation(length, { chunks, seed: 3 })));
    assert.deepEqual(cut, whole);
    assert.deepEqual(cut.data.toSorted(), (await da.arange(length).compute()).data);
  }
  const rows = da.arange(12, { chunks: 4 }).reshape([6, 2]);
  const [order, shuffled] = await compute([permutation(6, { seed: 1 }), permutation(rows, { seed: 1 })]);
  assert.deepEqual(
    shuffled.toList(),
    order.toList().map((row) => [2 * row, 2 * row + 1]),
  );
});

test("orders and samples without replacement have the right chances", async () => {
  const tally = async (draw) => {
    const results = await compute(Array.from({ length: 1200 }, (_, seed) => draw(seed)));
    const keys = results.map((result) => valuesOf(result).join(""));
    return [...new Set(keys)].sort().map((key) => keys.filter((other) => other === key).length);
  };
  const orders = await tally((seed) => permutation(4, { seed }));
  assert.equal(orders.length, 24);
  assert.ok((await da.stats.chisquare(orders).pvalue.compute()) > 1e-3);
  const p = [0.6, 0.3, 0.1];
  const pairs = await tally((seed) => choice(3, { size: 2, replace: false, p, seed }));
  const fExp = p.flatMap((first) =>
    p.filter((second) => second !== first).map((second) => (1200 * first * second) / (1 - first)),
  );
  assert.ok((await da.stats.chisquare(pairs, { fExp }).pvalue.compute()) > 1e-3);
});

test("wrong parameters are refused", () => {
  assert.throws(() => normal({ scale: -1 }), /scale must be/);
  assert.throws(() => normal({ dtype: "int32" }), /dtype must be "float32" or "float64"/);
  assert.throws(() => poisson({ lam: NaN }), /lam must be/);
  assert.throws(() => binomial({ n: 5, p: 1.5 }), /from 0 to 1/);
  assert.throws(() => choice(3, { size: 4, replace: false }), /4 different values out of 3/);
  assert.throws(() => choice(2, { p: [0.5, 0.6] }), /add up to 1/);
});
