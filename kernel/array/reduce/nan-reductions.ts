// The reductions that leave out NaN.
import { apply } from "../../compute/elementwise/ir.ts";
import { isFloat } from "../../values/numeric-types.ts";
import { astype, elementwise, mapValues } from "../plan/blockwise.ts";
import type { ArrayExpr } from "../plan/expr.ts";
import { reduce, type ReduceOptions, type VarianceOptions } from "./reductions.ts";

export function replaceNaN(array: ArrayExpr, by: number): ArrayExpr {
  if (!isFloat(array.dtype)) return array;
  return mapValues("replace-nan", [array], ([value]) => apply("where", [apply("eq", [value, value]), value, by]));
}

function mean(array: ArrayExpr, options: ReduceOptions): ArrayExpr {
  return elementwise("div", [reduce("nansum", array, options), reduce("count", array, options)]);
}

function variance(array: ArrayExpr, { ddof = 0, ...options }: VarianceOptions): ArrayExpr {
  const wide = astype(array, "float64");
  const squares = mapValues(
    "squared-deviation",
    [wide, mean(wide, { ...options, keepdims: true })],
    ([value, centre]) =>
      apply("where", [apply("eq", [value, value]), apply("pow", [apply("sub", [value, centre]), 2]), 0]),
  );
  return mapValues("nanvar", [reduce("sum", squares, options), reduce("count", wide, options)], ([total, count]) => {
    const divisor = apply("sub", [count, ddof]);
    return apply("where", [apply("gt", [divisor, 0]), apply("div", [total, divisor]), NaN]);
  });
}

const FORMS = {
  sum: (array, options) => reduce("nansum", array, options),
  prod: (array, options) => reduce("prod", replaceNaN(array, 1), options),
  min: (array, options) => reduce("nanmin", array, options),
  max: (array, options) => reduce("nanmax", array, options),
  mean,
  var: variance,
  std: (array, options) => elementwise("sqrt", [variance(array, options)]),
} satisfies Record<string, (array: ArrayExpr, options: VarianceOptions) => ArrayExpr>;

export type NaNReductionName = keyof typeof FORMS;

export function reduceSkippingNaN(name: NaNReductionName, array: ArrayExpr, options: VarianceOptions = {}): ArrayExpr {
  const plain = reduce(name, array, options);
  return isFloat(array.dtype) ? astype(FORMS[name](array, options), plain.dtype) : plain;
}
