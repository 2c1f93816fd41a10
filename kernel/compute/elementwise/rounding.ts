import { DaskError } from "../../base/errors.ts";
import { isFloat } from "../../values/numeric-types.ts";
import { rangeOf, widestOfKind } from "../../values/promotion.ts";
import { apply, cast, constant, type IrNode } from "./ir.ts";

/** Rounds to a number of decimal places, halves to the even neighbour. The type is kept. */
export function roundTo(value: IrNode, decimals: number): IrNode {
  if (!Number.isInteger(decimals) || Math.abs(decimals) > 308) {
    throw new DaskError(`decimals must be a whole number from -308 to 308, not ${String(decimals)}.`);
  }
  if (!isFloat(value.type)) return decimals >= 0 ? value : roundInteger(value, 10n ** BigInt(-decimals));
  if (decimals === 0) return apply("round", [value]);
  const scale = Number(`1e${Math.abs(decimals)}`);
  if (decimals < 0) return apply("mul", [apply("round", [apply("div", [value, scale])]), scale]);
  const scaled = apply("mul", [value, scale]);
  // A value that overflows here has no digits so far after the point.
  return apply("where", [apply("isfinite", [scaled]), apply("div", [apply("round", [scaled]), scale]), value]);
}

function roundInteger(value: IrNode, unit: bigint): IrNode {
  const wide = cast(value, widestOfKind(value.type));
  if (unit > rangeOf(wide.type)[1]) return constant(0, value.type);
  const units = apply("floordiv", [wide, unit]);
  const goesUp = apply("gt", [apply("add", [apply("mod", [wide, unit]), apply("and", [units, 1])]), unit / 2n]);
  return cast(apply("mul", [apply("add", [units, goesUp]), unit]), value.type);
}
