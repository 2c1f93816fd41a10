// A value that has been to JavaScript comes back unchanged.
import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import fc from "fast-check";
import { Client, col, db, dd, delayed, lit } from "dask-ts";
import { makeFolder } from "../support/folder.ts";
import { check } from "../support/tables.ts";

const SYNC = { scheduler: "sync" };
const folder = makeFolder("dask-ts-values-");
const v = col("v");
const instants = (unit) => dd.toDatetime(v, { unit });
const MICROS = ["1969-12-31 23:59:59.999999", "2024-01-01", "2024-01-01 00:00:00.000001", "2024-01-01 00:00:00.000002"];
const NANOS = ["2024-01-01", "2024-01-01 00:00:00.000000001", "2024-01-01 00:00:00.000001", "2024-07-01 10:00:00.5"];
const LONG = ["-0.500000", "7.000000", "12345678901234567.000001", "12345678901234567.000002"];

/** Each kind's values ascend, and are written as text that a formula converts. */
const KINDS = {
  int64: [["-9007199254740993", "5", "9007199254740992", "9007199254740993"], v.astype("int64")],
  uint64: [["0", "9007199254740993", "18446744073709551614", "18446744073709551615"], v.astype("uint64")],
  micros: [MICROS, instants("us")],
  nanos: [NANOS, instants("ns")],
  zoned: [NANOS, instants("ns").dt.tzLocalize("Europe/Paris")],
  date: [["1969-12-31", "2024-01-01", "2024-02-29", "9999-12-31"], v.astype("date")],
  decimal: [LONG, v.astype("decimal[30, 6]")],
};

function frameOf(kind, order = [0, 1, 2, 3], npartitions = 2) {
  const [values, convert] = KINDS[kind];
  return dd.fromColumns({ v: order.map((at) => values[at] ?? null) }, { npartitions }).assign({ v: convert });
}

const listOf = async (series, options = SYNC) => (await series.compute(options)).toList();
const texts = (frame, options) => listOf(frame.col("v").astype("string"), options);

const WAYS = {
  row: (frame) => frame.assign({ v: (row) => row.v }),
  map: (frame) => frame.assign({ v: frame.col("v").map((value) => value) }),
  nested: (frame) =>
    frame.assign({ v: (row) => ({ list: [row.v] }) }).assign({ v: v.struct.field("list").list.get(0) }),
  records: (frame) => frame.mapPartitions((part) => part.toRecords()),
  columns: (frame) => frame.mapPartitions((part) => part.toColumns()),
  transform(frame) {
    const keyed = frame.assign({ k: 1 });
    return keyed.assign({
      v: keyed
        .groupby("k")
        .col("v")
        .transform((group) => group.toList()),
    });
  },
  bag: async (frame) => (await frame.toBag().persist()).toDataFrame(),
  fromRecords: async (frame) => dd.fromRecords((await frame.compute(SYNC)).toRecords()),
  fromSequence: async (frame) => db.fromSequence((await frame.compute(SYNC)).toRecords()).toDataFrame(),
  delayed: async (frame) => dd.fromDelayed([delayed((rows) => rows)((await frame.compute(SYNC)).toRecords())]),
  async variable(frame) {
    const values = await listOf(frame.col("v"));
    return dd.fromColumns({ at: [...values.keys()] }).assign({ v: (row) => values[row.at] });
  },
};

for (const kind of Object.keys(KINDS)) {
  test(`${kind} values come back unchanged, in any order and partitions`, () =>
    check(
      fc.shuffledSubarray([0, 1, 2, 3, 4], { minLength: 5 }),
      fc.integer({ min: 1, max: 6 }),
      fc.constantFrom(...Object.values(WAYS)),
      async (order, npartitions, way) => {
        const frame = frameOf(kind, order, npartitions);
        assert.deepEqual(await texts(await way(frame)), await texts(frame));
      },
    ));

  test(`${kind} values are exact as literals, labels and keys`, async () => {
    const frame = frameOf(kind);
    const [values, shown] = [await listOf(frame.col("v")), await texts(frame)];
    const path = `${folder.path}/${kind}`;
    await frameOf(kind, undefined, 4).toParquet(path);
    const indexed = frame.setIndex("v", { divisions: [values[0], values[2], values[3]] });
    for (const [at, value] of values.entries()) {
      for (const rows of [frame, await dd.readParquet(path)]) {
        assert.deepEqual(await texts(rows.filter(v.gt(value)), {}), shown.slice(at + 1));
        assert.deepEqual(await texts(rows.filter(v.isin([value])), {}), [shown[at]]);
      }
      assert.deepEqual(await texts(frameOf(kind, [0, 4]).fillna({ v: value }), {}), [shown[0], shown[at]]);
      assert.deepEqual(await texts(frameOf(kind, [0, 4]).fillna(value)), [shown[0], shown[at]]);
      assert.deepEqual(
        await texts(frame.clip(value)),
        shown.map((_, row) => shown[Math.max(row, at)]),
      );
      assert.deepEqual(await texts(indexed.loc(value).resetIndex()), [shown[at]]);
      assert.deepEqual(await texts(indexed.loc({ from: value }).resetIndex()), shown.slice(at));
      assert.deepEqual(await texts(indexed.loc(values.slice(0, at + 1)).resetIndex()), shown.slice(0, at + 1));
    }
    assert.deepEqual(await texts(frame.assign({ v: lit(values[3]) }), {}), new Array(4).fill(shown[3]));
    assert.equal(Object.keys((await frame.col("v").valueCounts().compute()).toObject()).length, 4);

    const bag = frameOf(
      kind,
      Array.from({ length: 400 }, (_, at) => (at * 3) % 4),
      3,
    ).toBag();
    const repeated = frameOf(
      kind,
      Array.from({ length: 200 }, (_, at) => at % 5),
      1,
    );
    assert.deepEqual(await texts(await WAYS.bag(repeated)), await texts(repeated));
    const inOrder = (items) => texts(dd.fromColumns({ v: items }).sortValues("v"));
    assert.deepEqual(await inOrder(await bag.pluck("v").distinct().compute()), shown);
    assert.deepEqual(await inOrder((await bag.groupby("v").compute()).map(([, rows]) => rows[0].v)), shown);
    assert.deepEqual(
      (await bag.pluck("v").frequencies().compute()).map(([, count]) => count),
      [100, 100, 100, 100],
    );
    assert.deepEqual(await inOrder([await bag.pluck("v").min().compute(), await bag.pluck("v").max().compute()]), [
      shown[0],
      shown[3],
    ]);
  });
}

test("values keep their digits on threads and in processes", async () => {
  for (const scheduler of ["threads", "processes"]) {
    for (const kind of ["zoned", "decimal"]) {
      const frame = frameOf(kind);
      for (const way of [WAYS.bag, WAYS.delayed, WAYS.variable])
        assert.deepEqual(await texts(await way(frame), { scheduler }), await texts(frame));
    }
  }
});

test("a future takes and gives exact values", async () => {
  const client = await Client.local({ nWorkers: 1 });
  try {
    for (const kind of ["zoned", "decimal"]) {
      const values = await listOf(frameOf(kind).col("v"));
      const returned = await client.submit((list) => list, values).result();
      assert.deepEqual(await texts(dd.fromColumns({ v: returned })), await texts(frameOf(kind)));
    }
  } finally {
    await client.close();
  }
});

test("pure calls that differ in a fine digit are different calls", async () => {
  const [, , first, second] = await listOf(frameOf("micros").col("v"));
  const json = delayed((time) => JSON.stringify(time), { pure: true });
  const both = await delayed((...all) => all)(json(first), json(second)).compute();
  assert.deepEqual(both, ['"2024-01-01T00:00:00.000001Z"', '"2024-01-01T00:00:00.000002Z"']);
});

test("a Date shows its finer digits until it is changed", async () => {
  const [, , time] = await listOf(frameOf("micros").col("v"));
  assert.equal(inspect([time]), "[ 2024-01-01T00:00:00.000001Z ]");
  assert.equal(time.toISOString(), "2024-01-01T00:00:00.000Z");
  time.setUTCMilliseconds(0);
  assert.deepEqual(await delayed((given) => given)(time).compute(), new Date("2024-01-01"));
  assert.deepEqual(await texts(dd.fromColumns({ v: [time] })), ["2024-01-01 00:00:00"]);
  const [, day] = await listOf(frameOf("date").col("v"));
  assert.deepEqual(day, new Date("2024-01-01"));
  day.setUTCHours(6);
  assert.deepEqual(await texts(dd.fromColumns({ v: [day] })), ["2024-01-01 06:00:00"]);
});

test("a long decimal is the nearest number in arithmetic, and exact as text", async () => {
  const [short, , long] = await listOf(frameOf("decimal").col("v"));
  assert.deepEqual([short, long + 2, long.toFixed(0)], [-0.5, 12345678901234570, "12345678901234568"]);
  assert.deepEqual([`${long}`, JSON.parse(JSON.stringify(long)), inspect(long)], new Array(3).fill(LONG[2]));
  const mixed = frameOf("decimal", [0, 2], 2).assign({ v: (row) => (row.v < 0 ? 0.1234567 : row.v) });
  assert.deepEqual(await texts(mixed), ["0.1234567", `${LONG[2]}0`]);
});

test("a long integer among fractions is refused, whichever comes first", async () => {
  for (const order of [
    [1, 3],
    [3, 1],
  ]) {
    const mixed = frameOf("int64", order).assign({ v: (row) => (row.v === 5 ? 0.5 : row.v) });
    await assert.rejects(texts(mixed), /9007199254740993 does not fit/);
  }
  assert.throws(() => dd.fromColumns({ v: [9007199254740993n, 0.5] }), /"v".*9007199254740993/);
});

test("a bag adds long integers exactly", async () => {
  const most = Number.MAX_SAFE_INTEGER;
  assert.equal(
    await db
      .fromSequence([most, most, 1, 2n ** 60n])
      .sum()
      .compute(),
    2n ** 60n + 2n ** 54n - 1n,
  );
  assert.equal(await db.fromSequence([1e300, 0.5, 2n]).sum().compute(), 1e300);
});

test("durations are exact milliseconds", async () => {
  const [start, ends] = [lit(new Date(0)), ["1970-01-01 00:00:00.000000001", ...NANOS.slice(0, 2)]];
  const frame = dd.fromColumns({ v: ends }).assign({ v: instants("ns").sub(start) });
  const values = await listOf(frame.col("v"));
  assert.deepEqual(values.map(String), ["0.000001", "1704067200000", "1704067200000.000001"]);
  for (const value of values) assert.equal(await frame.filter(v.eq(value)).len().compute(), 1);
  assert.equal(await frame.filter(v.isin(values)).len().compute(), 3);
  const spans = dd.fromColumns({ v: ["-2 days 03:04:05.000006", "0 days 00:00:00"] });
  assert.deepEqual(await texts(spans.astype({ v: "duration" })), await texts(spans));
});

test("bytes, lists and structs become text whole", async () => {
  assert.deepEqual(await texts(dd.fromColumns({ v: [Buffer.from("\ufeffMalmö"), null] })), ["\ufeffMalmö", null]);
  await assert.rejects(texts(dd.fromColumns({ v: [Uint8Array.of(0x61, 0xff)] })), /61 ff.*UTF-8/);
  const deep = { a: { b: { c: { d: Array.from({ length: 300 }, (_, at) => at), e: 'say "hi"\n'.repeat(2000) } } } };
  assert.deepEqual(await texts(dd.fromColumns({ v: [deep, null] })), [JSON.stringify(deep), null]);
  const [[, , time], [, , money]] = [
    await listOf(frameOf("micros").col("v")),
    await listOf(frameOf("decimal").col("v")),
  ];
  assert.deepEqual(await texts(dd.fromColumns({ v: [{ time, money, id: 2n ** 64n - 1n, x: [Infinity, null] }] })), [
    `{"time":"${MICROS[2]}","money":${LONG[2]},"id":18446744073709551615,"x":["Infinity",null]}`,
  ]);
});
