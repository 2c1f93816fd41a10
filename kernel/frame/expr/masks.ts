// Missing values on tiles. A column is an IR node for its values and one for which are present, both on the primitives
// that arrays use. As in pandas, NaN is missing, and a comparison with a missing value is false.
import { type ElementwiseOp, rowOf } from "../../compute/elementwise/functions.ts";
import { apply, cast, constant, type IrNode } from "../../compute/elementwise/ir.ts";
import { misfits } from "../../compute/elementwise/misfits.ts";
import { roundTo } from "../../compute/elementwise/rounding.ts";
import { isFloat, type NumericType, type Scalar } from "../../values/numeric-types.ts";
import { isScalar, typeOfScalar } from "../../values/promotion.ts";
import type { TileOp } from "./bound.ts";
import type { Literal } from "./expression.ts";

export interface Masked {
  /** A bare scalar adapts to the other operand's type. */
  readonly value: IrNode | Scalar;
  /** Absent if every value is present. */
  readonly mask?: IrNode;
  /** Whether a value under a true mask may be NaN. */
  readonly mayBeNaN?: boolean;
}

const NEVER = constant(false, "bool");

/** Text and dates are never computed on as literals: only their presence is asked for. */
export function maskedLiteral(value: Literal): Masked {
  return { value: isScalar(value) ? value : 0, mask: value === null ? NEVER : undefined };
}

export function nodeOf(value: IrNode | Scalar): IrNode {
  return isScalar(value) ? constant(value, typeOfScalar(value)) : value;
}

/** True where the value is neither masked nor NaN. */
export function presence({ value, mask, mayBeNaN }: Masked): IrNode | undefined {
  return both(mask, mayBeNaN ? apply("eq", [value, value]) : undefined);
}

/** True where the value is present and true. */
export function truth(arg: Masked): IrNode {
  return both(cast(nodeOf(arg.value), "bool"), presence(arg)) as IrNode;
}

function both(a: IrNode | undefined, b: IrNode | undefined): IrNode | undefined {
  return a && b && a !== b ? apply("and", [a, b]) : (a ?? b);
}

function whereMasked(condition: IrNode, a: Masked, b: Masked): Masked {
  const mask = (a.mask ?? b.mask) && apply("where", [condition, a.mask ?? true, b.mask ?? true]);
  return { value: apply("where", [condition, a.value, b.value]), mask, mayBeNaN: a.mayBeNaN || b.mayBeNaN };
}

/** @param type What "cast" converts to. */
export function applyMasked(op: TileOp, args: readonly Masked[], type?: NumericType): Masked {
  const [a, b] = args;
  switch (op) {
    case "isna":
      return { value: apply("not", [presence(a) ?? true]) };
    case "fillna":
      return { ...whereMasked(presence(a) ?? nodeOf(true), { value: a.value }, b), mayBeNaN: b.mayBeNaN };
    case "where":
      return whereMasked(truth(a), b, args[2]);
    case "cast":
      return castMasked(a, type as NumericType);
    case "misfits":
      return { value: misfits(nodeOf(a.value), nodeOf(b.value).type) ?? NEVER, mask: a.mask };
    case "mask":
      return { ...a, mask: both(a.mask, truth(b)) };
    case "check":
      return a;
    case "roundTo":
      return { ...a, value: roundTo(nodeOf(a.value), b.value as number) };
    default:
      return elementwise(op, args);
  }
}

function castMasked(arg: Masked, type: NumericType): Masked {
  const node = nodeOf(arg.value);
  if (isFloat(type)) return { ...arg, value: cast(node, type) };
  if (!isFloat(node.type) || type === "bool") return { value: cast(node, type), mask: presence(arg) };
  // No integer stands for NaN or an infinity.
  return { value: cast(node, type), mask: both(arg.mask, apply("lt", [apply("abs", [node]), Infinity])) };
}

function elementwise(op: ElementwiseOp, args: readonly Masked[]): Masked {
  const [a, b] = args;
  const mask = args.map((arg) => arg.mask).reduce(both);
  const value = apply(
    op,
    args.map((arg) => arg.value),
  );
  const { answers } = rowOf(op);
  if (answers) return { value: mask ? apply("where", [mask, value, op === "ne"]) : value };
  if (isFloat(value.type)) return { value, mask, mayBeNaN: true };
  if (op === "floordiv" || op === "mod") return { value, mask: both(mask, apply("ne", [b.value, 0])) };
  if (!mask) return { value };
  // The arbitrary exponent under a missing row must not be refused for being negative.
  if (op === "pow" && !isScalar(b.value))
    return { value: apply(op, [a.value, apply("where", [mask, b.value, 0])]), mask };
  if (value.type !== "bool" || (op !== "and" && op !== "or")) return { value, mask };
  // One false side settles "and", and one true side "or", whatever the other is.
  const settles = (side: Masked): IrNode => both(apply("eq", [side.value, op === "or"]), side.mask) as IrNode;
  return { value, mask: apply("or", [mask, apply("or", [settles(a), settles(b)])]) };
}
