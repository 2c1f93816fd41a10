// One decimal: its unscaled digits and scale, its text, and its JavaScript value.
import { inspect, type InspectOptionsStylized } from "node:util";

export type Unscaled = readonly [digits: bigint, scale: number];

/** So many significant digits come back from a float64 as they went in. */
export const FLOAT64_DIGITS = 15;

/** The greatest power of ten that a float64 holds exactly. */
export const GREATEST_EXACT_POWER = 22;

/** A decimal of over 15 digits. It is the nearest number in arithmetic, and its exact text in `String()` and JSON. */
export class Decimal extends Number {
  /** @internal */
  constructor(readonly text: string) {
    super(text);
    Object.freeze(this);
  }

  override toString(): string {
    return this.text;
  }

  toJSON(): string {
    return this.text;
  }

  /** @internal */
  [inspect.custom](_: number, options: InspectOptionsStylized): string {
    return options.stylize(this.text, "number");
  }
}

export function decimalValue(digits: bigint, scale: number): number | Decimal {
  const text = decimalText(digits, scale);
  return text.replace(/\D/g, "").replace(/^0+|0+$/g, "").length <= FLOAT64_DIGITS ? Number(text) : new Decimal(text);
}

export function decimalText(digits: bigint, scale: number): string {
  if (scale <= 0) return String(digits * 10n ** BigInt(-scale));
  const padded = String(magnitude(digits)).padStart(scale + 1, "0");
  return `${digits < 0n ? "-" : ""}${padded.slice(0, -scale)}.${padded.slice(-scale)}`;
}

export function parseDecimal(text: string): Unscaled | undefined {
  const match = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d{1,3}))?$/i.exec(text.trim());
  if (!match) return undefined;
  const [, sign, whole, fraction = "", exponent = 0] = match;
  const scale = fraction.length - Number(exponent);
  return [BigInt(sign + whole + fraction) * 10n ** BigInt(Math.max(0, -scale)), Math.max(0, scale)];
}

export function isAnyNumber(value: unknown): value is number | bigint | Decimal {
  return typeof value === "number" || typeof value === "bigint" || value instanceof Decimal;
}

/** A number stands for the digits that it is written with. An infinity has none. */
export function unscaledOf(value: number | bigint | Decimal): Unscaled | undefined {
  return parseDecimal(String(value));
}

/** The digits at another scale, unless that would drop some. */
export function rescaled([digits, scale]: Unscaled, to: number): bigint | undefined {
  const factor = 10n ** BigInt(Math.abs(to - scale));
  if (to >= scale) return digits * factor;
  return digits % factor === 0n ? digits / factor : undefined;
}

/** Halves go to the even neighbour. The divisor is positive. */
export function roundedQuotient(dividend: bigint, divisor: bigint): bigint {
  const [quotient, twiceRest] = [dividend / divisor, 2n * magnitude(dividend % divisor)];
  const isAway = twiceRest > divisor || (twiceRest === divisor && quotient % 2n !== 0n);
  return !isAway ? quotient : dividend < 0n ? quotient - 1n : quotient + 1n;
}

export function magnitude(digits: bigint): bigint {
  return digits < 0n ? -digits : digits;
}
