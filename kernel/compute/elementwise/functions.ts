// The element-wise operations, a row each. A row without `rewrite` runs the primitive of its name in assembly/.
import { isFloat, itemSize, type NumericType, type Scalar } from "../../values/numeric-types.ts";
import { floatFor, isInteger, isUnsigned, rangeOf, widestOfKind } from "../../values/promotion.ts";

/** All that a rewrite knows of an IR node. Only a constant has a value. */
interface Operand {
  readonly type: NumericType;
  readonly value?: number | bigint;
}

/** What a rewrite builds its nodes with. */
interface Builder<Node> {
  readonly apply: (op: ElementwiseOp, args: readonly (Node | Scalar)[]) => Node;
  readonly cast: (node: Node, type: NumericType) => Node;
}

export interface Elementwise {
  readonly arity: 1 | 2 | 3;
  /** The type that the operands are cast to, given their promoted type, or undefined if that is refused. */
  readonly computesIn?: (promoted: NumericType) => NumericType | undefined;
  /** What to do about a refused type. */
  readonly hint?: string;
  /** For a comparison, whose result is bool: its answer when the first operand is less, and when it is greater. */
  readonly answers?: readonly [less: boolean, greater: boolean];
  /** The type of its result, if it is no comparison and that is not the type that it computes in. */
  readonly gives?: NumericType;
  /** Writes the operation in terms of others, for operands that are cast already. */
  readonly rewrite?: Rewrite;
  /** What it means when the primitive traps. */
  readonly failure?: string;
}

type Rewrite = <Node extends Operand>(
  args: readonly Node[],
  build: Builder<Node>,
  op: ElementwiseOp,
) => Node | undefined;

const SIGNED = {
  computesIn: (type: NumericType) => (type === "bool" ? undefined : type),
  hint: 'Use xor or not, or astype("int64") first.',
};
const BITWISE = {
  computesIn: (type: NumericType) => (isFloat(type) ? undefined : type),
  hint: "It takes bools and integers: compare the values first, as in x.gt(0).",
};
const COUNTING = { computesIn: (type: NumericType) => (type === "bool" ? "int8" : type) };

function onBools(op: "and" | "or"): Rewrite {
  return (args, { apply }) => (args[0].type === "bool" ? apply(op, args) : undefined);
}

function mirrorOf(op: "lt" | "le"): Rewrite {
  return ([a, b], { apply }) => apply(op, [b, a]);
}

/** For a primitive that exists only for the types of 64 bits. */
const widened: Rewrite = (args, { apply, cast }, op) => {
  const [{ type }] = args;
  if (itemSize(type) === 8) return undefined;
  const wide = args.map((arg) => cast(arg, widestOfKind(type)));
  return cast(apply(op, wide), type);
};

const FLOATING = { computesIn: floatFor };
const IN_FLOAT64 = { ...FLOATING, rewrite: widened };
const LOGICAL = { computesIn: (): NumericType => "bool" };
const SHIFTING = {
  computesIn: (type: NumericType) => BITWISE.computesIn(COUNTING.computesIn(type)),
  hint: "It takes integers.",
};

const OVERFLOW_TEST = { arity: 2, computesIn: (): NumericType => "int64", gives: "bool" } as const;

function sameAs(op: "round" | "and" | "or" | "xor" | "not"): Rewrite {
  return (args, { apply }) => apply(op, args);
}

function scaledBy(factor: number): Rewrite {
  return ([a], { apply }) => apply("mul", [a, factor]);
}

function magnitudeIs(op: "eq" | "lt", bound: number): Rewrite {
  return ([a], { apply }) => apply(op, [apply("abs", [a]), bound]);
}

function unlessFloats(op: "minimum" | "maximum"): Rewrite {
  return (args, { apply }) => (isFloat(args[0].type) ? undefined : apply(op, args));
}

const keepWhole: Rewrite = ([a]) => (isFloat(a.type) ? undefined : a);

const keepUnsigned: Rewrite = ([a]) => (a.type === "bool" || isUnsigned(a.type) ? a : undefined);

const flipBits: Rewrite = ([a], { apply }) => {
  if (!isInteger(a.type)) return apply("xor", [a, true]);
  return apply("xor", [a, isUnsigned(a.type) ? rangeOf(a.type)[1] : -1]);
};

const easyPowers: Rewrite = (args, build, op) => {
  const [base, exponent] = args;
  const power = Number(exponent.value);
  if (power === 2) return build.apply("mul", [base, base]);
  if (power === 3) return build.apply("mul", [build.apply("mul", [base, base]), base]);
  if (power === -1 && isFloat(base.type)) return build.apply("div", [1, base]);
  if (power === 0.5) return build.apply("sqrt", [base]);
  return isFloat(base.type) ? widened(args, build, op) : undefined;
};

const signOf: Rewrite = ([a], { apply }) => {
  if (isUnsigned(a.type)) return apply("minimum", [a, 1]);
  return isFloat(a.type) ? undefined : apply("maximum", [apply("minimum", [a, 1]), -1]);
};

const hasSignBit: Rewrite = ([a], { apply }) => apply("lt", [apply("copysign", [1, a]), 0]);

const squared: Rewrite = ([a], { apply }) => apply("mul", [a, a]);

const inverted: Rewrite = ([a], { apply }) =>
  isFloat(a.type) ? apply("div", [1, a]) : apply("where", [apply("eq", [apply("abs", [a]), 1]), a, 0]);

const angleOfSlope: Rewrite = ([a], { apply }) => apply("arctan2", [a, 1]);

const logOfSum: Rewrite = ([a, b], { apply }) => {
  // Equal infinities have no difference.
  const gap = apply("where", [apply("eq", [a, b]), 0, apply("abs", [apply("sub", [a, b])])]);
  return apply("add", [apply("maximum", [a, b]), apply("log1p", [apply("exp", [apply("neg", [gap])])])]);
};

const differsFromItself: Rewrite = ([a], { apply }) => apply("ne", [a, a]);

export const ELEMENTWISE = {
  add: { arity: 2, rewrite: onBools("or") },
  sub: { arity: 2, ...SIGNED },
  mul: { arity: 2, rewrite: onBools("and") },
  div: { arity: 2, computesIn: (type: NumericType) => (isFloat(type) ? type : "float64") },
  floordiv: { arity: 2, ...COUNTING, rewrite: widened },
  mod: { arity: 2, ...COUNTING, rewrite: widened },
  pow: {
    arity: 2,
    ...COUNTING,
    rewrite: easyPowers,
    failure: 'An integer cannot be raised to a negative integer power. Use astype("float64") first.',
  },
  neg: { arity: 1, ...SIGNED },
  abs: { arity: 1, rewrite: keepUnsigned },
  eq: { arity: 2, answers: [false, false] },
  ne: { arity: 2, answers: [true, true] },
  lt: { arity: 2, answers: [true, false] },
  le: { arity: 2, answers: [true, false] },
  gt: { arity: 2, answers: [false, true], rewrite: mirrorOf("lt") },
  ge: { arity: 2, answers: [false, true], rewrite: mirrorOf("le") },
  and: { arity: 2, ...BITWISE },
  or: { arity: 2, ...BITWISE },
  xor: { arity: 2, ...BITWISE },
  not: { arity: 1, ...BITWISE, rewrite: flipBits },
  minimum: { arity: 2 },
  maximum: { arity: 2 },
  fmin: { arity: 2, rewrite: unlessFloats("minimum") },
  fmax: { arity: 2, rewrite: unlessFloats("maximum") },
  logicalAnd: { arity: 2, ...LOGICAL, rewrite: sameAs("and") },
  logicalOr: { arity: 2, ...LOGICAL, rewrite: sameAs("or") },
  logicalXor: { arity: 2, ...LOGICAL, rewrite: sameAs("xor") },
  logicalNot: { arity: 1, ...LOGICAL, rewrite: sameAs("not") },
  leftShift: { arity: 2, ...SHIFTING },
  rightShift: { arity: 2, ...SHIFTING },
  square: { arity: 1, ...COUNTING, rewrite: squared },
  reciprocal: { arity: 1, ...COUNTING, rewrite: inverted },
  sqrt: { arity: 1, ...FLOATING },
  exp: { arity: 1, ...FLOATING },
  log: { arity: 1, ...FLOATING },
  sin: { arity: 1, ...FLOATING },
  cos: { arity: 1, ...FLOATING },
  tan: { arity: 1, ...IN_FLOAT64 },
  cbrt: { arity: 1, ...IN_FLOAT64 },
  expm1: { arity: 1, ...FLOATING },
  log2: { arity: 1, ...FLOATING },
  log10: { arity: 1, ...FLOATING },
  log1p: { arity: 1, ...IN_FLOAT64 },
  arcsin: { arity: 1, ...FLOATING },
  arccos: { arity: 1, ...FLOATING },
  arctan: { arity: 1, ...FLOATING, rewrite: angleOfSlope },
  sinh: { arity: 1, ...FLOATING },
  cosh: { arity: 1, ...FLOATING },
  tanh: { arity: 1, ...FLOATING },
  arcsinh: { arity: 1, ...IN_FLOAT64 },
  arccosh: { arity: 1, ...IN_FLOAT64 },
  arctanh: { arity: 1, ...IN_FLOAT64 },
  arctan2: { arity: 2, ...FLOATING },
  hypot: { arity: 2, ...IN_FLOAT64 },
  exp2: { arity: 1, ...FLOATING },
  logaddexp: { arity: 2, ...FLOATING, rewrite: logOfSum },
  degrees: { arity: 1, ...FLOATING, rewrite: scaledBy(180 / Math.PI) },
  radians: { arity: 1, ...FLOATING, rewrite: scaledBy(Math.PI / 180) },
  floor: { arity: 1, rewrite: keepWhole },
  ceil: { arity: 1, rewrite: keepWhole },
  trunc: { arity: 1, rewrite: keepWhole },
  /** Halves go to the even neighbour. */
  round: { arity: 1, rewrite: keepWhole },
  rint: { arity: 1, ...FLOATING, rewrite: sameAs("round") },
  sign: { arity: 1, ...SIGNED, hint: 'Use astype("int64") first.', rewrite: signOf },
  signbit: { arity: 1, ...FLOATING, rewrite: hasSignBit },
  copysign: { arity: 2, ...FLOATING },
  isnan: { arity: 1, rewrite: differsFromItself },
  isinf: { arity: 1, rewrite: magnitudeIs("eq", Infinity) },
  isfinite: { arity: 1, rewrite: magnitudeIs("lt", Infinity) },
  where: { arity: 3 },
  addOverflows: OVERFLOW_TEST,
  subOverflows: OVERFLOW_TEST,
  mulOverflows: OVERFLOW_TEST,
  /** An integer less the nearest float64, exactly. */
  roundingError: { arity: 1, computesIn: widestOfKind, gives: "float64" },
} as const;

export type ElementwiseOp = keyof typeof ELEMENTWISE;

export function rowOf(op: ElementwiseOp): Elementwise {
  return ELEMENTWISE[op];
}
