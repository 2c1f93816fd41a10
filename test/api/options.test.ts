// pandas' options that are obeyed, and those that a call's other arguments leave without effect.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { Client, col, da, dd, delayed, plot } from "dask-ts";
import { makeFolder } from "../support/folder.ts";
import { assertClose, check, schedulers, tables } from "../support/tables.ts";

const listOf = async (series, options?) => (await series.compute(options)).toList();
const present = (values) => values.filter((value) => value !== null);
const sum = (values) => values.reduce((a, b) => a + b, 0);

const WORDS = ["Firefox 1.2", "a.b A.B axb", null, "", "ÉTÉ été $"];
const words = dd.fromColumns({ s: WORDS }, { npartitions: 2 }).col("s");

const SEARCHES = [
  [(s) => s.contains("FIREFOX", { case: false }), [true, false, null, false, false]],
  [(s) => s.contains("1.2", { case: false, na: true }), [true, false, true, false, false]],
  [(s) => s.contains("x.1", { case: false }), [false, false, null, false, false]],
  [(s) => s.contains("^a.b\\ A|\\d$", { regex: true, na: false }), [true, true, false, false, false]],
  [(s) => s.contains(/^fire/, { case: false }), [true, false, null, false, false]],
  [(s) => s.startswith(["fire", "éT"], { case: false, na: false }), [true, false, false, false, true]],
  [(s) => s.startswith("a.", { na: true }), [false, true, true, false, false]],
  [(s) => s.endswith(["A.B", "É $"], { case: false }), [false, false, null, false, true]],
  [(s) => s.count("a.b", { case: false }), [0, 2, null, 0, 0]],
  [(s) => s.count("a.b", { regex: true }), [0, 2, null, 0, 0]],
  [(s) => s.count("a.b", { regex: true, case: false }), [0, 3, null, 0, 0]],
  [(s) => s.replace("été", "$&", { case: false }), ["Firefox 1.2", "a.b A.B axb", null, "", "$& $& $"]],
  [
    (s) => s.replace("(\\w)\\.(?<b>\\w)", "\\g<b>\\g<1>0$1\\\\", { regex: true, n: 1 }),
    ["Firefox 2101\\", "ba0a\\ A.B axb", null, "", WORDS[4]],
  ],
  [(s) => s.replace("a", "$1", { n: 1 }), ["Firefox 1.2", "$1.b A.B axb", null, "", WORDS[4]]],
  [(s) => s.replace(/(?<=[.x])b/i, "[$&]", { n: 2 }), ["Firefox 1.2", "a.[b] A.[B] axb", null, "", WORDS[4]]],
  [(s) => s.replace("a", "_", { n: 0 }), WORDS],
  [
    (s) => s.split("[. ]", { regex: true, n: 2 }),
    [["Firefox", "1", "2"], ["a", "b", "A.B axb"], null, [""], ["ÉTÉ", "été", "$"]],
  ],
  [(s) => s.split("B ", { case: false, n: -1 }), [[WORDS[0]], ["a.", "A.", "axb"], null, [""], [WORDS[4]]]],
];

test("searches of text obey case, regex, na and n, on lazy and computed series and in expressions", async () => {
  const computed = await words.compute();
  for (const [search, expected] of SEARCHES) {
    const inFrame = words.toFrame().assign({ found: search(col("s").str) });
    assert.deepEqual(await listOf(search(words.str)), expected, String(search));
    assert.deepEqual(await listOf(inFrame.col("found")), expected, String(search));
    assert.deepEqual(search(computed.str).toList(), expected, String(search));
  }
});

test("between leaves out the ends that inclusive does not name", async () => {
  const x = dd.fromColumns({ x: [1, 2, 3, null] }).col("x");
  const inside = { both: [1, 2, 3], left: [1, 2], right: [2, 3], neither: [2] };
  for (const [inclusive, expected] of Object.entries(inside))
    assert.deepEqual(
      await listOf(
        x
          .toFrame()
          .filter(x.between(1, 3, { inclusive }))
          .col("x"),
      ),
      expected,
    );
});

/** Each row's group's values, and the row's position among them. */
function inGroups(rows, name, key) {
  return rows.map((row) => {
    const group = rows.filter((other) => key === undefined || other[key] === row[key]);
    return [group.map((other) => other[name]), group.indexOf(row)];
  });
}

const keys = fc.constantFrom(undefined, "small");
const valuesOf = (frame, name, key) => (key === undefined ? frame : frame.groupby(key)).col(name);

test("shift fills only the rows that no value moves to", () => {
  const fills = fc.constantFrom(
    ["wide", 0],
    ["wide", 0.5],
    ["real", -1],
    ["key", "none"],
    ["flag", false],
    ["when", new Date(7)],
  );
  const periods = fc.integer({ min: -4, max: 4 });
  return check(
    tables,
    fills,
    periods,
    keys,
    schedulers,
    async ({ rows, frame }, [name, fillValue], n, key, options) => {
      const expected = inGroups(rows, name, key).map(([all, at]) => (at - n in all ? all[at - n] : fillValue));
      assert.deepEqual(await listOf(valuesOf(frame(), name, key).shift(n, { fillValue }), options), expected);
    },
  );
});

test("without skipna, a running total is missing from the first missing value on", () =>
  check(tables, keys, schedulers, async ({ rows, frame }, key, options) => {
    const expected = inGroups(rows, "real", key)
      .map(([all, at]) => all.slice(0, at + 1))
      .map((soFar) => (soFar.includes(null) ? null : sum(soFar)));
    assert.deepEqual(await listOf(valuesOf(frame(), "real", key).cumsum({ skipna: false }), options), expected);
  }));

const strictly = (reduce) => (values) => (values.length === 0 || values.includes(null) ? null : reduce(values));

const REDUCTIONS = [
  ["real", (s) => s.sum({ skipna: false }), (values) => (values.includes(null) ? null : sum(values))],
  ["wide", (s) => s.sum({ minCount: 3 }), (values) => (present(values).length < 3 ? null : sum(values))],
  ["real", (s) => s.mean({ skipna: false }), strictly((values) => sum(values) / values.length)],
  ["when", (s) => s.max({ skipna: false }), strictly((values) => new Date(Math.max(...values)))],
  ["key", (s) => s.nunique({ dropna: false }), (values) => new Set(values).size],
];

test("reductions obey skipna, minCount and dropna, of series, frames and groups", () =>
  check(
    tables,
    fc.constantFrom(...REDUCTIONS),
    schedulers,
    async ({ rows, frame }, [name, reduce, plainly], options) => {
      const of = (some) => plainly(some.map((row) => row[name]));
      assertClose([await reduce(frame().col(name)).compute(options)], [of(rows)]);
      assertClose(await listOf(reduce(frame().select(name)), options), [of(rows)]);
      const groups = await reduce(frame().groupby("small").col(name)).compute(options);
      assertClose(
        groups.toList(),
        groups.index.map((key) => of(rows.filter((row) => row.small === key))),
      );
    },
  ));

test("an empty bin of time has no missing value, and too few for minCount", async () => {
  const days = dd.fromColumns({ at: [new Date(0), new Date(2 * 86_400_000)], v: [1, null] });
  const bins = days.resample("1d", { on: "at" }).col("v");
  assert.deepEqual(await listOf(bins.sum({ skipna: false })), [1, 0, null]);
  assert.deepEqual(await listOf(bins.sum({ minCount: 1 })), [1, null, null]);
  assert.deepEqual(await listOf(bins.nunique({ dropna: false })), [1, 0, 1]);
});

test("picks from an array come in the chunks that are asked for, with the same values", async () => {
  const x = da.arange(12).reshape([6, 2]);
  for (const [pick, options] of [
    [da.random.permutation, { seed: 1 }],
    [da.random.choice, { seed: 1, size: 6 }],
  ]) {
    const cut = pick(x, { ...options, chunks: [4, 1] });
    assert.deepEqual(cut.chunks, [
      [4, 2],
      [1, 1],
    ]);
    assert.deepEqual(await listOf(cut), await listOf(pick(x, options)));
  }
});

test("toDatetime can coerce a number that is too far from 1970", async () => {
  const seconds = dd.fromColumns({ s: [1, 1e18, null] }).col("s");
  assert.deepEqual(await listOf(dd.toDatetime(seconds, { unit: "s", errors: "coerce" })), [new Date(1000), null, null]);
});

test("an option that the other arguments leave without effect is refused", async () => {
  const [x, df] = [da.arange(6), dd.fromColumns({ k: [1, 2], v: [3, 4], s: ["a", "b"], t: [new Date(0), null] })];
  const folder = makeFolder().path;
  await df.toParquet(`${folder}/a.parquet`);
  await using client = await Client.local({ nWorkers: 1 });
  const calls = [
    [() => da.pad(x, 1, { mode: "edge", constantValues: 1 }), /constantValues/],
    [() => da.histogram(x, { bins: [0, 3, 6], range: [0, 1] }), /range/],
    [() => da.cov(x, { bias: true, ddof: 1 }), /bias or ddof/],
    [() => x.get(x.gt(1)).rechunk(2), /computeChunkSizes/],
    [() => da.random.choice(3, { p: 0 }), /p must be/],
    [() => dd.readCsv("a.csv", { storageOptions: { region: "eu-west-1" } }), /region .* only with an s3:/],
    [() => df.toCsv(`${folder}/a.csv`, { storageOptions: { headers: {} } }), /headers .* only with an https:/],
    [() => dd.readParquet(`${folder}/a.parquet`, { calculateDivisions: true }), /needs a stored index/],
    [() => col("k").corr("v"), /another column/],
    [() => df.col("s").describe({ percentiles: [0.1] }), /percentiles/],
    [() => delayed(1, { retries: 2 }), /retries/],
    [() => df.merge(df, { on: "k", how: "semi", suffixes: ["_a", "_b"] }), /suffixes/],
    [() => df.toDaskArray({ scheduler: "sync" }), /scheduler/],
    [() => df.col("k").valueCounts({ sort: false, ascending: true }), /ascending/],
    [() => df.col("s").str.contains(/a/, { regex: false }), /regex is false/],
    [() => df.col("s").str.contains(/a/i, { case: true }), /case is true/],
    [() => df.col("s").str.contains("\\Aa", { regex: true }), /no pattern in JavaScript's syntax/],
    [() => df.col("s").str.split(undefined, { regex: true }), /regex/],
    [() => df.col("t").dt.tzLocalize(null, { ambiguous: "NaT" }), /ambiguous/],
    [() => dd.toDatetime(df.col("s"), { unit: "s", errors: "coerce" }), /unit "s"/],
    [() => dd.toDatetime(df.col("k"), { unit: "s", format: "%Y" }), /unit or by a format/],
    [() => plot(df, { kind: "line", x: "k", y: "v", bins: 3 }), /bins/],
    [() => plot(df, { kind: "histogram", x: "k", y: "v" }), /only one of the two/],
    [() => client.options({ retries: 1 }).compute(x), /retries/],
  ];
  for (const [call, message] of calls) await assert.rejects(async () => call(), message, String(call));
});
