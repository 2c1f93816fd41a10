import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { col, dd } from "dask-ts";
import { arrow, ints, newFolder, parquetBytes, parquetFile, records, save, texts, ticks } from "./files.ts";
import { values, vector } from "./files.ts";

function dataset(files) {
  const folder = newFolder();
  for (const [name, vectors] of Object.entries(files)) save(join(folder, name), parquetBytes(vectors));
  return folder;
}

const pair = (a, b) => dataset({ "a.parquet": { v: a }, "b.parquet": { v: b } });
const struct = (name, value) =>
  vector([{ [name]: value }], new arrow.Struct([new arrow.Field(name, new arrow.Int32())]));
const decimal = (words, scale) => vector([Uint32Array.from(words)], new arrow.Decimal(scale, 9, 128));
const withNote = (vectors, note) => parquetFile(vectors, (b) => b.setKeyValueMetadata(new Map([["pandas", note]])));

test("folders, globs and lists give their files in order", async () => {
  const folder = dataset({
    "p.10.parquet": { n: ints([10]) },
    "p.2.parquet": { n: ints([2]) },
    "p.3.parquet": { n: ints([]) },
    "_temporary/p.parquet": { n: ints([0]) },
  });
  assert.deepEqual(await values(folder, "n"), [2, 10]);
  assert.deepEqual(await values(join(folder, "p.1*"), "n"), [10]);
  assert.deepEqual(await values([join(folder, "p.10.parquet"), folder], "n"), [10, 2, 10]);
});

test("columns are matched by name", async () => {
  const folder = dataset({
    "a.parquet": { x: ints([1]), y: ints([2]) },
    "b.parquet": { z: texts(["z"]), x: ints([3]) },
  });
  assert.deepEqual(await records(folder), [
    { x: 1, y: 2, z: null },
    { x: 3, y: null, z: "z" },
  ]);
});

test("types widen to hold every file's values", async () => {
  const widened = (a, b) => values(pair(a, b), "v");
  assert.deepEqual(await widened(ints([1]), vector([0.5], new arrow.Float32())), [1, 0.5]);
  assert.deepEqual(await widened(ints([-1]), vector([2 ** 32 - 1], new arrow.Uint32())), [-1, 2 ** 32 - 1]);
  assert.deepEqual(await widened(vector([null], new arrow.Null()), texts(["a"])), [null, "a"]);
  assert.deepEqual(
    await widened(ticks([1n], new arrow.TimestampSecond()), ticks([2000n], new arrow.TimestampMicrosecond())),
    [new Date(1000), new Date(2)],
  );
  assert.deepEqual(await widened(decimal([-15, -1, -1, -1], 1), decimal([125, 0, 0, 0], 2)), [-1.5, 1.25]);
  assert.deepEqual(await widened(struct("a", 1), struct("b", 2)), [
    { a: 1, b: null },
    { a: null, b: 2 },
  ]);
});

test("types that do not widen name the column and both files", async () => {
  const message = /"v" is int32 in ".*a\.parquet" but \w+ in ".*b\.parquet"/;
  await assert.rejects(dd.readParquet(pair(ints([1]), texts(["1"]))), message);
  const far = pair(ticks([2n ** 40n], new arrow.TimestampSecond()), ticks([0n], new arrow.TimestampNanosecond()));
  await assert.rejects(records(far), /a\.parquet.*too far/);
});

test("Hive's folders become columns", async () => {
  const folder = dataset({
    "run=1/sales/year=2023/month=01/day=2023-01-31/city=S%C3%A3o%2FPaulo/part.0.parquet": { n: ints([1]) },
    "run=1/sales/year=2024/month=12/day=2024-12-01/city=__HIVE_DEFAULT_PARTITION__/part.0.parquet": { n: ints([2]) },
  });
  const rows = [
    { n: 1, year: 2023, month: "01", day: new Date("2023-01-31"), city: "São/Paulo" },
    { n: 2, year: 2024, month: "12", day: new Date("2024-12-01"), city: null },
  ];
  const root = join(folder, "run=1/sales");
  assert.deepEqual(await records(root), rows);
  assert.deepEqual(await records(join(root, "**/*.parquet")), rows);
  assert.deepEqual(await records([join(root, "year=2023"), join(root, "year=2024")]), rows);
  assert.deepEqual(await values(join(root, "year=2024"), "year"), [2024]);
  assert.deepEqual(await values(root, "year"), [2023, 2024]);
});

test("a folder's value stands in where a file lacks a column that others hold", async () => {
  const folder = newFolder();
  save(join(folder, "year=2023/a.parquet"), parquetBytes({ n: ints([1]), year: ints([2023]) }));
  save(join(folder, "year=2024/a.parquet"), parquetBytes({ n: ints([2]) }));
  assert.deepEqual(await values(folder, "year"), [2023, 2024]);
  assert.equal(await (await dd.readParquet(folder)).filter(col("year").eq(2024)).col("n").sum().compute(), 2);
});

test("the index that pandas stored is restored", async () => {
  const vectors = { v: ints([5, 6]), key: texts(["a", "b"]) };
  const read = async (index_columns) =>
    (await records(withNote(vectors, JSON.stringify({ index_columns })), { columns: ["v"] })).map(Object.values);
  const range = (name, start, stop, step) => [{ kind: "range", name, start, stop, step }];
  assert.deepEqual((await read(["key"])).flat(), ["a", 5, "b", 6]);
  assert.deepEqual((await read(range("row", 10, 4, -3))).flat(), [10, 5, 7, 6]);
  for (const none of [range(null, 0, 2, 1), range("stale", 0, 9, 1), ["dropped"]]) {
    assert.deepEqual((await read(none)).flat(), [5, 6]);
  }
  const unnamed = await dd.readParquet(withNote(vectors, JSON.stringify({ index_columns: range(null, 3, 5, 1) })));
  assert.deepEqual((await unnamed.resetIndex().col("index").compute()).toList(), [3, 4]);
  const likeColumn = { index_columns: ["key"], columns: [{ name: "v", field_name: "key" }] };
  assert.deepEqual((await records(withNote(vectors, JSON.stringify(likeColumn))))[0], { key: "a", v: 5 });
  const pythonJson = withNote(vectors, '{"index_columns": ["key"], "attributes": {"NaN": NaN}}');
  assert.deepEqual((await dd.readParquet(pythonJson)).columns, ["v"]);
});

test("a column that its statistics prove empty reads beside any type, and is appended to", async () => {
  const floats = new arrow.Float64();
  const lists = (rows, item) => vector(rows, new arrow.List(new arrow.Field("element", item, true)));
  assert.deepEqual(await values(pair(vector([null], floats), texts(["a"])), "v"), [null, "a"]);
  const long = vector([2n ** 60n + 1n], new arrow.Int64());
  assert.deepEqual(await values(pair(long, vector([null], floats)), "v"), [2n ** 60n + 1n, null]);
  const nested = pair(lists([[], [null], null], floats), lists([["a"]], new arrow.Utf8()));
  assert.deepEqual(await values(nested, "v"), [[], [null], null, ["a"]]);
  await assert.rejects(dd.readParquet(pair(vector([null, 1], floats), texts(["a"]))), /no type holds both/);

  const folder = dataset({ "part.0.parquet": { v: vector([null], floats) } });
  assert.equal((await dd.readParquet(folder)).dtypes.v, "float64");
  await dd.fromColumns({ v: ["a"] }).toParquet(folder, { append: true });
  assert.deepEqual(await records(folder), [{ v: null }, { v: "a" }]);
});

test("dates read beside timestamps, and integers beside decimals and unsigned integers", async () => {
  const widened = (a, b) => values(pair(a, b), "v");
  const [day, instant] = [new Date("2020-01-02"), ticks([5n], new arrow.TimestampMillisecond())];
  assert.deepEqual(await widened(vector([day], new arrow.DateDay()), instant), [day, new Date(5)]);
  assert.deepEqual((await widened(ints([3]), decimal([125, 0, 0, 0], 2))).map(Number), [3, 1.25]);
  const unsigned = vector([2n ** 64n - 1n], new arrow.Uint64());
  assert.deepEqual((await widened(ints([-1]), unsigned)).map(String), ["-1", String(2n ** 64n - 1n)]);
});
