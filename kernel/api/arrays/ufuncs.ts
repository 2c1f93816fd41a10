// NumPy's element-wise functions. Those for operators let a scalar come first, as in `da.divide(1, x)`.
import { mapValues } from "../../array/plan/blockwise.ts";
import type { ElementwiseOp } from "../../compute/elementwise/functions.ts";
import { roundTo } from "../../compute/elementwise/rounding.ts";
import { applyToArrays, type ArrayLike, DaskArray, exprOf } from "./dask-array.ts";

export interface RoundOptions {
  /** By default, 0. */
  readonly decimals?: number;
}

function unary(op: ElementwiseOp): (x: ArrayLike) => DaskArray {
  return (...operands) => applyToArrays(op, operands);
}

function binary(op: ElementwiseOp): (a: ArrayLike, b: ArrayLike) => DaskArray {
  return (...operands) => applyToArrays(op, operands);
}

export const ufuncs = {
  add: binary("add"),
  subtract: binary("sub"),
  multiply: binary("mul"),
  divide: binary("div"),
  floorDivide: binary("floordiv"),
  mod: binary("mod"),
  remainder: binary("mod"),
  power: binary("pow"),
  negative: unary("neg"),
  abs: unary("abs"),
  absolute: unary("abs"),
  sign: unary("sign"),
  square: unary("square"),
  reciprocal: unary("reciprocal"),
  sqrt: unary("sqrt"),
  cbrt: unary("cbrt"),
  hypot: binary("hypot"),
  copysign: binary("copysign"),
  minimum: binary("minimum"),
  maximum: binary("maximum"),
  fmin: binary("fmin"),
  fmax: binary("fmax"),

  exp: unary("exp"),
  exp2: unary("exp2"),
  expm1: unary("expm1"),
  log: unary("log"),
  log2: unary("log2"),
  log10: unary("log10"),
  log1p: unary("log1p"),
  logaddexp: binary("logaddexp"),

  sin: unary("sin"),
  cos: unary("cos"),
  tan: unary("tan"),
  arcsin: unary("arcsin"),
  arccos: unary("arccos"),
  arctan: unary("arctan"),
  arctan2: binary("arctan2"),
  sinh: unary("sinh"),
  cosh: unary("cosh"),
  tanh: unary("tanh"),
  arcsinh: unary("arcsinh"),
  arccosh: unary("arccosh"),
  arctanh: unary("arctanh"),
  degrees: unary("degrees"),
  radians: unary("radians"),
  rad2deg: unary("degrees"),
  deg2rad: unary("radians"),

  floor: unary("floor"),
  ceil: unary("ceil"),
  trunc: unary("trunc"),
  rint: unary("rint"),
  isnan: unary("isnan"),
  isinf: unary("isinf"),
  isfinite: unary("isfinite"),
  signbit: unary("signbit"),

  equal: binary("eq"),
  notEqual: binary("ne"),
  less: binary("lt"),
  lessEqual: binary("le"),
  greater: binary("gt"),
  greaterEqual: binary("ge"),
  logicalAnd: binary("logicalAnd"),
  logicalOr: binary("logicalOr"),
  logicalXor: binary("logicalXor"),
  logicalNot: unary("logicalNot"),
  bitwiseAnd: binary("and"),
  bitwiseOr: binary("or"),
  bitwiseXor: binary("xor"),
  invert: unary("not"),
  leftShift: binary("leftShift"),
  rightShift: binary("rightShift"),

  /** Rounds to `decimals` places, halves to the even neighbour. Negative `decimals` round to tens, hundreds and so on. */
  round(x: ArrayLike, options: RoundOptions = {}): DaskArray {
    return new DaskArray(mapValues("round", [exprOf(x)], ([value]) => roundTo(value, options.decimals ?? 0)));
  },
};
