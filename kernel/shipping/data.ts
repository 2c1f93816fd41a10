// Describes objects that hold data: plain ones, instances, and the built-in containers.
import { types } from "node:util";
import { bytesOf, copyBytes } from "../base/bytes.ts";
import { toExact } from "../values/exact.ts";
import { type Entry, prototypeOf, type Slot, type Step } from "./format.ts";
import { CannotTravel, checkInstance, MAKE_IT_INSIDE } from "./refusals.ts";

/** What a description needs of the packer that asks for it. */
export interface Packing {
  readonly policy: { copies(bytes: number): boolean };
  readonly holder: unknown;
  slotCount: number;
  mayWriteItems: boolean;
  slot(value: unknown, step?: Step): Slot;
}

/** From this length, a list of numbers is packed as a typed array, and no list is searched for named properties. */
const LONG_LIST = 256;

/** Built-in classes whose whole state goes into their constructor. */
const CONSTRUCTED = new Map<string, (value: never) => unknown[]>([
  ["Date", (date: Date) => [date.getTime()]],
  ["RegExp", ({ source, flags }: RegExp) => [source, flags]],
  ["Number", (boxed: number) => [boxed.valueOf()]],
  ["Boolean", (boxed: boolean) => [boxed.valueOf()]],
  ["String", (boxed: string) => [boxed.valueOf()]],
  ["URL", ({ href }: URL) => [href]],
  ["URLSearchParams", (params: URLSearchParams) => [params.toString()]],
  ["TextEncoder", () => []],
  ["TextDecoder", ({ encoding, fatal, ignoreBOM }: TextDecoder) => [encoding, { fatal, ignoreBOM }]],
]);

/** Methods that a thread adds to its own copy of a value. They are not part of the value. */
export const ADDED_METHODS = new WeakSet<object>();

export function builtInClass(name: string): new (...args: unknown[]) => object {
  return Reflect.get(globalThis, name) as new () => object;
}

export function describeData(value: object, packer: Packing): Entry {
  if (types.isProxy(value)) throw new CannotTravel(`a Proxy. ${MAKE_IT_INSIDE}`);
  if (prototypeOf(value) === Object.prototype) return addProperties({ kind: "object" }, value, packer);
  if (types.isAnyArrayBuffer(value)) {
    // Whoever holds a bare buffer can write to it through a view of their own making.
    packer.mayWriteItems ||= !ArrayBuffer.isView(packer.holder);
    return describeBytes(new Uint8Array(value), packer);
  }
  if (value instanceof Part) return describeBytes(value.view, packer);
  const exact = toExact(value);
  if (exact)
    return addProperties(
      { kind: "exact", value: exact },
      value,
      packer,
      value instanceof Date ? Object.keys(value) : [],
    );

  const complete = (entry: Entry, base: object, keys?: readonly (string | symbol)[]): Entry => {
    if (prototypeOf(value) !== base) {
      checkInstance(value, base);
      entry.prototype = packer.slot(prototypeOf(value));
    }
    return addProperties(entry, value, packer, keys);
  };
  if (Array.isArray(value)) {
    const { items, keys } = splitArray(value, packer);
    return complete({ kind: "array", length: value.length, items }, Array.prototype, keys);
  }
  if (ArrayBuffer.isView(value)) {
    const type = Buffer.isBuffer(value) ? "Buffer" : tagOf(value);
    return complete({ kind: "view", type, buffer: bufferSlot(value, packer) }, builtInPrototype(type), []);
  }
  if (types.isMap(value)) {
    const items: Slot[] = [];
    Map.prototype.forEach.call(value, (item, key) => items.push(packer.slot(key), packer.slot(item, stepOf(key))));
    return complete({ kind: "map", items }, Map.prototype);
  }
  if (types.isSet(value)) {
    const items = Array.from(Set.prototype.values.call(value), (item, index) => packer.slot(item, index));
    return complete({ kind: "set", items }, Set.prototype);
  }
  if (types.isNativeError(value) || value instanceof DOMException) return describeError(value, packer);
  const type = tagOf(value);
  const argumentsOf = CONSTRUCTED.get(type);
  if (argumentsOf && value instanceof builtInClass(type)) {
    const keys = type === "RegExp" ? ["lastIndex"] : type === "String" ? [] : Object.keys(value);
    return complete({ kind: "constructed", type, args: argumentsOf(value as never) }, builtInPrototype(type), keys);
  }
  if (/ Iterator$|Generator$/.test(type)) throw new CannotTravel("an iterator. Put its items in an array first.");
  return complete({ kind: "object" }, Object.prototype);
}

export function addProperties<E extends Entry>(
  entry: E,
  value: object,
  packer: Packing,
  keys: readonly (string | symbol)[] = Reflect.ownKeys(value),
): E {
  for (const key of keys) {
    const property = Reflect.getOwnPropertyDescriptor(value, key) as { enumerable: boolean } & Record<string, unknown>;
    const { enumerable } = property;
    if (!("value" in property)) {
      const accessors = [packer.slot(property.get, key), packer.slot(property.set, key)] as const;
      (entry.special ??= []).push({ key: packer.slot(key), enumerable, accessors });
    } else if (enumerable) {
      (entry.fields ??= []).push(packer.slot(key), packer.slot(property.value, key));
    } else if (!ADDED_METHODS.has(property.value as object)) {
      (entry.special ??= []).push({ key: packer.slot(key), enumerable, value: packer.slot(property.value, key) });
    }
  }
  return entry;
}

function tagOf(value: object): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

function builtInPrototype(name: string): object {
  return builtInClass(name).prototype as object;
}

function stepOf(key: unknown): string | number | undefined {
  return typeof key === "string" || typeof key === "number" ? key : undefined;
}

/** An array with holes is packed by its keys, so that a huge empty one costs nothing. */
function splitArray(array: unknown[], packer: Packing): { items: Slot[] | Float64Array; keys: string[] } {
  let areNumbers = true;
  for (let index = 0; index < array.length; index++) {
    if (typeof array[index] === "number") continue;
    if (!(index in array)) return { items: [], keys: Object.keys(array) };
    areNumbers = false;
  }
  const isLong = array.length >= LONG_LIST;
  if (isLong && areNumbers) {
    packer.slotCount += array.length;
    return { items: new Float64Array(array as number[]), keys: [] };
  }
  const items: Slot[] = [];
  for (let index = 0; index < array.length; index++) items.push(packer.slot(array[index], index));
  return { items, keys: isLong ? [] : Object.keys(array).slice(array.length) };
}

/** A view of part of a buffer takes only that part, since the rest may be huge or somebody else's. */
function bufferSlot(view: ArrayBufferView, packer: Packing): Slot {
  return packer.slot(view.byteLength === view.buffer.byteLength ? view.buffer : new Part(view));
}

class Part {
  constructor(readonly view: ArrayBufferView) {}
}

function describeBytes(view: ArrayBufferView, packer: Packing): Entry {
  packer.slotCount += view.byteLength / 8;
  const bytes = packer.policy.copies(view.byteLength) ? ownCopy(view) : view.buffer;
  return { kind: "bytes", bytes: new Uint8Array(bytes, bytes === view.buffer ? view.byteOffset : 0, view.byteLength) };
}

export function ownCopy(view: ArrayBufferView): ArrayBuffer {
  const copy = Buffer.allocUnsafeSlow(view.byteLength);
  copyBytes(copy, 0, bytesOf(view));
  return copy.buffer;
}

/** An error's message and stack may be accessors that work only on the original, so their values are taken. */
function describeError(error: Error, packer: Packing): Entry {
  const isDom = error instanceof DOMException;
  const prototype = isDom ? Error.prototype : nearestPrototype(error);
  const taken = isDom ? (["name", "message", "stack"] as const) : (["message", "stack"] as const);
  const keys = Object.getOwnPropertyNames(error).filter((key) => !(taken as readonly string[]).includes(key));
  const special = taken.map((key) => ({ key, enumerable: false, value: packer.slot(error[key]) }));
  return addProperties({ kind: "error", prototype: packer.slot(prototype), special }, error, packer, keys);
}

/** Node gives its own errors hidden subclasses, whose `constructor` is that of the public class. */
function nearestPrototype(error: Error): unknown {
  const prototype = (error.constructor as { prototype?: unknown } | undefined)?.prototype ?? Error.prototype;
  if (prototype === prototypeOf(error)) checkInstance(error, Error.prototype);
  return prototype;
}
