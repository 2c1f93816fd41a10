import assert from "node:assert/strict";
import { test } from "node:test";
import { col, dd } from "dask-ts";
import { fieldsUsedBy } from "../../kernel/frame/exec/functions/used-columns.ts";
import { check, schedulers, tables } from "../support/tables.ts";

test("the fields that a function's text shows", () => {
  const used = (text) => fieldsUsedBy(new Function(`return ${text}`)());
  const sure = {
    "(row) => row.a + row['b c'] + row?.d.e + row[0]": ["a", "b c", "d", "0"],
    "({ a, b: { c }, 'd': e = 1 }) => a + c + e": ["a", "b", "d"],
    "function (r) { const { a } = r; return [1].map(() => r.b.trim()); }": ["a", "b"],
    "() => 1": [],
  };
  for (const [text, names] of Object.entries(sure)) assert.deepEqual(used(text), new Set(names), text);
  const unsure = [
    "(row) => row",
    "(row) => ({ row })",
    "(row) => ({ ...row })",
    "(row) => row[key]",
    "(row) => f(row.a, row)",
    "(row) => 'a' in row",
    "(row) => row.hasOwnProperty('a')",
    "(row) => (row?.valueOf)()",
    "(row) => eval('row.a')",
    "(row, copy = row) => copy.a",
    "(row) => { let other; other = row; return other.a; }",
    "(...rows) => rows[0].a",
    "({ a, ...rest }) => rest",
    "({ [key]: a }) => a",
    "function () { return arguments[0].a; }",
    "({ method(row) { return row.a; } }).method",
    "((row) => row.a).bind()",
    "JSON.stringify",
  ];
  for (const text of unsure) assert.equal(used(text), undefined, text);
});

test("only the columns that a function uses are read", () => {
  const df = dd.fromColumns({ used: [1], other: [2], spare: [3] });
  assert.doesNotMatch(
    df
      .filter((row) => row.used > 0)
      .col("other")
      .sum()
      .explain(),
    /spare/,
  );
  assert.match(
    df
      .filter((row) => Object.keys(row).length)
      .col("other")
      .sum()
      .explain(),
    /spare/,
  );
});

test("row functions see every type, and give every type", () =>
  check(tables, schedulers, async ({ rows, frame }, options) => {
    const keep = (row) => row.small || row.flag;
    const functions = {
      json: (row) => JSON.stringify([row.key, row.small, row.wide, row.real, row.flag, row.when]),
      number: ({ real, wide }) => (real === null ? undefined : real / wide || NaN),
      truth: (row) => row.flag && row.small > 0,
      time: (row) => row.when,
    };
    const valueOf = (value) => (value === undefined || Number.isNaN(value) ? null : value);
    const expected = rows.filter(keep).map((row) => ({
      ...row,
      ...Object.fromEntries(Object.entries(functions).map(([name, fn]) => [name, valueOf(fn(row))])),
    }));
    assert.deepEqual((await frame().filter(keep).assign(functions).compute(options)).toRecords(), expected);
  }));

test("any name is a field like another, and integers are exact", async () => {
  const names = ["__proto__", '"]; throw 1; //', "1960", "\u2028"];
  const values = BigInt64Array.of(2n ** 53n - 1n, 2n ** 53n + 1n, -(2n ** 53n) + 1n, 2n ** 31n, -(2n ** 31n) - 1n);
  const df = dd.fromColumns(Object.fromEntries(names.map((name) => [name, values])));
  const seen = await df.apply((row) => names.map((name) => `${typeof row[name]} ${row[name]}`).join()).compute();
  const expected = [...values].map((value, at) => names.map(() => `${at === 1 ? "bigint" : "number"} ${value}`).join());
  assert.deepEqual(seen.toList(), expected);
});

test("a declared type refuses what it would change", async () => {
  const values = dd.fromColumns({ v: [1, null, 127] }).col("v");
  assert.deepEqual((await values.map((v) => v, { dtype: "int8" }).compute()).toList(), [1, null, 127]);
  for (const fn of [(v) => v + 1, (v) => v / 2, (v) => -v / 0, () => "1"]) {
    await assert.rejects(values.map(fn, { dtype: "int8" }).compute(), /does not fit a column of int8/);
  }
  await assert.rejects(
    values
      .toFrame()
      .filter(async () => false)
      .compute(),
    /must not be async/,
  );
});

test("changed outer variables may change a result's type, but one result has one type", async () => {
  let make = (v) => v;
  const df = dd.fromColumns({ v: [1, 2] }, { npartitions: 2 });
  const mapped = df
    .col("v")
    .map((v) => make(v))
    .map((v) => v);
  const parts = df.mapPartitions((part) => part.toRecords().map((row) => ({ [`c${make(1)}`]: make(row.v) })));
  for (const next of [(v) => v, (v) => `#${v}`, (v) => v > 1, (v) => v]) {
    make = next;
    assert.deepEqual((await mapped.compute()).toList(), [1, 2].map(make));
    assert.deepEqual((await parts.compute()).toColumns(), { [`c${make(1)}`]: [1, 2].map(make) });
  }
  make = (v) => (v > 1 ? "text" : v);
  await assert.rejects(mapped.compute(), /cannot hold both/);
  make = (v) => v > 0;
  assert.deepEqual((await mapped.compute()).toList(), [true, true]);
});

test("mapPartitions takes records, columns and frames", async () => {
  const df = dd.fromColumns({ v: [1, 2, 3, 4], s: ["a", "b", "c", "d"] }, { npartitions: 3 });
  const columnsOf = async (...args) => (await df.mapPartitions(...args).compute()).toColumns();
  assert.deepEqual(await columnsOf((part) => part.filter(col("v").gt(2))), { v: [3, 4], s: ["c", "d"] });
  assert.deepEqual(await columnsOf(async (_, at) => ({ at: Float32Array.of(at) })), { at: [0, 1, 2] });
  assert.deepEqual(
    await columnsOf((_, at) => (at === 1 ? [] : [at ? { b: "x" } : { b: null, a: 1 }])).then(({ a, b }) => [a, b]),
    [
      [1, null],
      [null, "x"],
    ],
  );
  assert.deepEqual((await df.mapPartitions((part) => part).compute()).index, [0, 1, 2, 3]);
  assert.deepEqual(
    (
      await df
        .col("v")
        .mapPartitions((values) => values.mul(2))
        .compute()
    ).toList(),
    [2, 4, 6, 8],
  );
  assert.equal(
    await df
      .mapPartitions((part) => part)
      .groupby("s")
      .col("v")
      .sum()
      .max()
      .compute(),
    4,
  );

  const schema = { v: "int16" };
  assert.deepEqual(df.mapPartitions((part) => part, { schema }).dtypes, schema);
  await assert.rejects(
    columnsOf((part) => part, { schema }),
    /column "s" that its schema option lacks/,
  );
  await assert.rejects(
    columnsOf(() => ({ a: [1], b: [1, 2] })),
    /differ in length/,
  );
  await assert.rejects(
    columnsOf(() => [{ v: 0.5 }], { schema }),
    /In column "v".*int16/,
  );
});
