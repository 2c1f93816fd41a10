// Ordered categories. A row holds its category's rank, so that whatever orders integers orders these rightly too.
import { DaskError, quote } from "../../base/errors.ts";
import { getOrInsert } from "../../base/maps.ts";
import { type ArrowField, columnType, declaredType } from "../../values/arrow-types.ts";
import type { Column } from "../../values/column.ts";
import { type DataType, type OrderedType, STRING } from "../../values/types.ts";
import { encodeDictionary } from "../hash/categories.ts";
import { countBits } from "../select/bits.ts";
import { fillMissing, isValid } from "../select/validity.ts";
import { lookUp } from "./arrow-columns.ts";
import { columnFromList } from "./from-values.ts";
import { columnToList } from "./to-values.ts";

interface Lookup {
  readonly dictionary: Column;
  readonly ranks: ReadonlyMap<unknown, number>;
}

const lookups = new WeakMap<readonly string[], Lookup>();

function lookupOf({ categories }: OrderedType): Lookup {
  return getOrInsert(lookups, categories, () => ({
    ranks: new Map(categories.map((category, rank) => [category, rank])),
    dictionary: columnFromList(categories, STRING),
  }));
}

export function rankOf(value: unknown, type: OrderedType): number | undefined {
  return lookupOf(type).ranks.get(value);
}

/** The type of a category that had an order, and can no longer be compared by it. */
export function withoutOrder(cause: string): DataType {
  return { kind: "string", isCategory: true, lostOrder: cause };
}

export const NOT_STORED = withoutOrder("its file does not list the categories");

/** Refuses to order by the alphabet what was meant to be ordered otherwise. */
export function checkOrder(type: DataType): void {
  if (type.kind !== "string" || type.lostOrder === undefined) return;
  throw new DaskError(
    `The order of a category is unknown, because ${type.lostOrder}. To order it as text, use astype("string").`,
  );
}

/** The type of a column's `labelsOf`. */
export function labelType(type: DataType): DataType {
  return type.kind === "ordered" ? { kind: "string", isCategory: true } : type;
}

/** An ordered category as text that is encoded by rank. Any other column stays as it is. */
export function labelsOf(column: Column): Column {
  const { type, length, validity } = column;
  if (type.kind !== "ordered") return column;
  // A code must be in range even under a missing row.
  const codes = (validity ? column.values.slice(0, length) : column.values) as Int32Array;
  fillMissing(codes, validity, 0);
  return { type: labelType(type), length, validity, values: codes, dictionary: lookupOf(type).dictionary };
}

export function toOrdered(text: Column, type: OrderedType): Column {
  const { length, validity } = text;
  const encoded = text.dictionary ? text : encodeDictionary(text);
  const entries = columnToList(encoded.dictionary as Column);
  const known = entries.map((entry) => (rankOf(entry, type) === undefined ? null : entry));
  const codes = (encoded.values as Int32Array).subarray(0, length);
  const ranks = lookUp(columnFromList(known, type), codes, validity);
  if (!known.includes(null) || countValid(ranks) === countValid(text)) return ranks;
  const stray = codes.find((_, row) => isValid(text, row) && !isValid(ranks, row)) as number;
  throw new DaskError(`${quote(entries[stray] as string)} is not among the categories that give the column its order.`);
}

function countValid({ validity, length }: Column): number {
  return validity ? countBits(validity, length) : length;
}

/** The type for a column's values from two sources, of which at least one is or was an ordered category. */
export function commonOrder(a: DataType, b: DataType): DataType {
  if (a.kind !== "ordered" || b.kind !== "ordered") {
    const lost = [a, b].find((type) => "lostOrder" in type);
    return lost ?? withoutOrder("it was combined with text that has none");
  }
  const categories = mergedOrder(a.categories, b.categories);
  return categories ? { kind: "ordered", categories } : withoutOrder("its files or frames do not agree on one");
}

/** The order that agrees with both, if there is exactly one. */
function mergedOrder(a: readonly string[], b: readonly string[]): string[] | undefined {
  const [inA, inB] = [new Set(a), new Set(b)];
  const merged: string[] = [];
  for (let [i, j] = [0, 0]; i < a.length || j < b.length;) {
    const [isOnlyInA, isOnlyInB] = [i < a.length && !inB.has(a[i]), j < b.length && !inA.has(b[j])];
    if (isOnlyInA === isOnlyInB && a[i] !== b[j]) return undefined;
    merged.push(isOnlyInB ? b[j] : a[i]);
    if (!isOnlyInB) i++;
    if (!isOnlyInA) j++;
  }
  return merged;
}

/** The type that these dictionaries of one column give it. */
export function orderOf(dictionaries: readonly (readonly unknown[])[]): DataType {
  const types = dictionaries.map((dictionary): DataType => {
    return { kind: "ordered", categories: [...new Set(dictionary)].filter((entry) => typeof entry === "string") };
  });
  return types.length > 0 ? types.reduce(commonOrder) : NOT_STORED;
}

/** The type of a field that Arrow declares as ordered. Values other than text have an order of their own, and keep it. */
export function declaredOrder(field: ArrowField, dictionaries: readonly (readonly unknown[])[]): DataType {
  const type = declaredType(columnType(field), field);
  if (type.kind === "string") return orderOf(dictionaries);
  const descends = (entries: readonly unknown[]): boolean =>
    entries.some((entry, at) => at > 0 && (entry as number) < (entries[at - 1] as number));
  if (dictionaries.some(descends)) {
    console.warn(`The category ${quote(field.name)} is read as ${type.kind}, and sorts by value, not by its list.`);
  }
  return type;
}
