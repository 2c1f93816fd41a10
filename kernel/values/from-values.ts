// Builds columns from JavaScript values, refusing any value that its type would change.
import { inspect } from "node:util";
import { DaskError } from "../base/errors.ts";
import { allocate, isFloat, type NumericType, type TypedArray } from "../simd/numeric-types.ts";
import { packBits } from "./bits.ts";
import type { Column } from "./column.ts";
import type { Row } from "./convert.ts";
import { isMissing } from "./infer.ts";
import { NO_VALUES } from "./take.ts";
import { encodeTexts, offsetsOf } from "./text.ts";
import { nanosPerTick, NS_PER_MS, parseInstant } from "./time.ts";
import { type DataType, storageType, typeName } from "./types.ts";
import { validityFrom } from "./validity.ts";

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
    case "bool":
      return { ...base, values: encodeFlags(checked(false, (value) => typeof value === "boolean")) };
    case "decimal":
      return { ...base, values: encodeDecimals(list, present, type) };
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

/** Takes numbers, bigints and text such as "-12.50". */
function encodeDecimals(
  list: readonly unknown[],
  present: Uint8Array,
  type: DataType & { kind: "decimal" },
): BigInt64Array {
  const words = new BigInt64Array(2 * list.length);
  for (const [row, value] of list.entries()) {
    if (!present[row]) continue;
    const text =
      typeof value === "number" || typeof value === "bigint" || typeof value === "string" ? String(value) : "";
    const [, whole, fraction = "", exponent = "0"] =
      /^([+-]?\d+)(?:\.(\d+))?(?:e([+-]?\d{1,3}))?$/.exec(text) ?? refuse(value, type);
    const shift = type.scale - fraction.length + Number(exponent);
    const [digits, factor] = [BigInt(whole + fraction), 10n ** BigInt(Math.abs(shift))];
    const unscaled = shift < 0 ? digits / factor : digits * factor;
    const fits = (unscaled < 0n ? -unscaled : unscaled) < 10n ** BigInt(type.precision);
    if (!fits || (shift < 0 && digits % factor !== 0n)) refuse(value, type);
    words.set([unscaled, unscaled >> 64n], 2 * row);
  }
  return words;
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
    if (!isFloat(storage) && values[row] !== item) refuse(list[row], type);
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
  const takesDates = type.kind === "timestamp" && type.unit === "ms";
  if (type.kind !== "int64" && !takesDates) return row;
  const words = new Int32Array(values.buffer, values.byteOffset, 2 * list.length);
  for (; row < list.length; row++) {
    const given = list[row];
    const value = !present[row] ? 0 : !takesDates ? given : given instanceof Date ? given.getTime() : undefined;
    if (!Number.isSafeInteger(value)) break;
    words[2 * row] = value as number;
    words[2 * row + 1] = Math.floor((value as number) / 2 ** 32);
  }
  return row;
}

function itemEncoder(type: DataType, storage: NumericType): (value: unknown) => number | bigint | undefined {
  const isNumber = (value: unknown): value is number | bigint => typeof value === "number" || typeof value === "bigint";
  if (isFloat(storage)) return (value) => (isNumber(value) ? Number(value) : undefined);
  const store = storage.endsWith("64") ? BigInt : Number;
  if (type.kind === storage)
    return (value) => (isNumber(value) && Number.isInteger(Number(value)) ? store(value) : undefined);
  const tick = nanosPerTick(type);
  return (value) => {
    const nanos = type.kind === "duration" ? nanosOfDuration(value) : nanosOfInstant(value);
    return nanos !== undefined && nanos % tick === 0n ? store(nanos / tick) : undefined;
  };
}

function nanosOfDuration(ms: unknown): bigint | undefined {
  return typeof ms === "number" && Number.isFinite(ms) ? BigInt(Math.round(ms * 1e6)) : undefined;
}

function nanosOfInstant(value: unknown): bigint | undefined {
  if (value instanceof Date) return BigInt(value.getTime()) * NS_PER_MS;
  return typeof value === "string" ? parseInstant(value)?.nanos : undefined;
}
