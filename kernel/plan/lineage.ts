// Remembers what a collection's readers saw of its files, through everything that is derived, persisted or computed.
import { inputsFirst } from "../graph/walk.ts";
import { Expr } from "./expr.ts";

/** A reader's view of some files. Only storage looks inside. */
export interface Seen {
  /** A collection's own overwrite is no news to it, so it then gets a view in place of this older one. */
  readonly replaces?: Seen;
}

/** By a node's `lineageKey`, or by a computed value. */
const lineages = new WeakMap<object, readonly Seen[]>();
/** Spares the walks where no file has been read, as on every worker. */
let isAnyKept = false;

const isObject = (value: unknown): value is object => typeof value === "object" && value !== null;

/** @param holder A source, an expression or a computed value. */
export function addLineage(holder: unknown, seen: readonly Seen[]): void {
  if (seen.length === 0 || !isObject(holder)) return;
  const key = holder instanceof Expr ? holder.lineageKey : holder;
  lineages.set(key, [...new Set([...(lineages.get(key) ?? []), ...seen])]);
  isAnyKept = true;
}

export function lineageOf(holder: unknown): Seen[] {
  if (!isAnyKept || !isObject(holder)) return [];
  const found = new Set<Seen>();
  for (const key of holder instanceof Expr ? inputsFirst([holder]).map((node) => node.lineageKey) : [holder]) {
    for (const seen of lineages.get(key) ?? []) found.add(seen);
  }
  for (const { replaces } of [...found]) for (let old = replaces; old; old = old.replaces) found.delete(old);
  return [...found];
}

export function inheritLineage<Heir>(heir: Heir, from: unknown): Heir {
  addLineage(heir, lineageOf(from));
  return heir;
}
