import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { col, dd, lit, when } from "dask-ts";
import { assertClose, check, compareValues, schedulers, tables, text } from "../support/tables.ts";

// A case pairs an expression with a plain function of a row.
const column = (name) => ({ expr: col(name), of: (row) => row[name] });
const constant = (value) => ({ expr: lit(value), of: () => value });
const method = (name, reference) => (args) => ({
  expr: args[0].expr[name](...args.slice(1).map((arg) => arg.expr)),
  of: (row) => reference(...args.map((arg) => arg.of(row))),
});
const ifPresent =
  (compute) =>
  (...values) => {
    const result = values.includes(null) ? null : compute(...values);
    return Number.isNaN(result) ? null : result;
  };
const oneOf = (table, ...args) =>
  fc
    .tuple(fc.constantFrom(...Object.keys(table)), fc.tuple(...args))
    .map(([name, operands]) => method(name, table[name])(operands));

const ARITHMETIC = {
  add: ifPresent((a, b) => a + b),
  sub: ifPresent((a, b) => a - b),
  mul: ifPresent((a, b) => a * b),
  fillna: (a, b) => a ?? b,
};
const ordered = (holds) => (a, b) => a !== null && b !== null && holds(a === b ? 0 : compareValues(a, b));
const COMPARISONS = {
  eq: ordered((order) => order === 0),
  ne: (a, b) => !COMPARISONS.eq(a, b),
  lt: ordered((order) => order < 0),
  le: ordered((order) => order <= 0),
  gt: ordered((order) => order > 0),
  ge: ordered((order) => order >= 0),
};
const LOGIC = {
  and: (a, b) => (a === false || b === false ? false : a && b),
  or: (a, b) => (a || b ? true : a === null ? null : b),
  xor: ifPresent((a, b) => a !== b),
};
const PRESENCE = { isna: (a) => a === null, notna: (a) => a !== null };

const choice = (condition, value) =>
  fc.tuple(condition, value, value).map(([test, a, b]) => ({
    expr: when(test.expr, a.expr).otherwise(b.expr),
    of: (row) => (test.of(row) ? a : b).of(row),
  }));
const membership = (name, values) =>
  fc
    .array(values, { maxLength: 4 })
    .map((members) => ({ expr: col(name).isin(members), of: (row) => members.includes(row[name]) }));

const { number, words, condition } = fc.letrec((tie) => ({
  number: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(column("small"), column("real"), constant(2), constant(-0.5)),
    oneOf(ARITHMETIC, tie("number"), tie("number")),
    oneOf({ abs: ifPresent(Math.abs), neg: ifPresent((a) => -a) }, tie("number")),
    choice(tie("condition"), tie("number")),
  ),
  words: fc.oneof(
    { maxDepth: 2 },
    fc.oneof(fc.constant(column("key")), text.map(constant)),
    oneOf({ fillna: ARITHMETIC.fillna }, tie("words"), tie("words")),
    choice(tie("condition"), tie("words")),
  ),
  condition: fc.oneof(
    { maxDepth: 3 },
    fc.constant(column("flag")),
    oneOf(COMPARISONS, tie("number"), tie("number")),
    oneOf(COMPARISONS, tie("words"), tie("words")),
    oneOf(
      COMPARISONS,
      fc.constant(column("when")),
      fc.integer({ min: -9, max: 9 }).map((n) => constant(new Date(n * 21_600_000))),
    ),
    oneOf(LOGIC, tie("condition"), tie("condition")),
    oneOf({ not: ifPresent((a) => !a) }, tie("condition")),
    oneOf(PRESENCE, fc.oneof(tie("number"), tie("words"), fc.constant(column("when")))),
    membership("key", fc.option(text)),
    membership("small", fc.constantFrom(-1, 0, 1.5, 3, null)),
  ),
}));

test("assign agrees with a plain function of each row", () =>
  check(
    tables,
    fc.array(fc.oneof(number, words, condition), { minLength: 1, maxLength: 6 }),
    schedulers,
    async ({ rows, frame }, cases, options) => {
      const assigned = frame().assign(Object.fromEntries(cases.map(({ expr }, at) => [`c${at}`, expr])));
      const columns = (await assigned.compute(options)).toColumns();
      cases.forEach(({ of }, at) => assertClose(columns[`c${at}`], rows.map(of)));
    },
  ));

test("filter keeps rows in order, persisted or not, and head reads on until it has enough", () =>
  check(tables, condition, fc.nat(130), schedulers, async ({ rows, frame }, { expr, of }, count, options) => {
    const filtered = frame().filter(expr);
    const expected = rows.filter(of);
    assert.deepEqual((await filtered.compute(options)).toRecords(), expected);
    assert.deepEqual((await filtered.head(count, options)).toRecords(), expected.slice(0, count));
    assert.deepEqual((await (await filtered.persist(options)).compute()).toRecords(), expected);
  }));

const valuesOf = async (columns, expr) =>
  (await dd.fromColumns(columns).assign({ result: expr }).col("result").compute()).toList();

test("NaN and division of integers by zero are missing", async () => {
  const columns = { a: [0, 1, -7], b: [0, 0, 2] };
  assert.deepEqual(await valuesOf(columns, col("a").div(col("b"))), [null, Infinity, -3.5]);
  assert.deepEqual(await valuesOf(columns, col("a").div(col("b")).fillna(9)), [9, Infinity, -3.5]);
  assert.deepEqual(await valuesOf(columns, col("a").floordiv(col("b"))), [null, null, -4]);
  assert.deepEqual(await valuesOf(columns, col("a").mod(col("b"))), [null, null, 1]);
  assert.deepEqual(await valuesOf(columns, col("a").div(col("a")).astype("int64")), [null, 1, 1]);
});

test("dates compare with ISO text, also between two ticks", async () => {
  const days = { t: ["2019-06-19", "2019-06-20", null] };
  const day = col("t").astype("date");
  assert.deepEqual(await valuesOf(days, day.ge("2019-06-20")), [false, true, false]);
  assert.deepEqual(await valuesOf(days, day.lt("2019-06-19T00:00:01")), [true, false, false]);
  assert.deepEqual(await valuesOf(days, day.eq("2019-06-20T02:00+02:00")), [false, true, false]);
  assert.deepEqual(await valuesOf(days, day.eq(day.astype("timestamp"))), [true, true, false]);
  await assert.rejects(valuesOf(days, day.eq("2019-02-30")), /ISO/);
});

test("astype converts text exactly, and names a value that does not fit", async () => {
  assert.deepEqual(await valuesOf({ s: ["9007199254740993", " -4 ", null] }, col("s").astype("int64")), [
    9007199254740993n,
    -4,
    null,
  ]);
  assert.deepEqual(await valuesOf({ v: [1.5, null] }, col("v").astype("string")), ["1.5", null]);
  await assert.rejects(valuesOf({ s: ["1", "x"] }, col("s").astype("float64")), /"x"/);
  await assert.rejects(valuesOf({ s: ["300"] }, col("s").astype("int8")), /300.*int8/);
});

test("a sum of a thousand columns works", async () => {
  const names = Array.from({ length: 1000 }, (_, at) => `c${at}`);
  const total = names.map(col).reduce((a, b) => a.add(b));
  assert.deepEqual(await valuesOf(Object.fromEntries(names.map((name, at) => [name, [at, null]])), total), [
    499_500,
    null,
  ]);
});

test("a wrong column or type is refused where it is built", () => {
  const df = dd.fromColumns({ price: [1], city: ["a"] });
  assert.throws(() => df.col("prise"), /"prise".*"price"/);
  assert.throws(() => df.select(["City"]), /"City".*"city"/);
  assert.throws(() => df.assign({ x: col("city").add(1) }), /add\(city, 1\).*string/);
  assert.throws(() => df.filter(col("price")), /bool/);
  assert.throws(() => df.filter(col("price").eq("1")), /int64 cannot be compared with string/);
  assert.throws(() => df.filter(true), /gt/);
  assert.throws(() => df.select(["city", "city"]), /two columns/);
});
