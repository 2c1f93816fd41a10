// The CF conventions for missing and packed values, as xarray applies them.
import { astype, elementwise } from "../../array/plan/blockwise.ts";
import type { ArrayExpr } from "../../array/plan/expr.ts";
import { DaskError } from "../../base/errors.ts";
import { isFloat, itemSize, type NumericType } from "../../values/numeric-types.ts";
import { isInteger } from "../../values/promotion.ts";

export type Attrs = Readonly<Record<string, unknown>>;

export interface Described {
  readonly attrs: Attrs;
  /** The attributes that are stored as float32, which decides the type of unpacked values. */
  readonly singles?: ReadonlySet<string>;
  /** Marks missing values, as `_FillValue` does. */
  readonly fillValue?: number | bigint;
}

const APPLIED = ["_FillValue", "missing_value", "_Unsigned", "scale_factor", "add_offset"];

/** The attributes that were applied are left out, since they no longer describe the values. */
export function maskAndScale(stored: ArrayExpr, described: Described): { array: ArrayExpr; attrs: Attrs } {
  const { attrs, fillValue } = described;
  if (stored.dtype === "bool") return { array: stored, attrs };
  const [scale, offset] = ["scale_factor", "add_offset"].map((name) => numbersIn(attrs, name).map(Number).at(0));
  const integers = astype(stored, signedAsStated(stored.dtype, attrs._Unsigned));
  const marks = [...numbersIn(attrs, "_FillValue"), ...numbersIn(attrs, "missing_value"), fillValue ?? NaN]
    .filter((mark) => !Number.isNaN(mark))
    .map((mark) => (integers === stored ? mark : wrapped(mark, integers.dtype)));

  const isChanged = marks.length > 0 || scale !== undefined || offset !== undefined;
  let array = isChanged ? astype(integers, floatType(integers.dtype, described)) : integers;
  for (const mark of new Set(marks)) array = elementwise("where", [elementwise("eq", [integers, mark]), NaN, array]);
  if (scale !== undefined) array = elementwise("mul", [array, scale]);
  if (offset !== undefined) array = elementwise("add", [array, offset]);
  return { array, attrs: Object.fromEntries(Object.entries(attrs).filter(([name]) => !APPLIED.includes(name))) };
}

function numbersIn(attrs: Attrs, name: string): (number | bigint)[] {
  const values = [attrs[name] ?? []].flat() as unknown[];
  if (values.every((value) => typeof value === "number" || typeof value === "bigint")) return values;
  throw new DaskError(`The attribute ${name} is not a number. Pass { maskAndScale: false } to read the stored values.`);
}

/** NetCDF's classic model has no unsigned integers, so an attribute says which are. */
function signedAsStated(type: NumericType, isUnsigned: unknown): NumericType {
  if (!isInteger(type) || (isUnsigned !== "true" && isUnsigned !== "false")) return type;
  return `${isUnsigned === "true" ? "u" : ""}int${8 * itemSize(type)}` as NumericType;
}

function wrapped(mark: number | bigint, type: NumericType): number | bigint {
  if (!Number.isInteger(Number(mark))) return mark;
  return BigInt[type.startsWith("u") ? "asUintN" : "asIntN"](8 * itemSize(type), BigInt(mark));
}

function floatType(type: NumericType, { attrs, singles }: Described): NumericType {
  const [isScaled, isShifted] = [attrs.scale_factor !== undefined, attrs.add_offset !== undefined];
  if (!isScaled && !isShifted) return type === "float32" || itemSize(type) <= 2 ? "float32" : "float64";
  if (!singles?.has("scale_factor")) return "float64";
  if (!isShifted) return "float32";
  return singles.has("add_offset") && (isFloat(type) || itemSize(type) !== 4) ? "float32" : "float64";
}
