// Joins and sorts of plain records, by definition.
import { compareValues } from "../support/tables.ts";

export function sortedBy(rows, keys, ascending = []) {
  const compare = (a, b) => {
    for (const [at, key] of keys.entries()) {
      const order = compareValues(a[key], b[key]);
      if (order !== 0) return ascending[at] === false && a[key] !== null && b[key] !== null ? -order : order;
    }
    return 0;
  };
  return rows.toSorted(compare);
}

export const keyOf = (row, keys) => JSON.stringify(keys.map((key) => row[key]));

/** In pandas' order. The sides share no column but the keys. */
export function merged(left, right, on, how, columns) {
  const partnersIn = (rows) => {
    const byKey = new Map();
    for (const row of rows) {
      if (on.some((key) => row[key] === null)) continue;
      if (!byKey.has(keyOf(row, on))) byKey.set(keyOf(row, on), []);
      byKey.get(keyOf(row, on)).push(row);
    }
    return (row) => byKey.get(keyOf(row, on)) ?? [];
  };
  const [onTheLeft, onTheRight] = [partnersIn(left), partnersIn(right)];
  if (how === "semi" || how === "anti") return left.filter((row) => onTheRight(row).length > 0 === (how === "semi"));
  const blank = Object.fromEntries(columns.map((name) => [name, null]));
  const pairs = (rows, partners, keepsAll) =>
    rows.flatMap((row) =>
      (keepsAll && partners(row).length === 0 ? [{}] : partners(row)).map((other) => ({ ...blank, ...other, ...row })),
    );
  if (how === "right") return pairs(right, onTheLeft, true);
  if (how !== "outer") return pairs(left, onTheRight, how === "left");
  const lonely = right.filter((row) => onTheLeft(row).length === 0).map((row) => ({ ...blank, ...row }));
  return sortedBy([...pairs(left, onTheRight, true), ...lonely], on);
}

export const inAnyOrder = (rows) => rows.map((row) => JSON.stringify(row, Object.keys(row).sort())).sort();

/** The same sequence on every run. */
export function numbers(seed) {
  return (below) => (seed = (seed * 48_271) % 2_147_483_647) % below;
}

/** The row that `mergeAsof` pairs with `row`. */
export function nearest(row, rows, { on, by, direction, tolerance = Infinity, allowExactMatches = true }) {
  if ([on, ...by].some((key) => row[key] === null)) return undefined;
  let [before, after] = [];
  for (const other of rows) {
    if (other[on] === null || by.some((key) => other[key] !== row[key])) continue;
    const gap = other[on] - row[on];
    if (Math.abs(gap) > tolerance || (gap === 0 && !allowExactMatches)) continue;
    if (gap <= 0 && !(other[on] < before?.[on])) before = other;
    if (gap >= 0 && !(other[on] >= after?.[on])) after = other;
  }
  if (direction !== "nearest") return direction === "backward" ? before : after;
  return after && (!before || after[on] - row[on] < row[on] - before[on]) ? after : before;
}
