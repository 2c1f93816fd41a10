import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { col, dd } from "dask-ts";
import fc from "fast-check";
import {
  arrow,
  chunksIn,
  count,
  footerIn,
  newFolder,
  parquetFile,
  records,
  ticks,
  values,
  vector,
  wasm,
} from "./files.ts";

const target = (name) => join(newFolder(), name);
const readByLibrary = (path) => arrow.tableFromIPC(wasm.readParquet(readFileSync(path)).intoIPCStream());

test("rows come back under any partitioning, codec and layout", async () => {
  const row = fc.record(
    {
      keep: fc.boolean(),
      n: fc.option(fc.integer()),
      x: fc.option(fc.double({ noNaN: true, min: 0 })),
      text: fc.option(fc.string({ unit: "grapheme" })),
      list: fc.option(fc.array(fc.option(fc.string()), { maxLength: 3 })),
    },
    { noNullPrototype: true },
  );
  const property = fc.asyncProperty(
    fc.array(row, { minLength: 1, size: "medium" }),
    fc.integer({ min: 1, max: 12 }),
    fc.constantFrom("none", "snappy", "gzip", "brotli", "zstd", "lz4"),
    fc.constantFrom("out", "out.parquet"),
    async (rows, npartitions, compression, name) => {
      const path = target(name);
      await dd.fromRecords(rows, { npartitions }).filter(col("keep")).toParquet(path, { compression });
      const kept = rows.filter(({ keep }) => keep);
      assert.deepEqual(await records(path), kept);
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 40 });
});

test("long chunks of any cardinality and share of missing values are right to another reader", async () => {
  const length = 140_001;
  const makers = {
    few: (i) => i % 5,
    some: (i) => (i * 7919) % 30_000,
    distinct: (i) => i + 0.5,
    halves: (i) => (i % 3) / 2,
    late: (i) => (i < 10_000 ? 1 : i),
    label: (i) => `é${i % 1000}`,
    text: (i) => (i % 9 ? `row ${i} of a table with longer text` : ""),
  };
  for (const isPresent of [() => true, (i) => i % 3 > 0 && i < 131_000]) {
    const entries = Object.entries(makers).map(([name, make]) => [
      name,
      count(length).map((i) => (isPresent(i) ? make(i) : null)),
    ]);
    const path = target("out.parquet");
    await dd.fromColumns(Object.fromEntries(entries), { npartitions: 1 }).toParquet(path);
    const table = readByLibrary(path);
    for (const [name, expected] of entries) {
      const read = Array.from(table.getChild(name), (value) => (typeof value === "bigint" ? Number(value) : value));
      assert.equal(
        read.findIndex((value, i) => value !== expected[i]),
        -1,
        name,
      );
    }
    const coded = chunksIn(footerIn(readFileSync(path)).rowGroups[0]).filter((chunk) => chunk.dictionaryOffset);
    assert.deepEqual(
      coded.map((chunk) => chunk.path[0]).filter((name) => name !== "some"),
      ["few", "halves", "label"],
    );
  }
});

test("a dictionary keeps the sign of a zero", async () => {
  const path = target("out.parquet");
  const x = Float64Array.from(count(30), (i) => (i % 2 ? 0 : -0));
  await dd.fromColumns({ x }, { npartitions: 1 }).toParquet(path);
  assert.deepEqual(await values(path, "x"), [...x]);
});

test("rows are appended only if the dataset can be read with them", async () => {
  const path = target("out");
  await dd.fromColumns({ n: [1], s: ["a"] }).toParquet(path);
  const append = (frame) => frame.toParquet(path, { append: true });
  await append(dd.fromColumns({ s: ["b"], n: [2] }));
  await assert.rejects(append(dd.fromColumns({ n: [3] })), /lacks its column "s"/);
  await assert.rejects(append(dd.fromColumns({ n: [3], s: ["c"], t: [0] })), /has no column "t"/);
  await assert.rejects(append(dd.fromColumns({ n: ["3"], s: ["c"] })), /"n" is int64, not string/);
  await assert.rejects(append(dd.fromColumns({ n: [3], s: ["c"] }).setIndex("n")), /its index is/);
  assert.deepEqual(await values(path, "n"), [1, 2]);
});

test("every type keeps its parameters and values", async () => {
  const numbers = ["Int8", "Int16", "Int32", "Uint8", "Uint16", "Uint32", "Float32", "Float64"];
  const zoned = new arrow.TimestampMillisecond("Asia/Tokyo");
  const source = parquetFile({
    ...Object.fromEntries(numbers.map((name) => [name, vector([100, null], new arrow[name]())])),
    uint64: vector([2n ** 64n - 1n, null], new arrow.Uint64()),
    binary: vector([Uint8Array.of(0, 255), null], new arrow.Binary()),
    date: vector([new Date("1960-02-03"), null], new arrow.DateDay()),
    time: ticks([1n, -(2n ** 62n) - 1n], new arrow.TimestampNanosecond("Europe/Oslo")),
    span: ticks([1n, -5n], new arrow.DurationSecond()),
    money: vector([Uint32Array.of(1, 2, 3, 0), null], new arrow.Decimal(4, 30, 128)),
    nested: vector([{ at: 5 }, null], new arrow.Struct([new arrow.Field("at", zoned, true)])),
  });
  const path = target("out.parquet");
  await (await dd.readParquet(source)).toParquet(path);
  const [before, after] = [source, path].map(readByLibrary);
  assert.deepEqual(after.schema.fields.map(String), before.schema.fields.map(String));
  assert.deepEqual(after.getChild("time").data[0].values, before.getChild("time").data[0].values);
  assert.deepEqual(await records(path), await records(source));
});

test("seconds are written as a timestamp that Parquet has", async () => {
  const path = target("out.parquet");
  await (await dd.readParquet(parquetFile({ t: ticks([7n], new arrow.TimestampSecond()) }))).toParquet(path);
  assert.deepEqual(footerIn(readFileSync(path)).schema.at(1).logical.timestamp.unit, { millis: {} });
  assert.deepEqual(await values(path, "t"), [new Date(7000)]);
});

test("an empty frame keeps its columns", async () => {
  const frame = dd.fromColumns({ n: [1, 2], text: ["a", "b"] }, { npartitions: 2 }).filter(col("n").gt(5));
  for (const path of [target("out"), target("out.parquet")]) {
    await frame.toParquet(path);
    const read = await dd.readParquet(path);
    assert.deepEqual([read.dtypes, await read.len().compute()], [frame.dtypes, 0]);
  }
});

test("a column whose type a function decides has one type in every part", async () => {
  const path = target("out");
  const frame = dd.fromColumns({ n: [1, 2, 3] }, { npartitions: 3 });
  await frame.assign({ text: (row) => (row.n === 3 ? "last" : null) }).toParquet(path);
  const types = readdirSync(path).map((part) => String(readByLibrary(join(path, part)).getChild("text").type));
  assert.deepEqual(types, ["Utf8", "Utf8", "Utf8"]);
  assert.deepEqual(await values(path, "text"), [null, null, "last"]);
});

test("a named index comes back as the index", async () => {
  const path = target("out");
  const rows = dd.fromColumns({ key: ["a", "b", "a"], n: [1, 2, 3] });
  await rows.groupby("key").agg({ n: "sum" }).toParquet(path);
  assert.deepEqual((await dd.readParquet(path)).columns, ["n"]);
  assert.deepEqual(await records(path), [
    { key: "a", n: 4 },
    { key: "b", n: 2 },
  ]);
});

test("a large partition becomes several row groups", async () => {
  const path = target("out.parquet");
  const n = Int32Array.from({ length: 1_200_000 }, (_, i) => i);
  await dd.fromColumns({ n }, { npartitions: 1 }).toParquet(path);
  assert.equal(footerIn(readFileSync(path)).rowGroups.length, 2);
  assert.deepEqual(readByLibrary(path).getChild("n").toArray(), n);
});

test("parts sort in order as text", async () => {
  const path = target("out");
  await dd.fromColumns({ n: Array(11).fill(1) }, { npartitions: 11 }).toParquet(path);
  assert.deepEqual(readdirSync(path).sort().slice(-2), ["part.09.parquet", "part.10.parquet"]);
});

test("mistaken options are refused before anything is written", async () => {
  const folder = newFolder();
  const write = (options) => dd.fromColumns({ n: [1] }).toParquet(join(folder, "out"), options);
  await assert.rejects(write({ compression: "snapy" }), /Did you mean "snappy"/);
  await assert.rejects(write({ overwite: true }), /Did you mean "overwrite"/);
  await assert.rejects(write({ overwrite: "false" }), /true or false/);
  assert.deepEqual(readdirSync(folder), []);
});
