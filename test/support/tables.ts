// Random tables, as plain records and as frames cut at random, empty partitions included.
import assert from "node:assert/strict";
import fc from "fast-check";
import { col, dd } from "dask-ts";

const orMissing = (values) => fc.option(values, { freq: 5, nil: null });

export const text = fc.oneof(
  fc.constantFrom("", "a", "b", "a\0", "é", "ｚ", "😀", "exactly 15 byte", "exactly 16 bytes", "exactly 16 byteS"),
  fc
    .string({ unit: fc.constantFrom("a", "b"), maxLength: 40, size: "max" })
    .map((tail) => `a long shared prefix ${tail}`),
);

const record = fc.record(
  {
    key: orMissing(text),
    small: orMissing(fc.integer({ min: -3, max: 3 })),
    wide: orMissing(fc.oneof(fc.integer({ min: -2, max: 2 }), fc.constantFrom(2 ** 40, -(2 ** 40), 5_000_000))),
    real: orMissing(fc.integer({ min: -400, max: 400 }).map((n) => n / 8 + 1 / 16)),
    flag: orMissing(fc.boolean()),
    when: orMissing(fc.integer({ min: -5, max: 5 }).map((day) => new Date(day * 43_200_000))),
  },
  { noNullPrototype: true },
);

/** Gives every column its type, whatever the other rows are. It is filtered out again. */
const TYPED = { key: "", small: 0, wide: 0, real: 0.5, flag: true, when: new Date(0) };

export const tables = fc
  .record({ rows: fc.array(record, { maxLength: 120, size: "max" }), npartitions: fc.integer({ min: 1, max: 40 }) })
  .map(({ rows, npartitions }) => {
    const marked = [{ ...TYPED, isReal: false }, ...rows.map((row) => ({ ...row, isReal: true }))];
    return { rows, frame: () => dd.fromRecords(marked, { npartitions }).filter(col("isReal")).drop("isReal") };
  });

export const schedulers = fc.constantFrom({ scheduler: "threads" }, { scheduler: "sync" }, { scheduler: "sync" });

export function check(...args) {
  return fc.assert(fc.asyncProperty(...args), { seed: 20_240, numRuns: 60 });
}

/** Orders as the engine does: text by code point, missing values last. */
export function compareValues(a, b) {
  if (a === null || b === null) return Number(a === null) - Number(b === null);
  return typeof a === "string" ? Buffer.compare(Buffer.from(a), Buffer.from(b)) : Number(a) - Number(b);
}

export function assertClose(actual, expected) {
  const rounded = (value) =>
    JSON.parse(
      JSON.stringify(value, (_, each) => (typeof each === "number" ? String(Number(each.toPrecision(11))) : each)),
    );
  assert.deepEqual(rounded(actual), rounded(expected));
}
