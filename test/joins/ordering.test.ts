import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { dd } from "dask-ts";
import { check, schedulers, tables } from "../support/tables.ts";
import { inAnyOrder, keyOf, numbers, sortedBy } from "./reference.ts";

const keys = fc.shuffledSubarray(["key", "small", "wide", "real", "flag", "when"], { minLength: 1, maxLength: 3 });
const directions = fc.array(fc.boolean(), { minLength: 3, maxLength: 3 });
const SYNC = { scheduler: "sync" };

test("sortValues is stable, with missing values last in either direction", () =>
  check(tables, keys, directions, schedulers, async ({ rows, frame }, by, three, options) => {
    const ascending = three.slice(0, by.length);
    const sorted = frame().sortValues(by, { ascending });
    assert.deepEqual((await sorted.compute(options)).toRecords(), sortedBy(rows, by, ascending));
  }));

test("nlargest, nsmallest and the head of a sort are its first rows", () =>
  check(tables, keys, fc.nat(20), async ({ rows, frame }, by, n) => {
    const [up, down] = [true, false].map((way) => sortedBy(rows, by, [way, way, way]).slice(0, n));
    assert.deepEqual((await frame().nsmallest(n, by).compute(SYNC)).toRecords(), up);
    assert.deepEqual((await frame().nlargest(n, by).compute(SYNC)).toRecords(), down);
    assert.deepEqual((await frame().sortValues(by).head(n, SYNC)).toRecords(), up);
  }));

test("long columns sort and give their largest values", async () => {
  const next = numbers(1);
  const rows = Array.from({ length: 20_000 }, (_, id) => ({
    id,
    text: `id${next(3000)}`,
    real: (next(5000) - 2500) / 7,
  }));
  const frame = dd.fromRecords(rows, { npartitions: 3 });
  for (const by of ["text", "real"]) {
    const expected = sortedBy(rows, [by], [false]).map((row) => row.id);
    assert.deepEqual((await frame.sortValues(by, { ascending: false }).col("id").compute()).toList(), expected);
    assert.deepEqual((await frame.nlargest(30, by).col("id").compute()).toList(), expected.slice(0, 30));
  }
});

test("keys that are wider than one packed word sort by all of their bits", async () => {
  const next = numbers(2);
  const orMissing = (value) => (next(9) === 0 ? null : value);
  const rows = Array.from({ length: 30_000 }, (_, id) => ({
    id,
    few: orMissing(next(3) - 1),
    far: (next(3) - 1) * 2 ** 52 + next(50),
    real: orMissing((next(41) - 20) * 10 ** (40 * next(4))),
    text: orMissing("é".repeat(next(3) * 9) + "ab\0".slice(next(4)) + "z".repeat(next(2) * 11) + (next(4) || "")),
  }));
  const frame = dd.fromRecords(rows, { npartitions: 2 });
  for (const [by, ascending] of [
    ["few far text", [true, false, true]],
    ["text real far", [false, true, true]],
    ["far real few", [true, false, false]],
    ["id", [false]],
  ]) {
    const expected = sortedBy(rows, by.split(" "), ascending).map((row) => row.id);
    const sorted = frame.sortValues(by.split(" "), { ascending }).col("id");
    assert.deepEqual((await sorted.compute(SYNC)).toList(), expected);
    assert.deepEqual((await sorted.head(700, SYNC)).toList(), expected.slice(0, 700));
  }
});

test("dropDuplicates keeps the first, the last or none of each key, in order", () =>
  check(
    tables,
    keys,
    fc.constantFrom("first", "last", false),
    schedulers,
    async ({ rows, frame }, subset, keep, options) => {
      const all = rows.map((row) => keyOf(row, subset));
      const isKept = (_, at) =>
        (keep === "last" || all.indexOf(all[at]) === at) && (keep === "first" || all.lastIndexOf(all[at]) === at);
      assert.deepEqual(
        (await frame().dropDuplicates({ subset, keep }).compute(options)).toRecords(),
        rows.filter(isKept),
      );
    },
  ));

test("shuffle brings equal keys together in their order", () =>
  check(tables, keys, fc.integer({ min: 1, max: 4 }), async ({ rows, frame }, on, npartitions) => {
    const shuffled = frame().shuffle(on, { npartitions });
    const seen = [];
    for (let at = 0; at < npartitions; at++) {
      const part = (await shuffled.getPartition(at).compute(SYNC)).toRecords();
      const own = new Set(part.map((row) => keyOf(row, on)));
      assert.deepEqual(
        part,
        rows.filter((row) => own.has(keyOf(row, on))),
      );
      seen.push(...part);
    }
    assert.deepEqual(inAnyOrder(seen), inAnyOrder(rows));
  }));

test("a shuffle gives way to a step that needs the order, but not to one that sees its partitions", async () => {
  const frame = dd.fromColumns({ k: [1, 2, 3, 4, 1, 2, 3, 4] }, { npartitions: 4 }).shuffle("k");
  assert.deepEqual((await frame.col("k").cumsum().compute()).toList(), [1, 3, 6, 10, 11, 13, 16, 20]);
  const distinct = frame.mapPartitions((part) => [{ n: new Set(part.toColumns().k).size }]);
  assert.equal(await distinct.col("n").sum().compute(), 4);
});

test("a series keeps its labels", async () => {
  const series = dd.fromColumns({ v: [3, null, 1, 3] }, { npartitions: 2 }).col("v");
  assert.deepEqual((await series.sortValues().compute()).index, [2, 0, 3, 1]);
  assert.deepEqual((await series.nlargest(2).compute()).index, [0, 3]);
  assert.deepEqual((await series.dropDuplicates({ keep: "last" }).compute()).index, [1, 2, 3]);
});

test("wrong arguments are refused", () => {
  const frame = dd.fromColumns({ a: [1], list: [[1]] });
  assert.throws(() => frame.sortValues("a", { ascending: [true, false] }), /one for each column/);
  assert.throws(() => frame.sortValues([]), /at least one column/);
  assert.throws(() => frame.sortValues("list"), /cannot compare "list"/);
  assert.throws(() => frame.nlargest(3), /needs its argument by/);
  assert.throws(() => frame.dropDuplicates({ keep: "none" }), /keep must be/);
});

test("a sort settles long runs of values that differ only in their lowest bits", async () => {
  const values = Array.from({ length: 20_000 }, (_, row) =>
    row % 4 === 0 ? Math.sin(row) * 10 ** (row % 200) : (row % 3) + 1 + ((row * 7919) % 1009) * Number.EPSILON * 2,
  );
  const frame = dd.fromColumns({ value: values, row: values.map((_, row) => row) }, { npartitions: 1 });
  const expected = values.map((_, row) => row).sort((a, b) => values[a] - values[b]);
  assert.deepEqual((await frame.sortValues("value").col("row").compute()).toList(), expected);
});

test("rows that are nearly in order sort like any others, strays and missing keys too", async () => {
  const next = numbers(2);
  const keyAt = (id) => (id % 5000 === 77 ? null : id % 3001 === 5 ? next(40_000) : Math.floor(id / 3));
  const rows = Array.from({ length: 120_000 }, (_, id) => ({ id, key: keyAt(id), tie: next(2) }));
  const frame = await dd.fromRecords(rows, { npartitions: 12 }).persist();
  const cases = [
    { by: ["key"], ascending: [true] },
    { by: ["key", "tie"], ascending: [false, true] },
  ];
  for (const { by, ascending } of cases) {
    const sorted = await frame.repartition({ npartitions: 3 }).sortValues(by, { ascending }).col("id").compute();
    assert.deepEqual(
      sorted.toList(),
      sortedBy(rows, by, ascending).map(({ id }) => id),
    );
  }
});
