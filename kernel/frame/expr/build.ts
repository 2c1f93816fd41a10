// What the type rules of column functions are written with.
import { DaskError } from "../../base/errors.ts";
import { inferType } from "../../compute/convert/infer.ts";
import { input } from "../../compute/elementwise/ir.ts";
import { isExact } from "../../values/exact.ts";
import { isNumericType, type Scalar } from "../../values/numeric-types.ts";
import { isScalar, typeOfScalar } from "../../values/promotion.ts";
import { type DataType, FLOAT64, storageType, typeName } from "../../values/types.ts";
import type { Bound, TileOp } from "./bound.ts";
import type { Literal } from "./expression.ts";
import { applyMasked, type Masked, maskedLiteral, nodeOf } from "./masks.ts";
import type { KernelName } from "./names.ts";

/** Checks the arguments of a function, and says how it is computed. */
export type Rule = (args: readonly Bound[], option: never) => Bound;

export const isNumeric = ({ type }: Bound): boolean => isNumericType(type.kind);
export const isText = ({ type }: Bound): boolean => type.kind === "string" || type.kind === "binary";
export const isNull = (arg: Bound): boolean => arg.kind === "literal" && arg.value === null;

export function bindLiteral(value: Literal): Bound {
  if (isExact(value)) return { kind: "literal", type: value.type, value };
  const type = isScalar(value) ? { kind: typeOfScalar(value) } : value === null ? FLOAT64 : inferType([value], "int64");
  return { kind: "literal", type, value };
}

/** The result's type is found by building the very nodes that will run. */
export function onTiles(op: TileOp, ...operands: readonly (Bound | Scalar | null)[]): Bound {
  const args = operands.map((arg) => (arg === null || isScalar(arg) ? bindLiteral(arg) : arg));
  const standIn = (arg: Bound): Masked =>
    arg.kind === "literal" ? maskedLiteral(arg.value) : { value: input(0, storageType(arg.type) ?? "bool") };
  return { kind: "tile", op, args, type: { kind: nodeOf(applyMasked(op, args.map(standIn)).value).type } };
}

export function byKernel(name: KernelName, type: DataType, args: readonly Bound[], option?: unknown): Bound {
  return { kind: "kernel", name, type, args, option };
}

/** The error for arguments of the wrong types. */
export function expected(what: string, ...args: readonly Bound[]): DaskError {
  return new DaskError(`Expected ${what}, not ${args.map((arg) => typeName(arg.type)).join(" and ")}.`);
}
