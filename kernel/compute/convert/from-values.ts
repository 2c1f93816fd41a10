// Builds columns from JavaScript values, refusing any value that its type would change.
import { inspect } from "node:util";
import { DaskError } from "../../base/errors.ts";
import type { Column } from "../../values/column.ts";
import { finerDigits, nanosOfDate } from "../../values/dates.ts";
import { Decimal, isAnyNumber, parseDecimal, rescaled, roundedQuotient, unscaledOf } from "../../values/decimal.ts";
import { allocate, isFloat, type NumericType, type TypedArray } from "../../values/numeric-types.ts";
import { nanosPerTick, NS_PER_MS, parseInstant } from "../../values/time.ts";
import { type DataType, storageType, typeName } from "../../values/types.ts";
import { packBits } from "../select/bits.ts";
import { NO_VALUES } from "../select/take.ts";
import { validityFrom } from "../select/validity.ts";
import { encodeTexts, offsetsOf } from "../text/strings.ts";
import { decimalColumn } from "./decimal-column.ts";
import { isMissing } from "./infer.ts";
import type { Row } from "./to-values.ts";

export function columnFromList(list: readonly unknown[], type: DataType): Column {
  const present = new Uint8Array(list.length);
  for (let row = 0; row < list.length; row++) present[row] = isMissing(list[row]) ? 0 : 1;
  const base = { type, length: list.length, validity: validityFrom(present), values: NO_VALUES };
  /** The values, each checked, with `blank` for the missing ones. */
  const checked = <T>(blank: T, fits: (value: unknown) => boolean): T[] => {
    const values = new Array<T>(list.length);
    for (let row = 0; row < list.length; row++) {
      values[row] = !present[row] ? blank : fits(list[row]) ? (list[row] as T) : refuse(list[row], type);
    }
    return values;
  };

  switch (type.kind) {
    case "null":
      return { ...base, values: Int8Array.from(checked(0, () => false)) };
    case "ordered": {
      const ranks = new Map(type.categories.map((category, rank) => [category, rank]));
      const labels = checked("", (value) => ranks.has(value as string));
      return { ...base, values: Int32Array.from(labels, (label) => ranks.get(label) ?? 0) };
    }
    case "bool":
      return { ...base, values: encodeFlags(checked(false, (value) => typeof value === "boolean")) };
    case "decimal":
      return decimalColumn({ ...base, type }, (row) => digitsOf(list[row], type.scale) ?? refuse(list[row], type));
    case "string":
      return { ...base, ...encodeTexts(textsOf(list, type)) };
    case "binary": {
      const items = checked<Uint8Array>(NO_VALUES, (value) => value instanceof Uint8Array);
      return { ...base, offsets: offsetsOf(items), values: new Uint8Array(Buffer.concat(items)) };
    }
    case "list": {
      const items = checked<unknown[]>([], Array.isArray);
      const all: unknown[] = [];
      for (const item of items) for (let at = 0; at < item.length; at++) all.push(item[at]);
      return { ...base, offsets: offsetsOf(items), children: [columnFromList(all, type.item)] };
    }
    case "struct": {
      const rows = checked<Row>({}, (value) => typeof value === "object");
      return { ...base, children: type.fields.map((field) => columnFromList(pluck(rows, field.name), field.type)) };
    }
    default:
      return { ...base, values: encodeItems(list, present, type) };
  }
}

function pluck(rows: readonly Row[], name: string): unknown[] {
  return rows.map((row) => (Object.hasOwn(row, name) ? row[name] : null));
}

function refuse(value: unknown, type: DataType): never {
  throw new DaskError(
    `${inspect(value, { depth: 0, maxStringLength: 60 })} does not fit a column of ${typeName(type)}.`,
  );
}

/** A loop of its own, since text is common and a call for each value would cost as much as encoding it. */
function textsOf(list: readonly unknown[], type: DataType): string[] {
  const texts = list.slice();
  for (let row = 0; row < texts.length; row++) {
    if (typeof texts[row] !== "string") texts[row] = isMissing(texts[row]) ? "" : refuse(texts[row], type);
  }
  return texts as string[];
}

function encodeFlags(flags: readonly boolean[]): Uint8Array {
  const bytes = new Uint8Array(flags.length);
  for (let row = 0; row < flags.length; row++) bytes[row] = flags[row] ? 1 : 0;
  return packBits(bytes);
}

/** Takes any number, and text such as "-12.50". */
function digitsOf(value: unknown, scale: number): bigint | undefined {
  const unscaled = isAnyNumber(value) || typeof value === "string" ? parseDecimal(String(value)) : undefined;
  return unscaled && rescaled(unscaled, scale);
}

function encodeItems(list: readonly unknown[], present: Uint8Array, type: DataType): TypedArray {
  const storage = storageType(type);
  if (!storage) throw new DaskError(`A column of ${typeName(type)} cannot be made from JavaScript values.`);
  const values = allocate(storage, list.length);
  const encode = itemEncoder(type, storage);
  for (let row = storeUsual(list, present, type, values); row < list.length; row++) {
    if (!present[row]) continue;
    const item = encode(list[row]);
    if (item === undefined) refuse(list[row], type);
    values[row] = item;
    const isChanged = isFloat(storage) ? Number.isFinite(item) && !Number.isFinite(values[row]) : values[row] !== item;
    if (isChanged) refuse(list[row], type);
  }
  return values;
}

/** Stores the leading values that have the types that inference gives, with no bigint on the way. Returns their number. */
function storeUsual(list: readonly unknown[], present: Uint8Array, type: DataType, values: TypedArray): number {
  let row = 0;
  if (values instanceof Float64Array) {
    for (; row < list.length; row++) {
      const value = present[row] ? list[row] : 0;
      if (typeof value !== "number") break;
      values[row] = value;
    }
  }
  const takesDates = type.kind === "timestamp" && type.unit !== "s";
  if (type.kind !== "int64" && !takesDates) return row;
  const words = new Int32Array(values.buffer, values.byteOffset, 2 * list.length);
  const tick = takesDates ? Number(nanosPerTick(type)) : 1;
  for (; row < list.length; row++) {
    const value = !present[row] ? 0 : takesDates ? ticksOf(list[row], tick) : list[row];
    if (!Number.isSafeInteger(value)) break;
    words[2 * row] = value as number;
    words[2 * row + 1] = Math.floor((value as number) / 2 ** 32);
  }
  return row;
}

function ticksOf(date: unknown, nanosPerTick: number): number | undefined {
  if (!(date instanceof Date)) return undefined;
  const nanos = finerDigits(date);
  return nanos % nanosPerTick === 0 ? date.getTime() * (1e6 / nanosPerTick) + nanos / nanosPerTick : undefined;
}

function itemEncoder(type: DataType, storage: NumericType): (value: unknown) => number | bigint | undefined {
  if (isFloat(storage)) return floatOf;
  const store = storage.endsWith("64") ? BigInt : Number;
  if (type.kind === storage) {
    return (value) => {
      const whole = value instanceof Decimal ? digitsOf(value, 0) : value;
      return typeof whole === "bigint" || Number.isInteger(whole) ? store(whole as number | bigint) : undefined;
    };
  }
  const tick = nanosPerTick(type);
  return (value) => {
    const nanos = type.kind === "duration" ? nanosOfDuration(value) : nanosOfInstant(value);
    return nanos !== undefined && nanos % tick === 0n ? store(nanos / tick) : undefined;
  };
}

function floatOf(value: unknown): number | undefined {
  if (typeof value !== "bigint") return isAnyNumber(value) ? Number(value) : undefined;
  if (Number.isFinite(Number(value)) && BigInt(Number(value)) === value) return Number(value);
  throw new DaskError(`${value} does not fit among floats, which would change its last digits. Number() allows that.`);
}

/** Takes milliseconds, to the nearest nanosecond. */
export function nanosOfDuration(ms: unknown): bigint | undefined {
  const unscaled = isAnyNumber(ms) ? unscaledOf(ms) : undefined;
  return unscaled && roundedQuotient(unscaled[0] * NS_PER_MS, 10n ** BigInt(unscaled[1]));
}

function nanosOfInstant(value: unknown): bigint | undefined {
  if (value instanceof Date) return nanosOfDate(value);
  return typeof value === "string" ? parseInstant(value)?.nanos : undefined;
}
