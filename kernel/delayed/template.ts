// A call's arguments with their lazy values cut out, and the way to put the results in their places.
import { getOrInsert } from "../base/maps.ts";
import type { Expr } from "../plan/expr.ts";
import { LAZY } from "../shipping/lazy.ts";

export interface Holes {
  /** For each argument that is lazy itself, its position and then that of its input. */
  readonly direct: readonly number[];
  /** Whether the template ends in a list of `Patch`, for lazy values inside the arguments. */
  readonly isNested: boolean;
}

export interface Template {
  readonly args: readonly unknown[];
  readonly holes: Holes;
}

/** The holes in one container. A map or set is held as a list of its items until they are all there, to keep their order. */
interface Patch {
  readonly target: object;
  readonly keys: (string | number)[];
  readonly inputs: number[];
  readonly collection?: Map<unknown, unknown> | Set<unknown>;
}

const NO_HOLES: Holes = { direct: [], isNested: false };

/**
 * Searching more items than this is worth remembering, since a large value tends to go to many calls. It is remembered
 * only until the program next waits, because it may be given lazy values later.
 */
const LARGE = 1000;
const withoutLazyValues = new Set<object>();

/** Containers with no lazy value inside are used as they are. The others are copied. */
export function cutTemplate(args: readonly unknown[], exprOf: (lazy: object) => Expr): Template & { inputs: Expr[] } {
  const positions = new Map<object, number>();
  const inputOf = (lazy: object): number => positions.get(lazy) ?? positions.set(lazy, positions.size).size - 1;
  const holders = args.some(isContainer) ? holdersOfLazyValues(args.filter(isContainer)) : [];
  const copies = new Map<unknown, object>(holders.map((holder) => [holder, shallowCopy(holder)]));

  const direct: number[] = [];
  const template = args.map((arg, position) => {
    if (!isLazy(arg)) return copies.get(arg) ?? arg;
    direct.push(position, inputOf(arg));
    return undefined;
  });
  const isNested = holders.length > 0;
  if (isNested) template.push(holders.map((holder) => copyInto(holder, copies, inputOf)));
  const holes = positions.size === 0 ? NO_HOLES : { direct, isNested };
  return { args: template, holes, inputs: Array.from(positions.keys(), exprOf) };
}

/** Changes the template, which must be the caller's own, into the arguments. */
export function fillTemplate(args: unknown[], { direct, isNested }: Holes, results: readonly unknown[]): unknown[] {
  for (let at = 0; at < direct.length; at += 2) args[direct[at]] = results[direct[at + 1]];
  for (const { target, keys, inputs, collection } of isNested ? (args.pop() as Patch[]) : []) {
    keys.forEach((key, at) => Reflect.set(target, key, results[inputs[at]]));
    const items = target as unknown[];
    if (collection instanceof Set) for (const item of items) collection.add(item);
    else if (collection) for (let at = 0; at < items.length; at += 2) collection.set(items[at], items[at + 1]);
  }
  return args;
}

function isLazy(value: unknown): value is object {
  return typeof value === "object" && value !== null && LAZY in value;
}

function isContainer(value: unknown): value is object {
  if (typeof value !== "object" || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return [Array.prototype, Object.prototype, Map.prototype, Set.prototype, null].includes(prototype as object);
}

function itemsOf(container: object): unknown[] {
  if (container instanceof Map) return [...(container as Map<unknown, unknown>)].flat();
  return container instanceof Set
    ? [...(container as Set<unknown>)]
    : Object.values(container as Record<string, unknown>);
}

/** The containers from which a lazy value can be reached, through any depth or cycle. */
function holdersOfLazyValues(roots: readonly object[]): object[] {
  const parents = new Map<object, object[]>();
  const holders = new Set<object>();
  for (const root of roots.filter((root) => !withoutLazyValues.has(root))) parents.set(root, []);
  const large: object[] = [];
  for (const container of parents.keys()) {
    const items = itemsOf(container);
    if (items.length >= LARGE) large.push(container);
    for (const item of items) {
      if (isLazy(item)) holders.add(container);
      if (!isContainer(item) || withoutLazyValues.has(item)) continue;
      getOrInsert(parents, item, () => []).push(container);
    }
  }
  for (const holder of holders) for (const parent of parents.get(holder) ?? []) holders.add(parent);
  for (const container of large) if (!holders.has(container)) rememberAsPlain(container);
  return [...holders];
}

function rememberAsPlain(container: object): void {
  if (withoutLazyValues.size === 0) queueMicrotask(() => withoutLazyValues.clear());
  withoutLazyValues.add(container);
}

/** A map or set starts empty, and is filled from its patch. */
function shallowCopy(container: object): object {
  if (container instanceof Map) return new Map();
  if (container instanceof Set) return new Set();
  if (Array.isArray(container)) return (container as unknown[]).slice();
  return Object.setPrototypeOf({ ...container }, Object.getPrototypeOf(container) as object | null) as object;
}

function copyInto(holder: object, copies: ReadonlyMap<unknown, object>, inputOf: (lazy: object) => number): Patch {
  const copy = copies.get(holder) as object;
  const collection = copy instanceof Map || copy instanceof Set ? copy : undefined;
  const target = collection ? itemsOf(holder) : copy;
  const patch: Patch = { target, keys: [], inputs: [], collection };
  for (const key of Array.isArray(target) ? target.keys() : Object.keys(target)) {
    const item: unknown = Reflect.get(target, key);
    if (copies.has(item)) Reflect.set(target, key, copies.get(item));
    if (!isLazy(item)) continue;
    Reflect.set(target, key, undefined);
    patch.keys.push(key);
    patch.inputs.push(inputOf(item));
  }
  return patch;
}
