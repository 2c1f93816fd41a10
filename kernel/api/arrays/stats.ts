// SciPy's descriptive statistics and tests.
import { indexAxis } from "../../array/indexing/slice.ts";
import type { ArrayExpr } from "../../array/plan/expr.ts";
import { FromBlocks } from "../../array/plan/from-blocks.ts";
import { assemblyOfTest } from "../../array/reduce/stats/finish.ts";
import type {
  AxisOptions,
  ChisquareOptions,
  DivergenceOptions,
  KurtosisOptions,
  SidedOptions,
  SkewOptions,
  TtestIndOptions,
} from "../../array/reduce/stats/statistics.ts";
import { VIEW, type View } from "../../base/views.ts";
import type { Layer, Step } from "../../graph/layer.ts";
import type { NDArray } from "../../values/ndarray.ts";
import { formatShape } from "../../values/shape.ts";
import { Collection } from "../collection.ts";
import { splitOptions } from "./algebra.ts";
import { type ArrayLike, DaskArray, exprOf } from "./dask-array.ts";
import * as statistics from "../../array/reduce/stats/statistics.ts";

/** A number for one sample, and an array for one along each line of an axis. */
type Values = NDArray<number> | number;

/** A lazy test. It computes to its statistic and its p-value. */
export class StatisticalTest extends Collection<{ statistic: Values; pvalue: Values }, ArrayExpr> {
  get statistic(): DaskArray<Values> {
    return new DaskArray(indexAxis(this.expr, 0, 0));
  }

  get pvalue(): DaskArray<Values> {
    return new DaskArray(indexAxis(this.expr, 0, 1));
  }

  /** @internal */
  assembly(expr: ArrayExpr): Step {
    return assemblyOfTest(expr);
  }

  /** @internal */
  withBlocks(blocks: Layer, { chunks, dtype }: ArrayExpr): StatisticalTest {
    return new StatisticalTest(new FromBlocks(blocks, chunks, dtype));
  }

  /** @internal */
  [VIEW](): View {
    return {
      kind: "text",
      text: `StatisticalTest { statistic, pvalue }, each ${formatShape(this.expr.shape.slice(1))}`,
    };
  }
}

function withExpected<Options extends ChisquareOptions<ArrayLike>>(
  options: Options,
): Omit<Options, "fExp"> & { fExp?: ArrayExpr } {
  return options.fExp === undefined ? (options as Omit<Options, "fExp">) : { ...options, fExp: exprOf(options.fExp) };
}

export const stats = {
  /** The central moment of a whole order. */
  moment: (a: ArrayLike, order: number, options: AxisOptions = {}): DaskArray<Values> =>
    new DaskArray(statistics.moment(exprOf(a), order, options)),
  skew: (a: ArrayLike, options: SkewOptions = {}): DaskArray<Values> =>
    new DaskArray(statistics.skew(exprOf(a), options)),
  kurtosis: (a: ArrayLike, options: KurtosisOptions = {}): DaskArray<Values> =>
    new DaskArray(statistics.kurtosis(exprOf(a), options)),

  /** Tests whether two independent samples have the same mean. */
  ttestInd: (a: ArrayLike, b: ArrayLike, options: TtestIndOptions = {}): StatisticalTest =>
    new StatisticalTest(statistics.ttestInd(exprOf(a), exprOf(b), options)),
  /** Tests whether a sample has the mean `popmean`. */
  ttest1samp: (a: ArrayLike, popmean: ArrayLike, options: SidedOptions = {}): StatisticalTest =>
    new StatisticalTest(statistics.ttest1samp(exprOf(a), exprOf(popmean), options)),
  /** Tests whether two paired samples have the same mean. */
  ttestRel: (a: ArrayLike, b: ArrayLike, options: SidedOptions = {}): StatisticalTest =>
    new StatisticalTest(statistics.ttestRel(exprOf(a), exprOf(b), options)),
  /** Tests whether several samples have the same mean. */
  fOneway: (...args: ArrayLike[] | [...ArrayLike[], AxisOptions]): StatisticalTest =>
    new StatisticalTest(statistics.fOneway(...splitOptions<AxisOptions>(args))),
  /** Tests whether observed frequencies fit the expected ones. */
  chisquare: (fObs: ArrayLike, options: ChisquareOptions<ArrayLike> = {}): StatisticalTest =>
    new StatisticalTest(statistics.powerDivergence(exprOf(fObs), withExpected(options))),
  /** The same as `chisquare`, by any statistic of the Cressie-Read family. */
  powerDivergence: (fObs: ArrayLike, options: DivergenceOptions<ArrayLike> = {}): StatisticalTest =>
    new StatisticalTest(statistics.powerDivergence(exprOf(fObs), withExpected(options))),
  /** Tests whether a sample has the skewness of a normal distribution. */
  skewtest: (a: ArrayLike, options: SidedOptions = {}): StatisticalTest =>
    new StatisticalTest(statistics.skewtest(exprOf(a), options)),
  /** Tests whether a sample has the kurtosis of a normal distribution. */
  kurtosistest: (a: ArrayLike, options: SidedOptions = {}): StatisticalTest =>
    new StatisticalTest(statistics.kurtosistest(exprOf(a), options)),
  /** Tests both at once. */
  normaltest: (a: ArrayLike, options: AxisOptions = {}): StatisticalTest =>
    new StatisticalTest(statistics.normaltest(exprOf(a), options)),
};
