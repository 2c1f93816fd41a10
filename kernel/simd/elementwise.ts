// The element-wise operations, a row each. A row without `rewrite` runs the primitive of its name in assembly/.
import { isFloat, type NumericType, type Scalar } from "./numeric-types.ts";
import { floatFor, isInteger, isUnsigned, rangeOf } from "./promotion.ts";
import type { Term } from "./term.ts";

/** What a rewrite builds its terms with. */
export interface Builder {
  readonly apply: (op: ElementwiseOp, args: readonly (Term | Scalar)[]) => Term;
  readonly cast: (term: Term, type: NumericType) => Term;
}

export interface Elementwise {
  readonly arity: 1 | 2 | 3;
  /** The type that the operands are cast to, given their promoted type, or undefined if that is refused. */
  readonly computesIn?: (promoted: NumericType) => NumericType | undefined;
  /** What to do about a refused type. */
  readonly hint?: string;
  /** For a comparison, whose result is bool: its answer when the first operand is less, and when it is greater. */
  readonly answers?: readonly [less: boolean, greater: boolean];
  /** Spells the operation in terms of others, for operands that are cast already. */
  readonly rewrite?: Rewrite;
  /** What it means when the primitive traps. */
  readonly failure?: string;
}

type Rewrite = (args: readonly Term[], build: Builder) => Term | undefined;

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

function inFloat64(op: "exp" | "log"): Rewrite {
  return ([a], { apply, cast }) => (a.type === "float64" ? undefined : cast(apply(op, [cast(a, "float64")]), a.type));
}

const keepWhole: Rewrite = ([a]) => (isFloat(a.type) ? undefined : a);

const keepUnsigned: Rewrite = ([a]) => (a.type === "bool" || isUnsigned(a.type) ? a : undefined);

const flipBits: Rewrite = ([a], { apply }) => {
  if (!isInteger(a.type)) return apply("xor", [a, true]);
  return apply("xor", [a, isUnsigned(a.type) ? rangeOf(a.type)[1] : -1]);
};

const easyPowers: Rewrite = ([base, exponent], { apply }) => {
  const power = exponent.kind === "constant" ? Number(exponent.value) : undefined;
  if (power === 2) return apply("mul", [base, base]);
  return power === 0.5 ? apply("sqrt", [base]) : undefined;
};

const differsFromItself: Rewrite = ([a], { apply }) => apply("ne", [a, a]);

export const ELEMENTWISE = {
  add: { arity: 2, rewrite: onBools("or") },
  sub: { arity: 2, ...SIGNED },
  mul: { arity: 2, rewrite: onBools("and") },
  div: { arity: 2, computesIn: (type: NumericType) => (isFloat(type) ? type : "float64") },
  floordiv: { arity: 2, ...COUNTING },
  mod: { arity: 2, ...COUNTING },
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
  sqrt: { arity: 1, computesIn: floatFor },
  exp: { arity: 1, computesIn: floatFor, rewrite: inFloat64("exp") },
  log: { arity: 1, computesIn: floatFor, rewrite: inFloat64("log") },
  floor: { arity: 1, rewrite: keepWhole },
  ceil: { arity: 1, rewrite: keepWhole },
  isnan: { arity: 1, rewrite: differsFromItself },
  where: { arity: 3 },
} as const;

export type ElementwiseOp = keyof typeof ELEMENTWISE;

export function rowOf(op: ElementwiseOp): Elementwise {
  return ELEMENTWISE[op];
}
