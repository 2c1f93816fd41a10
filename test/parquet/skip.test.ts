import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { col, dd } from "dask-ts";
import fc from "fast-check";
import { chunkStart } from "../../kernel/io/formats/parquet/footer.ts";
import { arrow, chunksIn, count, footerIn, ints, newFolder, parquetBytes, save, saved } from "./files.ts";
import { texts, vector, withChunks, withFooter } from "./files.ts";

const SYNC = { scheduler: "sync" };
const inGroupsOf = (rows) => (builder) => builder.setMaxRowGroupSize(rows);
const LONG = "x".repeat(63);
const DAY = 86_400_000;

/** A decimal's four words, from its unscaled value. */
const words = (value) => new Uint32Array(BigInt64Array.of(BigInt(value), value < 0 ? -1n : 0n).buffer);
const same = (type, ascending, others = []) => ({ type, ascending, literals: [...ascending, ...others] });
const decimals = (precision) => ({
  type: new arrow.Decimal(2, precision, 128),
  ascending: [-30_000, -110, 0, 10, 255, 25_600].map(words),
  literals: [-300, -1.1, 0, 0.1, 0.105, 2.55, 256, 1e9],
});
const days = [-400, -1, 0, 1, 20_000].map((day) => new Date(day * DAY));

/** Each type has some values, and the literals that are compared with them. */
const CASES = {
  bool: same(new arrow.Bool(), [false, true]),
  int8: same(new arrow.Int8(), [-128, -1, 0, 5, 127], [0.5, 300]),
  uint8: same(new arrow.Uint8(), [0, 1, 127, 128, 255], [-1]),
  uint32: same(new arrow.Uint32(), [0, 7, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 1], [-1]),
  int64: same(new arrow.Int64(), [-(2n ** 63n), -1n, 2n ** 53n, 2n ** 53n + 1n, 2n ** 63n - 1n], [2 ** 53, -0.5]),
  uint64: same(new arrow.Uint64(), [0n, 9n, 2n ** 63n - 1n, 2n ** 63n, 2n ** 64n - 1n], [-1]),
  float16: same(new arrow.Float16(), [-2, -0, 0.5, 3, NaN], [0.1]),
  float32: same(new arrow.Float32(), [-Infinity, -0, 0, 0.1, 2 ** 24, NaN], [2 ** 24 + 1]),
  float64: same(new arrow.Float64(), [-1, -0, 0, 0.1, Infinity, NaN]),
  text: same(new arrow.Utf8(), ["", "a", `${LONG}é1`, `${LONG}é2`, `${LONG}yz`, "é", "\uffff", "😀"], [LONG, "b"]),
  decimal9: decimals(9),
  decimal18: decimals(18),
  decimal30: decimals(30),
  date: same(new arrow.DateDay(), days, ["1970-01-02", new Date(DAY / 2)]),
  time: same(new arrow.TimestampMicrosecond("Asia/Tokyo"), days, ["1970-01-01T09:00:00", "1970-01-01", new Date(1)]),
};

const rowsOf = async (frame) => (await frame.col("row").compute(SYNC)).toList();

/** Only the given row groups keep their pages, so that reading any other fails. */
function spoiledBut(bytes, kept) {
  const spoiled = Buffer.from(bytes);
  const chunks = footerIn(bytes).rowGroups.flatMap((group, at) => (kept.includes(at) ? [] : chunksIn(group)));
  for (const chunk of chunks) spoiled.fill(255, chunkStart(chunk), chunkStart(chunk) + chunk.size);
  return dd.readParquet(saved(spoiled));
}

for (const [name, { type, ascending, literals }] of Object.entries(CASES)) {
  test(`a filter of ${name} gives the rows that it gives in memory`, async () => {
    const literal = fc.constantFrom(...literals);
    const condition = fc.oneof(
      { weight: 5, arbitrary: fc.tuple(fc.constantFrom("eq", "ne", "lt", "le", "gt", "ge"), literal) },
      { weight: 1, arbitrary: fc.tuple(fc.constant("isin"), fc.array(literal, { maxLength: 2 })) },
    );
    const property = fc.asyncProperty(
      fc.array(fc.option(fc.constantFrom(...ascending)), { minLength: 6, maxLength: 14 }),
      fc.integer({ min: 1, max: 3 }),
      fc.array(condition, { minLength: 6, maxLength: 6 }),
      async (values, groupRows, conditions) => {
        const vectors = { v: vector(values, type), row: ints(count(values.length)) };
        const theirs = await dd.readParquet(saved(parquetBytes(vectors, inGroupsOf(groupRows))));
        const held = await theirs.persist(SYNC);
        const path = join(newFolder(), "ours.parquet");
        await held.repartition({ npartitions: 4 }).toParquet(path, SYNC);
        const ours = await dd.readParquet(path);
        for (const [op, value] of conditions) {
          if (op === "isin" && name.startsWith("decimal")) continue;
          const expected = await rowsOf(held.filter(col("v")[op](value)));
          for (const frame of [theirs, ours])
            assert.deepEqual(await rowsOf(frame.filter(col("v")[op](value))), expected);
        }
      },
    );
    await fc.assert(property, { seed: 5, numRuns: 4 });
  });

  test(`statistics of ${name} rule out row groups`, async () => {
    const vectors = { v: vector([ascending[0], null, ascending[1]], type), row: ints(count(3)) };
    const frame = await spoiledBut(parquetBytes(vectors, inGroupsOf(1)), [2]);
    assert.deepEqual(await rowsOf(frame.filter(col("v").gt(literals[0]))), [2]);
  });
}

test("several conditions, lists and loc skip too", async () => {
  const bytes = parquetBytes({ row: ints(count(8)), s: texts([..."aabbccdd"]) }, inGroupsOf(2));
  const frame = await spoiledBut(bytes, [1, 3]);
  assert.deepEqual(await rowsOf(frame.filter(col("s").isin(["b", "d", "z"]))), [2, 3, 6, 7]);
  assert.deepEqual(await rowsOf(frame.filter(col("row").between(3, 6).and(col("s").lt("c")))), [3]);
  assert.equal(await frame.filter(col("row").gt(9)).len().compute(), 0);
  assert.deepEqual(await rowsOf(frame.filter(col("row").eq(2).or(col("s").gt("c")))), [2, 6, 7]);
  assert.deepEqual(await rowsOf(frame.filter(col("s").ne("a").and(col("s").ne("c")))), [2, 3, 6, 7]);
  assert.deepEqual(await rowsOf(frame.filter(col("s").isna())), []);
  await assert.rejects(rowsOf(frame.filter(col("s").ne("a"))), /damaged/);
});

test("each file's bounds are taken to the dataset's type", async () => {
  const folder = newFolder();
  const times = (type, day) => vector([new Date(day * DAY)], type);
  save(join(folder, "0.parquet"), parquetBytes({ row: ints([0]), t: times(new arrow.TimestampMillisecond(), 5) }));
  save(join(folder, "1.parquet"), parquetBytes({ row: ints([1]) }));
  save(join(folder, "2.parquet"), parquetBytes({ row: ints([2]), t: times(new arrow.TimestampNanosecond(), 1) }));
  const frame = await dd.readParquet(folder);
  assert.deepEqual(await rowsOf(frame.filter(col("t").gt("1970-01-03"))), [0]);
  assert.deepEqual(await rowsOf(frame.filter(col("t").lt("1970-01-03"))), [2]);
});

test("bounds that a writer may have got wrong are not used", async () => {
  const bytesOf = (array) => new Uint8Array(array.buffer);
  const [nan, one] = [NaN, 1].map((value) => bytesOf(Float64Array.of(value)));
  const [high, low] = [2 ** 31, 1].map((value) => bytesOf(Uint32Array.of(value)));
  const [a, e] = ["a", "é"].map((text) => Buffer.from(text));
  const cases = [
    [vector([NaN, 1, 5], new arrow.Float64()), 5, { min: nan, max: one }],
    [vector([2 ** 31, 1, 0], new arrow.Uint32()), 0, { min: high, max: low }],
    [vector([2 ** 31, 1, 0], new arrow.Uint32()), 0, { signedMin: low, signedMax: low }],
    [texts(["é", "a", "0"]), "0", { signedMin: e, signedMax: a }],
    [ints([1, 1, 0]), 0, { min: low.subarray(0, 3), max: low }],
  ];
  for (const [v, last, statistics] of cases) {
    const lie = (chunk) => (chunk.path[0] === "v" ? { ...chunk, statistics } : chunk);
    const frame = await dd.readParquet(saved(withChunks(parquetBytes({ v, row: ints(count(3)) }), lie)));
    assert.deepEqual(await rowsOf(frame.filter(col("v").eq(last))), [2]);
  }
});

const withIndex = (bytes, level) =>
  saved(
    withFooter(bytes, (footer) => ({
      ...footer,
      metadata: [{ key: "pandas", value: JSON.stringify({ index_columns: [level] }) }],
    })),
  );

/** A file for each list of labels. */
const indexed = (...partitions) =>
  partitions.map((labels) => withIndex(parquetBytes({ key: ints(labels), row: ints(labels) }), "key"));

test("a sorted frame comes back with its divisions", async () => {
  for (const key of [count(9).map((i) => 2 * i), [..."abcdefghi"], count(9).map((i) => new Date(i * DAY))]) {
    const path = join(newFolder(), "out");
    const frame = await dd
      .fromColumns({ key, row: count(9) }, { npartitions: 3 })
      .setIndex("key", { sorted: true })
      .persist();
    await frame.toParquet(path);
    const read = await dd.readParquet(path);
    assert.deepEqual(read.divisions, [key[0], key[3], key[6], key[8]]);
    const range = read.loc({ from: key[4], to: key[5] });
    assert.deepEqual([range.npartitions, await rowsOf(range)], [1, [4, 5]]);
  }
});

test("an index that was not written in order has no divisions", async () => {
  const path = join(newFolder(), "out");
  await (await dd.readParquet(indexed([2, 1], [3, 4]))).toParquet(path);
  assert.equal((await dd.readParquet(path)).knownDivisions, false);
  assert.deepEqual(footerIn(readFileSync(join(path, "part.1.parquet"))).rowGroups[0].sortedBy.length, 1);
});

test("calculateDivisions takes them from statistics, and checks the order", async () => {
  const open = (...partitions) => dd.readParquet(indexed(...partitions), { calculateDivisions: true });
  assert.equal((await dd.readParquet(indexed([1, 2], [5, 7]))).knownDivisions, false);
  const frame = await open([1, 2], [5, 7]);
  assert.deepEqual([frame.divisions, await rowsOf(frame.loc(7))], [[1, 5, 7], [7]]);
  for (const first of [
    [1, 5],
    [1, 6],
    [1, null],
  ])
    assert.equal((await open(first, [5, 7])).knownDivisions, false);
  await assert.rejects((await open([2, 1], [5, 7])).compute(), /ascending order/);
});

test("a range index gives divisions and skips row groups", async () => {
  const bytes = parquetBytes({ row: ints(count(6)) }, inGroupsOf(2));
  const open = (start, stop, step) =>
    dd.readParquet(withIndex(bytes, { kind: "range", name: "at", start, stop, step }));
  const [rising, falling] = [await open(10, 22, 2), await open(5, -1, -1)];
  assert.deepEqual([rising.divisions, falling.knownDivisions], [[10, 20], false]);
  assert.deepEqual((await rising.loc(16).compute()).toRecords(), [{ at: 16, row: 3 }]);
  assert.deepEqual(await rowsOf(falling.loc({ from: 1, to: 2 })), [3, 4]);
});
