import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { col, compute, dd } from "dask-ts";
import { compareValues, schedulers, tables } from "../support/tables.ts";

const check = (...args) => fc.assert(fc.asyncProperty(...args), { seed: 7, numRuns: 25 });
const records = async (df, options) => (await df.compute(options)).toRecords();
const sortedBy = (rows, name) => rows.toSorted((a, b) => compareValues(a[name], b[name]));
const partitionsOf = (df) => compute(Array.from({ length: df.npartitions }, (_, at) => df.getPartition(at)));
const numbers = (length, npartitions) => dd.fromColumns({ v: Array.from({ length }, (_, at) => at) }, { npartitions });
const labelled = fc.constantFrom("key", "small", "real", "when");

async function assertDivided(df) {
  const { divisions } = df;
  for (const [at, { index }] of (await partitionsOf(df)).entries()) {
    const mayEqualEnd = at === df.npartitions - 1;
    const isBefore = (label) => compareValues(label, divisions[at + 1]) < (mayEqualEnd ? 1 : 0);
    assert.ok(index.every((label) => compareValues(label, divisions[at]) >= 0 && isBefore(label)));
  }
}

test("setIndex sorts stably, and persist finds divisions unless a label is missing", () =>
  check(tables, labelled, schedulers, async ({ rows, frame }, name, options) => {
    const all = await frame().setIndex(name).persist(options);
    assert.deepEqual(await records(all), sortedBy(rows, name));
    assert.equal(all.knownDivisions, rows.length > 0 && rows.every((row) => row[name] !== null));
  }));

test("loc gives the rows between two labels, with or without divisions", () =>
  check(tables, labelled, fc.nat(), fc.nat(), async ({ rows, frame }, name, a, b) => {
    const present = sortedBy(
      rows.filter((row) => row[name] !== null),
      name,
    );
    fc.pre(present.length > 0);
    const [from, to] = [a, b].map((at) => present[at % present.length][name]);
    const within = (low, high) =>
      present.filter((row) => compareValues(row[name], low) >= 0 && compareValues(row[name], high) <= 0);
    const lazy = frame().filter(col(name).notna()).setIndex(name);
    const held = await lazy.persist({ scheduler: "sync" });
    await assertDivided(held);
    assert.deepEqual(await records(lazy.loc({ from, to })), within(from, to));
    assert.deepEqual(await records(held.loc({ from, to })), within(from, to));
    assert.deepEqual([held.loc(from).npartitions, await records(held.loc([from]))], [1, within(from, from)]);
  }));

test("a sorted claim moves no row, gathers equal labels on persist, and is checked", async () => {
  const df = dd.fromColumns({ k: [1, 1, 2, 2, 3, 3, 3, 3], v: [0, 1, 2, 3, 4, 5, 6, 7] }, { npartitions: 3 });
  const indexed = df.setIndex("k", { sorted: true });
  assert.doesNotMatch(indexed.explain(), /sort/);
  const held = await indexed.persist();
  assert.deepEqual([held.divisions, await held.loc(3).len().compute()], [[1, 2, 3, 3], 4]);
  await assertDivided(held);
  const claim = (npartitions) => dd.fromColumns({ k: [3, 4, 1, 2] }, { npartitions }).setIndex("k", { sorted: true });
  await assert.rejects(claim(1).compute(), /not in ascending order/);
  await assert.rejects(claim(2).persist(), /not in ascending order/);
});

test("chosen divisions hold, and a label outside them is an error", async () => {
  const df = dd.fromColumns({ k: [5, 1, 9, 3, 3, 7] }, { npartitions: 2 });
  const divided = df.setIndex("k", { divisions: [0, 3, 4, 9] });
  assert.deepEqual(
    (await partitionsOf(divided)).map(({ index }) => index),
    [[1], [3, 3], [5, 7, 9]],
  );
  const again = divided.repartition({ divisions: [1, 7, 20] });
  assert.deepEqual(
    (await partitionsOf(again)).map(({ index }) => index),
    [
      [1, 3, 3, 5],
      [7, 9],
    ],
  );
  await assert.rejects(df.setIndex("k", { divisions: [2, 9] }).compute(), /outside the divisions/);
  await assert.rejects(divided.repartition({ divisions: [0, 8] }).compute(), /outside the divisions/);
  assert.throws(() => df.setIndex("k", { divisions: [0, 5, 2] }), /must rise/);
});

test("a date as text stands for its whole period, and only its partitions are read", async () => {
  const df = dd.demo.timeseries({ start: "2000-01-30", end: "2000-03-02", freq: "1h", seed: 1 });
  const periods = [df.loc("2000-02"), df.loc("2000-02-03"), df.loc({ to: "2000-01-31" }), df.loc("2000-02-03 04")];
  assert.deepEqual(await compute(periods.map((period) => period.len())), [29 * 24, 24, 48, 1]);
  assert.deepEqual(
    periods.map(({ npartitions }) => npartitions),
    [29, 1, 2, 1],
  );
  const weekly = dd.demo.timeseries({
    start: "2000-01-30",
    end: "2000-03-02",
    freq: "1h",
    seed: 1,
    partitionFreq: "7d",
  });
  assert.deepEqual(await records(weekly), await records(df));
});

const end = fc.option(fc.integer({ min: -130, max: 130 }), { nil: undefined });

test("iloc, head and tail count rows across partitions, of known lengths or not", () =>
  check(tables, end, end, fc.integer({ min: 1, max: 4 }), async ({ rows, frame }, start, stop, step) => {
    const slice = { rows: `${start ?? ""}:${stop ?? ""}:${step}` };
    const pick = (list) => list.slice(start, stop).filter((_, at) => at % step === 0);
    assert.deepEqual(await records(frame().iloc(slice)), pick(rows));
    const counted = numbers(rows.length, frame().npartitions).iloc(slice);
    assert.deepEqual((await counted.compute()).index, pick([...rows.keys()]));
    const n = Math.abs(stop ?? 0);
    assert.deepEqual((await frame().head(n)).toRecords(), rows.slice(0, n));
    assert.deepEqual((await frame().tail(n)).toRecords(), rows.slice(Math.max(0, rows.length - n)));
  }));

test("repartition keeps every row in order", () =>
  check(tables, fc.integer({ min: 1, max: 50 }), async ({ rows, frame }, npartitions) => {
    const parts = await partitionsOf(frame().repartition({ npartitions }));
    assert.deepEqual([parts.length, parts.flatMap((part) => part.toRecords())], [npartitions, rows]);
  }));

test("repartition keeps divisions when it joins, and can aim for a size", async () => {
  assert.deepEqual(numbers(100, 10).repartition({ npartitions: 2 }).divisions, [0, 50, 99]);
  for (const before of [1, 50]) {
    const resized = numbers(100_000, before).repartition({ partitionSize: "400kB" });
    const { npartitions } = await resized.persist();
    assert.ok(npartitions >= 4 && npartitions <= 6, `${npartitions} partitions`);
    assert.equal(
      (await partitionsOf(resized)).reduce((total, part) => total + part.numRows, 0),
      100_000,
    );
  }
});

test("a sample has its exact size, is the same for any partitions, and favours no row", async () => {
  const draw = async (npartitions, seed) =>
    (await numbers(1000, npartitions).filter(col("v").ge(0)).sample({ frac: 0.25, seed }).compute()).index;
  assert.equal((await draw(1, 7)).length, 250);
  assert.deepEqual(await draw(1, 7), await draw(13, 7));
  assert.notDeepEqual(await draw(1, 7), await draw(1, 8));
  const [frame, hits] = [await numbers(5, 1).compute(), [0, 0, 0, 0, 0]];
  for (let seed = 0; seed < 500; seed++) for (const label of frame.sample({ n: 2, seed }).index) hits[label]++;
  assert.ok(
    hits.every((count) => Math.abs(count - 200) < 45),
    hits.join(),
  );
});

test("mistakes say what to do", () => {
  const df = numbers(4, 2);
  assert.throws(() => df.resetIndex().loc(1), /no index.*setIndex/);
  assert.throws(() => df.loc({ form: 1 }), /"from"/);
  assert.throws(() => df.iloc({ rows: "::-1" }), /positive step/);
  assert.throws(() => df.iloc({ columns: [3] }), /position 3/);
  assert.throws(() => df.getPartition(2), /0 to 1/);
  assert.throws(() => df.repartition({}), /exactly one/);
  assert.throws(() => df.sample({ frac: 2 }), /from 0 to 1/);
  assert.throws(() => df.setIndex("w"), /no column "w"/);
});
