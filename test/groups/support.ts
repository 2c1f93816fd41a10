import { compareValues } from "../support/tables.ts";

/** In order of first appearance. */
export function groupsOf(rows, keys) {
  const groups = new Map();
  for (const row of rows) {
    const id = JSON.stringify(keys.map((key) => row[key]));
    if (!groups.has(id)) groups.set(id, []);
    groups.get(id).push(row);
  }
  return [...groups.values()];
}

export function orderedGroups(rows, keys, { sort = true, dropna = false } = {}) {
  const groups = groupsOf(rows, keys).filter(([row]) => !dropna || keys.every((key) => row[key] !== null));
  const byKeys = ([a], [b]) => keys.reduce((order, key) => order || compareValues(a[key], b[key]), 0);
  return sort ? groups.sort(byKeys) : groups;
}

export const present = (rows, name) => rows.map((row) => row[name]).filter((value) => value !== null);

export const sum = (values) => values.reduce((total, value) => total + Number(value), 0);

export function quantile(values, q) {
  if (values.length === 0) return null;
  const sorted = Float64Array.from(values, Number).sort();
  const place = q * (sorted.length - 1);
  const [lower, upper] = [sorted[Math.floor(place)], sorted[Math.ceil(place)]];
  return lower === upper ? lower : lower + (upper - lower) * (place % 1);
}
