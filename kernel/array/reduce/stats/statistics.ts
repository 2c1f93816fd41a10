// The functions of `da.stats`: which summaries each takes, and which formula finishes it.
import { checkCount, DaskError } from "../../../base/errors.ts";
import { apply, type IrNode } from "../../../compute/elementwise/ir.ts";
import { formatShape } from "../../../values/shape.ts";
import { astype, elementwise, mapValues } from "../../plan/blockwise.ts";
import { checkFinite } from "../../plan/checks.ts";
import { filled } from "../../plan/creation.ts";
import type { ArrayExpr } from "../../plan/expr.ts";
import { reduce } from "../reductions.ts";
import { finishMeasure, finishTest } from "./finish.ts";
import type { Alternative } from "./p-values.ts";
import { type Along, centralMoment, countAlong, meanAlong, summarize } from "./summaries.ts";

export interface AxisOptions {
  /** The axis along which a sample lies, or null for the whole array. By default, 0. */
  readonly axis?: Along;
}

export interface SkewOptions extends AxisOptions {
  /** If false, the result is corrected for the sample's size. */
  readonly bias?: boolean;
}

export interface KurtosisOptions extends SkewOptions {
  /** Whether 3 is subtracted, as by default, so that a normal distribution has 0. */
  readonly fisher?: boolean;
}

export interface SidedOptions extends AxisOptions {
  /** By default, `"two-sided"`. */
  readonly alternative?: Alternative;
}

export interface TtestIndOptions extends SidedOptions {
  /** If false, it is Welch's test. */
  readonly equalVar?: boolean;
}

export interface ChisquareOptions<Frequencies> extends AxisOptions {
  /** The expected frequencies. By default, all are equal. */
  readonly fExp?: Frequencies;
  /** The degrees of freedom are the number of frequencies, less 1, less this. */
  readonly ddof?: number;
}

export interface DivergenceOptions<Frequencies> extends ChisquareOptions<Frequencies> {
  /** The power of the Cressie-Read statistic. By default, 1. */
  readonly lambda?: number | keyof typeof POWERS;
}

const POWERS = {
  pearson: 1,
  "log-likelihood": 0,
  "freeman-tukey": -0.5,
  "mod-log-likelihood": -1,
  neyman: -2,
  "cressie-read": 2 / 3,
};

const axisIn = ({ axis = 0 }: AxisOptions): Along => axis;

const alternativeIn = ({ alternative = "two-sided" }: SidedOptions): Alternative => alternative;

function likeInput(result: ArrayExpr, { dtype }: ArrayExpr): ArrayExpr {
  return dtype === "float32" ? astype(result, dtype) : result;
}

export function moment(a: ArrayExpr, order: number, options: AxisOptions): ArrayExpr {
  return likeInput(centralMoment(a, checkCount("The order of a moment", order), axisIn(options)), a);
}

export function skew(a: ArrayExpr, options: SkewOptions): ArrayExpr {
  const summaries = summarize(a, axisIn(options), [2, 3]);
  return likeInput(finishMeasure((options.bias ?? true) ? "skew" : "unbiasedSkew", summaries), a);
}

export function kurtosis(a: ArrayExpr, options: KurtosisOptions): ArrayExpr {
  const summaries = summarize(a, axisIn(options), [2, 4]);
  const pearson = finishMeasure((options.bias ?? true) ? "kurtosis" : "unbiasedKurtosis", summaries);
  return likeInput((options.fisher ?? true) ? elementwise("sub", [pearson, 3]) : pearson, a);
}

export function ttest1samp(a: ArrayExpr, popmean: ArrayExpr, options: SidedOptions): ArrayExpr {
  const summaries = summarize(a, axisIn(options));
  return finishTest("oneSample", [...summaries, popmean], alternativeIn(options));
}

export function ttestRel(a: ArrayExpr, b: ArrayExpr, options: SidedOptions): ArrayExpr {
  const axis = axisIn(options);
  const [first, second] = [a, b].map(({ shape, size }) => (axis === null ? size : Number(shape.at(axis))));
  if (Math.abs(first - second) > 0) {
    throw new DaskError(
      `ttestRel pairs up samples of one length, not ${formatShape(a.shape)} and ${formatShape(b.shape)}.`,
    );
  }
  const differences = elementwise("sub", [astype(a, "float64"), astype(b, "float64")]);
  return ttest1samp(differences, filled("zero", 0, "float64", []), options);
}

export function ttestInd(a: ArrayExpr, b: ArrayExpr, options: TtestIndOptions): ArrayExpr {
  const axis = axisIn(options);
  const test = (options.equalVar ?? true) ? "pooled" : "welch";
  return finishTest(test, [...summarize(a, axis), ...summarize(b, axis)], alternativeIn(options));
}

export function fOneway(samples: readonly ArrayExpr[], options: AxisOptions): ArrayExpr {
  const axis = axisIn(options);
  if (samples.length < 2) throw new DaskError("fOneway compares at least two samples, each an argument of its own.");
  return finishTest(
    "oneWay",
    samples.flatMap((sample) => summarize(sample, axis)),
  );
}

export function skewtest(a: ArrayExpr, options: SidedOptions): ArrayExpr {
  return finishTest("skewness", summarize(a, axisIn(options), [2, 3]), alternativeIn(options));
}

export function kurtosistest(a: ArrayExpr, options: SidedOptions): ArrayExpr {
  return finishTest("kurtosis", summarize(a, axisIn(options), [2, 4]), alternativeIn(options));
}

export function normaltest(a: ArrayExpr, options: AxisOptions): ArrayExpr {
  return finishTest("normality", summarize(a, axisIn(options), [2, 3, 4]));
}

export function powerDivergence(fObs: ArrayExpr, options: DivergenceOptions<ArrayExpr>): ArrayExpr {
  const axis = axisIn(options);
  const { fExp = meanAlong(fObs, axis, true), ddof = 0, lambda = 1 } = options;
  const power = typeof lambda === "string" ? POWERS[lambda] : checkFinite("lambda", lambda);
  const frequencies = [astype(fObs, "float64"), astype(fExp, "float64")];
  const terms = mapValues("divergence", frequencies, ([observed, expected]) => divergenceOf(observed, expected, power));
  const totals = [0, 1].map((at) =>
    reduce(
      "sum",
      mapValues("total", frequencies, (values) => values[at]),
      { axis },
    ),
  );
  const df = elementwise("sub", [countAlong(terms, axis), 1 + checkFinite("ddof", ddof)]);
  return finishTest("divergence", [reduce("sum", terms, { axis }), df, ...totals]);
}

function divergenceOf(observed: IrNode, expected: IrNode, power: number): IrNode {
  if (power === 1) return apply("div", [apply("square", [apply("sub", [observed, expected])]), expected]);
  if (power === -1) return divergenceOf(expected, observed, 0);
  const ratio = apply("div", [observed, expected]);
  if (power === 0)
    return apply("where", [
      apply("eq", [observed, 0]),
      0,
      apply("mul", [apply("mul", [observed, 2]), apply("log", [ratio])]),
    ]);
  return apply("div", [
    apply("mul", [observed, apply("sub", [apply("pow", [ratio, power]), 1])]),
    (power * (power + 1)) / 2,
  ]);
}
