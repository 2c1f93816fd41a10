// Conjuncts that narrow a selection, and patterns that are sought as plain text, against JavaScript.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { col, dd } from "dask-ts";
import { check, tables } from "../support/tables.ts";

const SYNC = { scheduler: "sync" };

const CONJUNCTS = [
  [col("small").gt(1), (row) => row.small > 1],
  [col("flag"), (row) => row.flag],
  [col("real").abs().div(2).gt(4), (row) => Math.abs(row.real) > 8],
  [col("wide").isin([0, 2 ** 40, null]), (row) => [0, 2 ** 40, null].includes(row.wide)],
  [col("key").isin(["a", "é", null]).not(), (row) => !["a", "é", null].includes(row.key)],
  [col("key").str.contains("ab"), (row) => row.key?.includes("ab")],
  [col("key").ne("exactly 16 bytes"), (row) => row.key !== "exactly 16 bytes"],
  [col("key").astype("category").str.endswith("b"), (row) => row.key?.endsWith("b")],
];

test("a conjunction keeps the rows for which each part is true", () =>
  check(tables, fc.shuffledSubarray(CONJUNCTS, { minLength: 1, maxLength: 4 }), async ({ rows, frame }, parts) => {
    const kept = frame().filter(parts.map(([condition]) => condition).reduce((a, b) => a.and(b)));
    const expected = rows.filter((row) => parts.every(([, holds]) => holds(row)));
    assert.deepEqual((await kept.compute(SYNC)).toRecords(), expected);
  }));

const TERMS = "a b ab A é 😀 \\. . .* .*? | b? a+ a{2} [ab] (a|b) (?!b) ^ $ \\b \\x61 \\n".split(" ");

test("a pattern matches the rows that RegExp matches", () => {
  const texts = fc.array(fc.string({ unit: fc.constantFrom(..."aaabbbAB. \n"), maxLength: 24, size: "max" }), {
    minLength: 60,
  });
  const sources = fc.array(fc.constantFrom(...TERMS), { minLength: 1, maxLength: 4 }).map((terms) => terms.join(""));
  const patterns = fc.tuple(sources, fc.constantFrom("", "", "i", "s", "u", "m")).map((args) => new RegExp(...args));
  const rest = fc.subarray(["aéb", "a😀", "a\u2028b", "É"]);
  return check(texts, rest, fc.array(patterns, { minLength: 8 }), async (ascii, others, sought) => {
    const rows = [...ascii, ...others].map((text) => ({ text }));
    const tests = Object.fromEntries(sought.map((pattern) => [pattern, col("text").str.contains(pattern)]));
    const found = await dd.fromRecords(rows, { npartitions: 2 }).assign(tests).compute(SYNC);
    const expected = rows.map(({ text }) => ({
      text,
      ...Object.fromEntries(sought.map((pattern) => [pattern, pattern.test(text)])),
    }));
    assert.deepEqual(found.toRecords(), expected);
  });
});
