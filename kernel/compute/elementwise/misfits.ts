// Which values a conversion between number types would change.
import { isFloat, itemSize, type NumericType } from "../../values/numeric-types.ts";
import { isInteger, rangeOf } from "../../values/promotion.ts";
import { apply, cast, type IrNode } from "./ir.ts";

/**
 * True where an integer would wrap or be rounded, or a float is out of the type's range. It gives nothing if no value can
 * be. A float may lose its fraction, or the digits that a float32 lacks, and NaN is no value.
 */
export function misfits(value: IrNode, type: NumericType): IrNode | undefined {
  const from = value.type;
  if (from === type || from === "bool" || type === "bool") return undefined;
  if (isFloat(type)) {
    if (isFloat(from))
      return type === "float32"
        ? apply("gt", [apply("isinf", [cast(value, type)]), apply("isinf", [value])])
        : undefined;
    if (itemSize(from) < itemSize(type)) return undefined;
    if (type === "float64") return apply("ne", [apply("roundingError", [value]), 0]);
    return apply("ne", [apply("roundingError", [value]), apply("sub", [cast(value, type), cast(value, "float64")])]);
  }
  const [least, greatest] = rangeOf(type);
  if (!isInteger(from)) {
    const whole = apply("trunc", [value]);
    return apply("or", [apply("lt", [whole, least]), apply("ge", [whole, greatest + 1n])]);
  }
  const [ownLeast, ownGreatest] = rangeOf(from);
  const below = ownLeast < least ? apply("lt", [value, least]) : undefined;
  const above = ownGreatest > greatest ? apply("gt", [value, greatest]) : undefined;
  return below && above ? apply("or", [below, above]) : (below ?? above);
}
