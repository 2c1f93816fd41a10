import { checkCount, DaskError } from "../../base/errors.ts";
import { apply } from "../../compute/elementwise/ir.ts";
import { formatShape } from "../../values/shape.ts";
import { expandDims, squeeze, transpose } from "../indexing/axes.ts";
import { concatenate } from "../indexing/concatenate.ts";
import { elementwise, mapValues } from "../plan/blockwise.ts";
import type { ArrayExpr } from "../plan/expr.ts";
import { eye } from "../plan/eye.ts";
import { reduce } from "../reduce/reductions.ts";
import { countAlong, deviations } from "../reduce/stats/summaries.ts";
import { matmul } from "./products.ts";

export interface CorrcoefOptions {
  /** Whether each row is a variable, as by default, or each column. */
  readonly rowvar?: boolean;
}

export interface CovOptions extends CorrcoefOptions {
  /** Whether `ddof` is by default 0, not 1. */
  readonly bias?: boolean;
  /** The divisor is the number of observations less this. */
  readonly ddof?: number;
}

export function cov(arrays: readonly ArrayExpr[], options: CovOptions): ArrayExpr {
  if (options.bias && options.ddof) throw new DaskError("cov takes bias or ddof, not both. bias means a ddof of 0.");
  const ddof = checkCount("ddof", options.ddof ?? (options.bias ? 0 : 1));
  const { products, count } = productsOfDeviations("cov", arrays, options);
  return scalarIfAlone(
    mapValues("cov", [products, count], ([sum, n]) =>
      apply("div", [sum, apply("maximum", [apply("sub", [n, ddof]), 0])]),
    ),
  );
}

export function corrcoef(arrays: readonly ArrayExpr[], options: CorrcoefOptions): ArrayExpr {
  const { products } = productsOfDeviations("corrcoef", arrays, options);
  const diagonal = elementwise("where", [eye(products.shape[0], { dtype: "bool" }), products, 0]);
  const lengths = elementwise("sqrt", [reduce("sum", diagonal, { axis: 0 })]);
  return scalarIfAlone(
    mapValues("corrcoef", [products, expandDims(lengths, 1), lengths], ([product, row, column]) => {
      const correlation = apply("div", [apply("div", [product, row]), column]);
      return apply("maximum", [apply("minimum", [correlation, 1]), -1]);
    }),
  );
}

function productsOfDeviations(
  name: string,
  arrays: readonly ArrayExpr[],
  { rowvar = true }: CorrcoefOptions,
): { products: ArrayExpr; count: ArrayExpr } {
  const observations = rowvar ? 1 : 0;
  const matrices = arrays.map((array) => {
    const { length } = array.chunks;
    if (length === 1 || length === 2) return length === 1 ? expandDims(array, 1 - observations) : array;
    throw new DaskError(`${name} takes vectors or matrices, not an array of shape ${formatShape(array.shape)}.`);
  });
  const each = matrices.map((matrix) => deviations(matrix, observations));
  const centred = each.length === 1 ? each[0] : concatenate(each, 1 - observations);
  const products = observations === 1 ? matmul(centred, transpose(centred)) : matmul(transpose(centred), centred);
  return { products, count: countAlong(matrices[0], observations) };
}

function scalarIfAlone(matrix: ArrayExpr): ArrayExpr {
  return matrix.size === 1 ? squeeze(matrix) : matrix;
}
