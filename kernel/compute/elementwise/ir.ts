// An IR node is a typed element-wise expression, as plain data. Building one settles every type, so running it checks none.
import { DaskError } from "../../base/errors.ts";
import { isFloat, itemSize, type NumericType, type Scalar } from "../../values/numeric-types.ts";
import { isInteger, isScalar, promote, promoteWithScalar, rangeOf, typeOfScalar } from "../../values/promotion.ts";
import { type Elementwise, type ElementwiseOp, rowOf } from "./functions.ts";

export type IrNode = { readonly type: NumericType } & (
  | { readonly kind: "input"; readonly index: number }
  /** The value is a bigint for the 64-bit integers, and a number for every other type. */
  | { readonly kind: "constant"; readonly value: number | bigint }
  | { readonly kind: "cast"; readonly args: readonly [IrNode] }
  | { readonly kind: "apply"; readonly op: ElementwiseOp; readonly args: readonly IrNode[] }
);

type Answers = NonNullable<Elementwise["answers"]>;

export function input(index: number, type: NumericType): IrNode {
  return { kind: "input", type, index };
}

export function constant(value: Scalar, type: NumericType): IrNode {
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

export function cast(node: IrNode, type: NumericType): IrNode {
  if (node.type === type) return node;
  return type === "bool" ? apply("ne", [node, 0]) : { kind: "cast", type, args: [node] };
}

/** A bare scalar adapts to the other operand, as a Python scalar does in NumPy 2. */
export function apply(op: ElementwiseOp, args: readonly (IrNode | Scalar)[]): IrNode {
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

function coerce(value: IrNode | Scalar, type: NumericType): IrNode {
  return isScalar(value) ? constant(value, type) : cast(value, type);
}

function promoteAll(values: readonly (IrNode | Scalar)[]): NumericType {
  const types = values.flatMap((value) => (isScalar(value) ? [] : [value.type]));
  const scalars = values.filter(isScalar);
  if (types.length === 0) return scalars.map(typeOfScalar).reduce(promote);
  return scalars.reduce(promoteWithScalar, types.reduce(promote));
}

/** Handles the comparisons of integers for which promotion would round or overflow. */
function compareIntegers(
  op: ElementwiseOp,
  answers: Answers,
  a: IrNode | Scalar,
  b: IrNode | Scalar,
): IrNode | undefined {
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

function compareWithScalar([less, greater]: Answers, node: IrNode, scalar: Scalar): IrNode | undefined {
  if (isFloat(node.type) || typeof scalar === "boolean") return undefined;
  const [least, greatest] = rangeOf(node.type);
  if (Number.isNaN(scalar)) return constant(less && greater, "bool");
  if (scalar < least) return constant(greater, "bool");
  if (scalar > greatest) return constant(less, "bool");
  if (typeof scalar === "bigint" || Number.isInteger(scalar)) return undefined;
  if (less === greater) return constant(less, "bool");
  return apply(less ? "le" : "gt", [node, Math.floor(scalar)]);
}

export function argsOf(node: IrNode): readonly IrNode[] {
  return "args" in node ? node.args : [];
}

/** The node with each input replaced by an IR node of the same type. */
export function substitute(root: IrNode, inputs: readonly IrNode[]): IrNode {
  const replaced = new Map<IrNode, IrNode>();
  const replace = (node: IrNode): IrNode => {
    if (node.kind === "input") return inputs[node.index];
    if (node.kind === "constant") return node;
    if (!replaced.has(node)) replaced.set(node, { ...node, args: node.args.map(replace) } as IrNode);
    return replaced.get(node) as IrNode;
  };
  return replace(root);
}
