// A list of items as the block store holds it. Numbers, text, dates and flat records lie in columns, which pack and open
// several times faster than V8's own format.
import { deserialize, serialize } from "node:v8";
import { bytesOf } from "../base/bytes.ts";
import { allOf, andThen, type Eventually } from "../base/eventually.ts";
import { isPlainObject } from "../base/objects.ts";
import { isMissing } from "../compute/convert/infer.ts";
import { recordReader } from "../compute/convert/records.ts";
import { packResult, unpackResult } from "../shipping/results.ts";
import { dateAt, finerDigits, isPlainDate, originOf } from "../values/dates.ts";
import { Decimal } from "../values/decimal.ts";
import type { DataType } from "../values/types.ts";
import type { Pair } from "./keys.ts";

export type PackedItems = { readonly length: number } & (
  | { readonly numbers: Float64Array }
  /** Both encodings keep every code unit, half a surrogate pair included. */
  | { readonly units: Uint8Array; readonly encoding: "latin1" | "utf16le"; readonly ends: Int32Array }
  /** An item whose milliseconds are NaN is null. */
  | { readonly times: Float64Array; readonly nanos: Int32Array; readonly origin: DataType }
  | { readonly names: readonly string[]; readonly fields: readonly PackedItems[] }
  /** `[key, item]` pairs or, with `ends`, `[key, items]` pairs. */
  | { readonly keys: PackedItems; readonly items: PackedItems; readonly ends?: Int32Array }
  /** Plain data, in V8's own format. */
  | { readonly bytes: Uint8Array }
  | { readonly values: unknown }
);

/** Shorter lists would not repay an array for each column. */
const FEWEST_IN_COLUMNS = 64;
const MOST_FIELDS = 64;
const LONGEST_JOINED = 2 ** 24;

export function packItems(list: readonly unknown[]): PackedItems {
  const { length } = list;
  let numbers = 0;
  while (numbers < length && typeof list[numbers] === "number") numbers++;
  if (numbers === length) return { length, numbers: new Float64Array(list as number[]) };
  const columns = length >= FEWEST_IN_COLUMNS ? (packTexts(list) ?? packDates(list) ?? packRecords(list)) : undefined;
  return columns ?? (isPlain(list, 0) ? { length, bytes: serialize(list) } : { length, values: packResult(list) });
}

/**
 * For the pairs that a group-by makes, whose arrays have no other properties and are shared with nothing.
 * @param areGroups Whether each has a list of items.
 */
export function packPairs(pairs: readonly Pair[], areGroups: boolean): PackedItems {
  const { length } = pairs;
  const keys = packItems(pairs.map((pair) => pair[0]));
  if (!areGroups) return { length, keys, items: packItems(pairs.map((pair) => pair[1])) };
  const [items, ends]: [unknown[], Int32Array] = [[], new Int32Array(length + 1)];
  pairs.forEach((pair, at) => {
    for (const item of pair[1] as unknown[]) items.push(item);
    ends[at + 1] = items.length;
  });
  return { length, keys, items: packItems(items), ends };
}

function packTexts(list: readonly unknown[]): PackedItems | undefined {
  const ends = new Int32Array(list.length + 1);
  for (let at = 0; at < list.length; at++) {
    const text = list[at];
    if (typeof text !== "string" || ends[at] + text.length > LONGEST_JOINED) return undefined;
    ends[at + 1] = ends[at] + text.length;
  }
  const joined = list.join("");
  const encoding = /[\u0100-\uffff]/.test(joined) ? "utf16le" : "latin1";
  return { length: list.length, units: Buffer.from(joined, encoding), encoding, ends };
}

/** For valid dates of one origin, and nulls. */
function packDates(list: readonly unknown[]): PackedItems | undefined {
  const first = list.find((item) => item !== null);
  if (!(first instanceof Date)) return undefined;
  const { length } = list;
  const [times, nanos, origin] = [new Float64Array(length).fill(NaN), new Int32Array(length), originOf(first)];
  for (let at = 0; at < length; at++) {
    const date = list[at];
    if (date === null) continue;
    if (!(date instanceof Date) || !isFlat(date) || originOf(date) !== origin || isMissing(date)) return undefined;
    times[at] = date.getTime();
    nanos[at] = finerDigits(date);
  }
  return { length, times, nanos, origin };
}

/** For records with the same keys in the same order, whose values are flat. */
function packRecords(list: readonly unknown[]): PackedItems | undefined {
  const names = isPlainObject(list[0]) ? Object.keys(list[0]) : [];
  if (names.length === 0 || names.length > MOST_FIELDS) return undefined;
  const columns = names.map(() => new Array<unknown>(list.length));
  for (let row = 0; row < list.length; row++) {
    const item = list[row];
    if (!isPlainObject(item)) return undefined;
    let at = 0;
    for (const name in item) {
      const value = item[name];
      if (name !== names[at] || !isFlat(value)) return undefined;
      columns[at++][row] = value;
    }
    if (at < names.length) return undefined;
  }
  return { length: list.length, names, fields: columns.map(packItems) };
}

/** Whether it is a primitive, a date or a decimal. */
function isFlat(value: unknown): boolean {
  return isPlain(value, DEEPEST_PLAIN) || value instanceof Decimal || (value instanceof Date && !isPlainDate(value));
}

/** Deeper data, and so any cycle, takes the general way. */
const DEEPEST_PLAIN = 10;

function isPlain(value: unknown, depth: number): boolean {
  if (typeof value !== "object") return typeof value !== "function" && typeof value !== "symbol";
  if (value === null) return true;
  const prototype: unknown = Object.getPrototypeOf(value);
  if (prototype === Date.prototype) return isPlainDate(value as Date);
  if (depth === DEEPEST_PLAIN) return false;
  if (prototype === Array.prototype) return (value as unknown[]).every((item) => isPlain(item, depth + 1));
  if (prototype !== Object.prototype) return false;
  for (const key in value) if (!isPlain((value as Record<string, unknown>)[key], depth + 1)) return false;
  return true;
}

/** The items are the caller's own. */
export function unpackItems(part: PackedItems): Eventually<unknown[]> {
  if ("bytes" in part) return deserialize(part.bytes) as unknown[];
  if ("values" in part) return unpackResult(part.values) as Eventually<unknown[]>;
  if ("keys" in part) {
    const { ends } = part;
    return andThen(allOf([unpackItems(part.keys), unpackItems(part.items)]), ([keys, items]) =>
      keys.map((key, at) => [key, ends ? items.slice(ends[at], ends[at + 1]) : items[at]]),
    );
  }
  const list = new Array<unknown>(part.length);
  if ("numbers" in part) for (let at = 0; at < list.length; at++) list[at] = part.numbers[at];
  else if ("times" in part) {
    const { times, nanos, origin } = part;
    for (let at = 0; at < list.length; at++)
      list[at] = Number.isNaN(times[at]) ? null : dateAt(times[at], nanos[at], origin);
  } else if ("units" in part) {
    const [text, { ends }] = [bytesOf(part.units).toString(part.encoding), part];
    for (let at = 0; at < list.length; at++) list[at] = text.slice(ends[at], ends[at + 1]);
  } else {
    const columns = part.fields.map((field) => unpackItems(field) as unknown[]);
    const read = recordReader(
      part.names,
      columns.map((column) => (row) => column[row]),
    );
    for (let at = 0; at < list.length; at++) list[at] = read(at);
  }
  return list;
}
