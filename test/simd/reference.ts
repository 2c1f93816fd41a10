// NumPy's arithmetic, one value at a time: integers and bools as bigints, floats as numbers.
import fc from "fast-check";
import { allocate, isFloat, itemSize, NUMERIC_TYPES } from "../../kernel/values/numeric-types.ts";

export const anyType = fc.constantFrom(...NUMERIC_TYPES);

/** Rounds or wraps a value to a type. */
export function toType(value, type) {
  if (isFloat(type)) return type === "float32" ? Math.fround(Number(value)) : Number(value);
  if (type === "bool") return BigInt(Number(value) !== 0);
  const whole = BigInt(typeof value === "number" ? Math.trunc(value) : value);
  return (type.startsWith("u") ? BigInt.asUintN : BigInt.asIntN)(8 * itemSize(type), whole);
}

export function pack(values, type) {
  const data = allocate(type, values.length);
  values.forEach((value, i) => (data[i] = type.endsWith("int64") ? value : Number(value)));
  return data;
}

export const unpack = (data, type) => Array.from(data, (value) => toType(value, type));

/** Values at the edges of a type, and ordinary ones. */
export function samplesOf(type) {
  const floats = [0, -0, 1, -1, 0.1, 2.5, -2.5, 7, -7, 1e30, 1e-40, Infinity, -Infinity, NaN];
  const top = 1n << BigInt(8 * itemSize(type) - 1);
  const integers = [0n, 1n, 2n, 3n, 7n, 100n, -1n, -3n, top, top - 1n, top + 1n];
  return (isFloat(type) ? floats : integers).map((value) => toType(value, type));
}

const isNan = (value) => Number.isNaN(value);

function mod(a, b) {
  if (b === 0n) return 0n;
  const rest = a % b;
  if (rest === 0) return b < 0 ? -0 : 0;
  return rest !== 0n && rest < 0 !== b < 0 ? rest + b : rest;
}

/** Each takes operands that are cast to the result's type. */
export const ARITHMETIC = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  div: (a, b) => a / b,
  mod,
  minimum: (a, b) => (isNan(b) || b < a ? b : a),
  maximum: (a, b) => (isNan(b) || b > a ? b : a),
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
};

export const COMPARISONS = {
  eq: (a, b) => a <= b && a >= b,
  ne: (a, b) => !(a <= b && a >= b),
  lt: (a, b) => a < b,
  le: (a, b) => a <= b,
  gt: (a, b) => a > b,
  ge: (a, b) => a >= b,
};
