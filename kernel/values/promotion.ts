// NumPy 2's rules for the type of a result.
import { isFloat, itemSize, type NumericType, type Scalar } from "./numeric-types.ts";

export function isUnsigned(type: NumericType): boolean {
  return type.startsWith("uint");
}

export function isInteger(type: NumericType): boolean {
  return type !== "bool" && !isFloat(type);
}

/** The smallest type that holds every value of both, or float64 where none does. */
export function promote(a: NumericType, b: NumericType): NumericType {
  if (a === b || b === "bool") return a;
  if (a === "bool") return b;
  if (isFloat(a) || isFloat(b)) return floatFor(a) === "float32" ? floatFor(b) : "float64";
  const [narrower, wider] = itemSize(a) < itemSize(b) ? [a, b] : [b, a];
  if (isUnsigned(a) === isUnsigned(b)) return wider;
  if (isUnsigned(narrower) && itemSize(narrower) < itemSize(wider)) return wider;
  const bits = 16 * itemSize(wider);
  return bits > 64 ? "float64" : (`int${bits}` as NumericType);
}

/** The smallest float that holds every value of the type. */
export function floatFor(type: NumericType): NumericType {
  return type === "float32" || itemSize(type) <= 2 ? "float32" : "float64";
}

/** The type in which sums and products of integers are taken. */
export function widestOfKind(type: NumericType): NumericType {
  if (isFloat(type)) return "float64";
  return isUnsigned(type) ? "uint64" : "int64";
}

/** The least and greatest value of bool or of an integer type. */
export function rangeOf(type: NumericType): [least: bigint, greatest: bigint] {
  if (type === "bool") return [0n, 1n];
  const values = 1n << BigInt(8 * itemSize(type));
  return isUnsigned(type) ? [0n, values - 1n] : [-values / 2n, values / 2n - 1n];
}

export function isScalar(value: unknown): value is Scalar {
  return typeof value === "number" || typeof value === "bigint" || typeof value === "boolean";
}

/** The type of a scalar by itself. A whole number is an integer, unless 64 bits cannot hold it. */
export function typeOfScalar(value: Scalar): NumericType {
  if (typeof value === "boolean") return "bool";
  if (typeof value === "number" && !Number.isInteger(value)) return "float64";
  if (value < -(2 ** 63) || value >= 2 ** 64) return "float64";
  return value < 2 ** 63 ? "int64" : "uint64";
}

/** A scalar takes the other side's type, unless it is of a higher kind: bool, then integer, then float. */
export function promoteWithScalar(type: NumericType, value: Scalar): NumericType {
  const own = typeOfScalar(value);
  return own === "bool" || isFloat(type) || (isInteger(type) && isInteger(own)) ? type : own;
}
