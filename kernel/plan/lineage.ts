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
  const known = lineages.get(key);
  lineages.set(key, known ? [...new Set([...known, ...seen])] : seen);
  isAnyKept = true;
}

/** That of all these together, since a walk for each of many roots would take quadratic time. */
export function lineageOf(holders: readonly unknown[]): Seen[] {
  if (!isAnyKept) return [];
  const found = new Set<Seen>();
  const nodes = inputsFirst(holders.filter((holder) => holder instanceof Expr));
  for (const key of [...nodes.map((node) => node.lineageKey), ...holders.filter(isObject)]) {
    for (const seen of lineages.get(key) ?? []) found.add(seen);
  }
  for (const { replaces } of [...found]) for (let old = replaces; old; old = old.replaces) found.delete(old);
  return [...found];
}

export function inheritLineage<Heir>(heir: Heir, from: unknown): Heir {
  addLineage(heir, lineageOf([from]));
  return heir;
}
