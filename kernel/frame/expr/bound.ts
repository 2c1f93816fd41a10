// An expression that has been checked against a schema: typed, by column positions, and ready to travel.
import type { ElementwiseOp } from "../../compute/elementwise/functions.ts";
import type { DataType } from "../../values/types.ts";
import type { Literal } from "./expression.ts";
import type { KernelName } from "./names.ts";

/**
 * "cast" converts the stored numbers to those of the node's type, and "misfits" tells which of its first operand's would
 * change in the second's type. "mask" is its first operand, and missing unless the second is true. For "check", see checks.ts.
 */
export type TileOp = ElementwiseOp | "isna" | "fillna" | "cast" | "misfits" | "roundTo" | "mask" | "check";

export type Range = readonly [least: bigint, greatest: bigint];

interface Facts {
  readonly type: DataType;
  /** Whether some value of its operands makes it throw. A missing one never does. */
  readonly canFail?: boolean;
  /** What a "check" says when it fails. */
  readonly message?: string;
  /** Bounds of an integer that are tighter than its type's. */
  readonly range?: Range;
}

export type Bound = Facts &
  (
    | { readonly kind: "field"; readonly index: number }
    | { readonly kind: "literal"; readonly value: Literal }
    /** Fused with the tile nodes around it. */
    | { readonly kind: "tile"; readonly op: TileOp; readonly args: readonly Bound[] }
    /** Computed on whole columns of a batch. */
    | { readonly kind: "kernel"; readonly name: KernelName; readonly args: readonly Bound[]; readonly option?: unknown }
  );

export function field(index: number, type: DataType): Bound {
  return { kind: "field", type, index };
}

export function castTo(type: DataType, arg: Bound): Bound {
  const isSame = arg.type.kind === type.kind && !("unit" in type || "scale" in type) && arg.kind !== "literal";
  return isSame ? arg : { kind: "tile", op: "cast", type, args: [arg] };
}
