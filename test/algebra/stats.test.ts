import assert from "node:assert/strict";
import { test } from "node:test";
import { da, NDArray } from "dask-ts";
import { pValueOf } from "../../kernel/array/reduce/stats/p-values.ts";
import { needsPython } from "../support/python.ts";
import { assertAgree, assertClose, drawn, referenceFor } from "./reference.ts";

const { stats } = da;
const counts = (x) => da.floor(x.abs().mul(20)).add(1);
const [A, B] = ["a", "b"].map((name) => `(np.floor(abs(${name}) * 20) + 1)`);

// prettier-ignore
const CASES = [
  ...[0, 1, 2, 3, 4, 7].map((order) => [`moment(a, ${order})`, (a) => stats.moment(a, order)]),
  ["skew(a + 1000)", (a) => stats.skew(a.add(1000))],
  ["skew(a, axis=None, bias=False)", (a) => stats.skew(a, { axis: null, bias: false })],
  ["skew(a * 0 + 0.5)", (a) => stats.skew(a.mul(0).add(0.5))],
  ["kurtosis(a, axis=-1)", (a) => stats.kurtosis(a, { axis: -1 })],
  ["kurtosis(a, fisher=False, bias=False)", (a) => stats.kurtosis(a, { fisher: false, bias: false })],
  ["ttest_ind(a[a > 0], b[b > 0])", (a, b) => stats.ttestInd(a.get(a.gt(0)), b.get(b.gt(0)))],
  ...[0, 0.03, 0.2, 5].flatMap((shift) => [
    [`ttest_1samp(a, ${shift})`, (a) => stats.ttest1samp(a, shift)],
    [`ttest_ind(a + ${shift}, b[3:])`, (a, b) => stats.ttestInd(a.add(shift), b.get("3:"))],
    [`ttest_ind(a + ${shift}, b * 2, equal_var=False, alternative="less")`, (a, b) => stats.ttestInd(a.add(shift), b.mul(2), { equalVar: false, alternative: "less" })],
    [`ttest_rel(a + ${shift}, b, alternative="greater")`, (a, b) => stats.ttestRel(a.add(shift), b, { alternative: "greater" })],
    [`f_oneway(a + ${shift}, b, b[5:] * 2)`, (a, b) => stats.fOneway(a.add(shift), b, b.get("5:").mul(2))],
    [`skewtest(a + ${shift} * a * a)`, (a) => stats.skewtest(a.add(a.mul(shift).mul(a)))],
    [`kurtosistest(a + ${shift} * a ** 3)`, (a) => stats.kurtosistest(a.add(a.pow(3).mul(shift)))],
    [`normaltest(a + ${shift} * a * a)`, (a) => stats.normaltest(a.add(a.mul(shift).mul(a)))],
    [`chisquare(10000 + a * ${100 + 30 * shift}, ddof=1)`, (a) => stats.chisquare(a.mul(100 + 30 * shift).add(10000), { ddof: 1 })],
  ]),
  [`chisquare(${A}, ${B} / ${B}.sum(0) * ${A}.sum(0))`, (a, b) => stats.chisquare(counts(a), { fExp: counts(b).div(counts(b).sum({ axis: 0 })).mul(counts(a).sum({ axis: 0 })) })],
  ...["log-likelihood", "mod-log-likelihood", "freeman-tukey", "neyman", "cressie-read", 3].map((lambda) =>
    [`power_divergence(${A}, lambda_=${JSON.stringify(lambda)})`, (a) => stats.powerDivergence(counts(a), { lambda })]),
];

test("statistics and p-values agree with SciPy, far into the tails", needsPython, async () => {
  const cases = [];
  for (const shape of [[9, 4], [4000]]) {
    const arrays = [await drawn(shape), await drawn(shape)];
    for (const [expression, run] of CASES) {
      const build = (a, b) =>
        [run(a, b)].flatMap((result) => ("pvalue" in result ? [result.statistic, result.pvalue] : result));
      cases.push({ expression: `stats.${expression}`, arrays, build });
    }
  }
  await assertAgree(cases, 1e-8, true);
});

test("p-values hold for any degrees of freedom", needsPython, () => {
  const scores = [0, 1e-6, 0.3, 1, 1.7, 3, 8, 20, 35];
  const tails = [1, 2, 7.5, 60, 999, 2001, 1e5, 3e7, 1e10].flatMap((df) => [
    [`t.sf(a, ${df})`, { distribution: "t", df }, [...scores, -2]],
    [`chi2.sf(a, ${df})`, { distribution: "chi2", df }, [...scores, -0.5].map((z) => df + z * Math.sqrt(2 * df))],
    ...[2, 9, 300].map((between) => [
      `f.sf(a, ${between}, ${df})`,
      { distribution: "f", df: between, dfWithin: df },
      [0.5, ...scores.map((z) => 1 + z * Math.sqrt(2 / between))],
    ]),
  ]);
  const cases = tails.map(([tail, , values]) => ({
    expression: `stats.${tail}`,
    arrays: [new NDArray(Float64Array.from(values))],
  }));
  referenceFor(cases).forEach((expected, at) => {
    const [tail, outcome] = tails[at];
    const actual = cases[at].arrays[0].data.map((statistic) => pValueOf({ ...outcome, statistic }, "greater"));
    assertClose(new NDArray(actual), expected, tail, 1e-7, true);
  });
});

test("a test computes to its statistic and its p-value", async () => {
  assert.deepEqual(await stats.chisquare([5, 5, 5]).compute(), { statistic: 0, pvalue: 1 });
  const columns = await (await stats.ttest1samp(da.ones([4, 2]), [0, 1]).persist()).compute();
  assert.deepEqual(columns.statistic.toList(), [Infinity, NaN]);
  assert.deepEqual(columns.pvalue.toList(), [0, NaN]);
});

test("wrong samples and options are refused", async () => {
  assert.throws(() => stats.ttestRel([1, 2, 3], [1]), /one length/);
  assert.throws(() => stats.fOneway([1, 2]), /at least two/);
  assert.throws(() => stats.skewtest([1, 2], { alternative: "greatr" }), /Did you mean "greater"/);
  assert.throws(() => stats.skew([1, 2], { axis: 1 }), /no axis 1/);
  await assert.rejects(stats.chisquare([5, 5], { fExp: [0.5, 0.5] }).compute(), /same total/);
});
