// Keys are equal by value, as Python's tuples are: two arrays, objects or dates with the same contents are one key.
import { inspect } from "node:util";
import { DaskError } from "../base/errors.ts";
import { Opaque, refuseOpaque } from "../base/opaque.ts";
import { finerDigits } from "../values/dates.ts";
import { Decimal, isAnyNumber, unscaledOf } from "../values/decimal.ts";
import { NDArray } from "../values/ndarray.ts";

/** A function of an item, the name of one of its properties, or nothing for the item itself. */
export type KeySpec = ((item: unknown) => unknown) | PropertyKey | undefined;

export type Pair = [key: unknown, value: unknown];

const DEEPEST_KEY = 32;

export function keyFunction(key: KeySpec): (item: unknown) => unknown {
  if (typeof key === "function") return key;
  return key === undefined ? (item) => item : (item) => property(item, key, []);
}

/** @param fallback Holds the value for an item that lacks the property, if there is one. */
export function property(item: unknown, key: PropertyKey, fallback: readonly unknown[]): unknown {
  if (item !== null && item !== undefined) {
    const value = (item as Record<PropertyKey, unknown>)[key];
    if (value !== undefined || key in Object(item)) return value;
  }
  if (fallback.length > 0) return fallback[0];
  throw new DaskError(`An item has no ${inspect(key)}: ${inspect(item, { depth: 0 })}.`);
}

/** Two values have the same text exactly when they are the same key. */
function serialize(key: unknown, depth = 0): string {
  if (typeof key === "string") return JSON.stringify(key);
  if (typeof key === "bigint") return `${key}n`;
  if (typeof key === "number" || typeof key === "boolean" || key === null || key === undefined) return String(key);
  if (key instanceof Date) return `@${key.getTime()}+${finerDigits(key)}`;
  if (key instanceof Decimal) return `${key.text.replace(/(\.\d*?)0*$/, "$1").replace(/\.$/, "")}m`;
  if (depth === DEEPEST_KEY) throw new DaskError(`A key is nested more than ${DEEPEST_KEY} deep, or contains itself.`);
  if (Array.isArray(key) || ArrayBuffer.isView(key))
    return `[${Array.from(key as unknown[], (item) => serialize(item, depth + 1)).join()}]`;
  if (key instanceof Opaque && !(key instanceof NDArray)) refuseOpaque(key);
  const tag = Object.prototype.toString.call(key).slice(8, -1);
  if (tag !== "Object")
    throw new DaskError(`A ${tag} cannot be a key. Use a number, text, date, or an array or object of those.`);
  const fields = Object.entries(key).map(([name, item]) => `${JSON.stringify(name)}:${serialize(item, depth + 1)}`);
  return `{${fields.sort().join()}}`;
}

/** FNV-1a over the key's text, with its bits then mixed. It is the same on every worker, and has 24 bits. */
export function hashKey(key: unknown, seed = 0): number {
  const text = typeof key === "string" ? key : serialize(key);
  let hash = 0x811c9dc5 ^ Math.imul(seed, 0x9e3779b1);
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return Math.imul(hash ^ (hash >>> 15), 0x85ebca6b) >>> 8;
}

/** `[key, value]` pairs in order of their keys' first appearance. */
export class KeyedPairs<Value> {
  readonly pairs: [key: unknown, value: Value][] = [];
  readonly #byPrimitive = new Map<unknown, [unknown, Value]>();
  readonly #byText = new Map<unknown, [unknown, Value]>();

  find(key: unknown): [key: unknown, value: Value] | undefined {
    return isPrimitive(key) ? this.#byPrimitive.get(key) : this.#byText.get(serialize(key));
  }

  /** The key's pair. A new one has the value `blank`. */
  pairOf(key: unknown, blank: Value): [key: unknown, value: Value] {
    const known = isPrimitive(key) ? this.#byPrimitive : this.#byText;
    const id = known === this.#byPrimitive ? key : serialize(key);
    let pair = known.get(id);
    if (!pair) {
      known.set(id, (pair = [key, blank]));
      this.pairs.push(pair);
    }
    return pair;
  }
}

function isPrimitive(key: unknown): boolean {
  return key === null || (typeof key !== "object" && typeof key !== "function" && typeof key !== "symbol");
}

/** Orders numbers and dates by value, text by code point, and arrays item by item. NaN is the least number. */
export function compareKeys(a: unknown, b: unknown): number {
  if (typeof a === "string" && typeof b === "string") {
    let at = 0;
    while (at < a.length && a.charCodeAt(at) === b.charCodeAt(at)) at++;
    return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
  }
  if (Array.isArray(a) && Array.isArray(b)) {
    let order = 0;
    for (let at = 0; order === 0 && at < Math.min(a.length, b.length); at++) order = compareKeys(a[at], b[at]);
    return order || a.length - b.length;
  }
  if (!isOrdered(a) || !isOrdered(b))
    throw new DaskError(`${inspect(a, { depth: 0 })} and ${inspect(b, { depth: 0 })} have no order.`);
  if ((a as unknown) instanceof Decimal || (b as unknown) instanceof Decimal) return compareDigits(a, b);
  return a < b ? -1 : a > b ? 1 : breakTie(a, b);
}

/** For keys that JavaScript's operators cannot tell apart. */
function breakTie(a: unknown, b: unknown): number {
  if (a instanceof Date && b instanceof Date) return finerDigits(a) - finerDigits(b);
  return Number(Number.isNaN(b)) - Number(Number.isNaN(a));
}

function compareDigits(a: number, b: number): number {
  const [x, y] = [a, b].map(unscaledOf);
  if (!x || !y) return compareKeys(Number(a), Number(b));
  return Math.sign(Number(x[0] * 10n ** BigInt(y[1]) - y[0] * 10n ** BigInt(x[1])));
}

function isOrdered(key: unknown): key is number {
  return isAnyNumber(key) || typeof key === "boolean" || key instanceof Date;
}
