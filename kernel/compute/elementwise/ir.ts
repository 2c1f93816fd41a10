// A term is a typed element-wise formula, as plain data. Building one settles every type, so running it checks none.
import { DaskError } from "../../base/errors.ts";
import { isFloat, itemSize, type NumericType, type Scalar } from "../../values/numeric-types.ts";
import { isInteger, isScalar, promote, promoteWithScalar, rangeOf, typeOfScalar } from "../../values/promotion.ts";
import { type Elementwise, type ElementwiseOp, rowOf } from "./functions.ts";

export type Term = { readonly type: NumericType } & (
  | { readonly kind: "input"; readonly index: number }
  /** The value is a bigint for the 64-bit integers, and a number for every other type. */
  | { readonly kind: "constant"; readonly value: number | bigint }
  | { readonly kind: "cast"; readonly args: readonly [Term] }
  | { readonly kind: "apply"; readonly op: ElementwiseOp; readonly args: readonly Term[] }
);

type Answers = NonNullable<Elementwise["answers"]>;

export function input(index: number, type: NumericType): Term {
  return { kind: "input", type, index };
}

export function constant(value: Scalar, type: NumericType): Term {
  return { kind: "constant", type, value: converterTo(type)(value) };
}

/** Converts scalars to what a typed array of the type takes. It cuts a fraction and refuses what is out of range. */
export function converterTo(type: NumericType): (value: Scalar) => number | bigint {
  if (isFloat(type)) return Number;
  if (type === "bool") return (value) => Number(Number(value) !== 0);
  const [least, greatest] = rangeOf(type);
  const convert = itemSize(type) === 8 ? BigInt : Number;
  return (value) => {
    const whole = typeof value === "bigint" ? value : Math.trunc(Number(value));
    if (whole >= least && whole <= greatest) return convert(whole);
    throw new DaskError(`${value} does not fit in ${type}, which holds ${least} to ${greatest}. Use a wider type.`);
  };
}

export function cast(term: Term, type: NumericType): Term {
  if (term.type === type) return term;
  return type === "bool" ? apply("ne", [term, 0]) : { kind: "cast", type, args: [term] };
}

/** A bare scalar adapts to the other operand, as a Python scalar does in NumPy 2. */
export function apply(op: ElementwiseOp, args: readonly (Term | Scalar)[]): Term {
  const { arity, answers, computesIn, gives = answers && "bool", hint, rewrite } = rowOf(op);
  if (args.length !== arity)
    throw new DaskError(`${op} takes ${arity} operand${arity > 1 ? "s" : ""}, not ${args.length}.`);
  const exact = answers && compareIntegers(op, answers, args[0], args[1]);
  if (exact) return exact;

  const conditions = op === "where" ? [coerce(args[0], "bool")] : [];
  const values = args.slice(conditions.length);
  const promoted = promoteAll(values);
  const type = computesIn ? computesIn(promoted) : promoted;
  if (type === undefined) throw new DaskError(`${op} is not defined for ${promoted}. ${hint}`);
  const operands = [...conditions, ...values.map((value) => coerce(value, type))];
  return rewrite?.(operands, { apply, cast }, op) ?? { kind: "apply", type: gives ?? type, op, args: operands };
}

function coerce(value: Term | Scalar, type: NumericType): Term {
  return isScalar(value) ? constant(value, type) : cast(value, type);
}

function promoteAll(values: readonly (Term | Scalar)[]): NumericType {
  const types = values.flatMap((value) => (isScalar(value) ? [] : [value.type]));
  const scalars = values.filter(isScalar);
  if (types.length === 0) return scalars.map(typeOfScalar).reduce(promote);
  return scalars.reduce(promoteWithScalar, types.reduce(promote));
}

/** Handles the comparisons of integers for which promotion would round or overflow. */
function compareIntegers(op: ElementwiseOp, answers: Answers, a: Term | Scalar, b: Term | Scalar): Term | undefined {
  const [less, greater] = answers;
  if (isScalar(a)) {
    if (!isScalar(b)) return compareWithScalar([greater, less], b, a);
    return compareWithScalar(answers, constant(a, typeOfScalar(a)), b);
  }
  if (isScalar(b)) return compareWithScalar(answers, a, b);
  if (!isInteger(a.type) || !isInteger(b.type) || isInteger(promote(a.type, b.type))) return undefined;
  const [signed, ifNegative] = a.type === "uint64" ? [b, greater] : [a, less];
  return apply("where", [apply("lt", [signed, 0]), ifNegative, apply(op, [cast(a, "uint64"), cast(b, "uint64")])]);
}

function compareWithScalar([less, greater]: Answers, term: Term, scalar: Scalar): Term | undefined {
  if (isFloat(term.type) || typeof scalar === "boolean") return undefined;
  const [least, greatest] = rangeOf(term.type);
  if (Number.isNaN(scalar)) return constant(less && greater, "bool");
  if (scalar < least) return constant(greater, "bool");
  if (scalar > greatest) return constant(less, "bool");
  if (typeof scalar === "bigint" || Number.isInteger(scalar)) return undefined;
  if (less === greater) return constant(less, "bool");
  return apply(less ? "le" : "gt", [term, Math.floor(scalar)]);
}

export function argsOf(term: Term): readonly Term[] {
  return "args" in term ? term.args : [];
}

/** The term with each input replaced by a term of the same type. */
export function substitute(root: Term, inputs: readonly Term[]): Term {
  const replaced = new Map<Term, Term>();
  const replace = (term: Term): Term => {
    if (term.kind === "input") return inputs[term.index];
    if (term.kind === "constant") return term;
    if (!replaced.has(term)) replaced.set(term, { ...term, args: term.args.map(replace) } as Term);
    return replaced.get(term) as Term;
  };
  return replace(root);
}
