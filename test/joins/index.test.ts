import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { columnFromList } from "../../kernel/compute/convert/from-values.ts";
import { findKeys, indexKeys } from "../../kernel/compute/hash/join-index.ts";
import { buildKeyFilter, keyTester } from "../../kernel/compute/hash/key-filter.ts";
import { Arena } from "../../kernel/compute/runtime/arena.ts";
import { countBits, getBit } from "../../kernel/compute/select/bits.ts";
import { allocate } from "../../kernel/values/numeric-types.ts";

const near = (centre, reach) => fc.bigInt(centre - reach, centre + reach);
const INTEGERS = [
  ["bool", fc.boolean()],
  ["int8", fc.integer({ min: -128, max: 127 })],
  ["int32", fc.integer({ min: -40, max: 40 })],
  ["int32", fc.integer({ min: -300_000, max: 300_000 })],
  ["int32", fc.integer()],
  ["uint32", fc.integer({ min: 2 ** 31 - 50, max: 2 ** 31 + 50 })],
  ["int64", near(2n ** 63n - 51n, 50n)],
  ["int64", near(-(2n ** 62n), 400_000n)],
  ["int64", near(0n, 2n ** 63n - 1n)],
  ["uint64", near(2n ** 63n, 50n)],
  ["uint64", near(2n ** 63n, 2n ** 63n - 1n)],
];
const OTHERS = [
  ["string", fc.string({ maxLength: 30 })],
  ["float64", fc.double({ noNaN: true })],
];

const listsOf = (values) => fc.array(values, { maxLength: 400, size: "max" });

test("a join's index gives equal keys one id, and finds only those", () => {
  const cases = fc.array(fc.constantFrom(...INTEGERS), { minLength: 1, maxLength: 3 }).chain((kinds) => {
    const rows = listsOf(fc.tuple(...kinds.map(([, values]) => fc.option(values, { freq: 200 }))));
    return fc.tuple(fc.constant(kinds), rows, rows);
  });
  const layouts = new Set();
  const property = fc.property(cases, ([kinds, some, others]) => {
    const batchOf = (rows) => ({
      length: rows.length,
      columns: kinds.map(([kind], at) =>
        columnFromList(
          rows.map((row) => row[at]),
          { kind },
        ),
      ),
    });
    using arena = new Arena();
    const built = [...some, ...some.slice(0, others.length % 7)];
    const indexed = indexKeys(batchOf(built), arena.allocate);
    if (!indexed) return assert.ok(kinds.length > 1);
    const { index, ids, count } = indexed;
    layouts.add(`${index.isRanked} ${!index.entries} ${kinds.length > 1}`);
    const nameOf = (row) => (row.includes(null) ? "missing" : row.join());
    const known = new Map(built.map((row, at) => [nameOf(row), ids[at]]));
    assert.deepEqual(
      [...ids],
      built.map((row) => known.get(nameOf(row))),
    );
    assert.deepEqual(
      [...known.values()].sort((a, b) => a - b),
      [...Array(count).keys()],
    );
    const sought = [...others, ...built].filter((row) => !row.includes(null));
    assert.deepEqual(
      [...findKeys(index, batchOf(sought), allocate)],
      sought.map((row) => known.get(nameOf(row)) ?? -1),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
  assert.equal(layouts.size, 6);
});

test("a key filter passes all of its keys and no missing one, and a bitmap passes no other", () => {
  for (const [kind, values] of [...INTEGERS, ...OTHERS]) {
    const lists = listsOf(fc.option(values));
    const property = fc.property(fc.array(lists, { maxLength: 3 }), lists, (parts, others) => {
      const filter = buildKeyFilter(
        (visit) => parts.forEach((part) => visit(columnFromList(part, { kind }))),
        allocate,
      );
      const [members, sought] = [parts.flat().filter((key) => key !== null), [...others, ...parts.flat()]];
      assert.equal(filter.count, members.length);
      using arena = new Arena();
      const passes = keyTester(arena, structuredClone(filter))(columnFromList(sought, { kind }), allocate);
      sought.forEach((key, row) => {
        if (members.includes(key)) assert.ok(getBit(passes, row));
        else if (filter.isExact || key === null) assert.ok(!getBit(passes, row));
      });
    });
    fc.assert(property, { seed: 1, numRuns: 10 });
  }
});

test("a Bloom filter passes few other keys, also of another width", () => {
  const length = 50_000;
  const keys = (Class, kind, first) => {
    const values = Class.from({ length }, (_, at) => (kind === "int64" ? BigInt : Number)(first + 4096 * at));
    return { type: { kind }, length, values };
  };
  const filter = buildKeyFilter((visit) => visit(keys(Int32Array, "int32", -5)), allocate);
  assert.deepEqual([filter.isExact, filter.range], [false, [-5n, 4096n * 49_999n - 5n]]);
  using arena = new Arena();
  const passing = (first) => countBits(keyTester(arena, filter)(keys(BigInt64Array, "int64", first), allocate), length);
  assert.equal(passing(-5), length);
  assert.ok(passing(2048) < length / 100);
});
