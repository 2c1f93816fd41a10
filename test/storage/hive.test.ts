import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { col, config, dd } from "dask-ts";
import fc from "fast-check";
import { askPython, needsPython } from "../support/python.ts";
import { filesIn, newFolder, rowsOf, save } from "./files.ts";

const FORMATS = [
  ["toParquet", "readParquet"],
  ["toCsv", "readCsv"],
  ["toJson", "readJson"],
  ["toArrow", "readArrow"],
];

const AWKWARD = [
  "01",
  "1",
  "",
  " ",
  "..",
  "../x",
  "a/b",
  "a\\b",
  "a=b",
  "%41",
  "A",
  "a",
  "É",
  "é",
  "e\u0301",
  "*",
  "x.",
];
const TEXTS = [...AWKWARD, "a\nb", "+", "NULL", "null", "__HIVE_DEFAULT_PARTITION__", "札".repeat(60), "😀", null];

const numbered = (columns, npartitions = 2) =>
  dd.fromColumns({ n: Object.values(columns)[0].map((_, at) => at), ...columns }, { npartitions });

const sorted = async (frame) => rowsOf((await frame).sortValues("n"));

for (const [write, read] of FORMATS) {
  test(`${write}: any text comes back as written, from folders that no disk confuses`, async () => {
    const outer = newFolder();
    const path = join(outer, "out");
    const frame = numbered({ "_k/=": TEXTS });
    await frame[write](path, { partitionOn: "_k/=" });
    assert.deepEqual(await sorted(dd[read](path)), await rowsOf(frame));
    assert.deepEqual(readdirSync(outer), ["out"]);
    const folded = new Set(readdirSync(path).map((name) => name.normalize().toLowerCase()));
    assert.equal(folded.size, TEXTS.length + 1);

    await frame[write](path, { partitionOn: "_k/=", append: true });
    assert.equal(readdirSync(path).length, TEXTS.length + 1);
    assert.equal(await (await dd[read](path)).len().compute(), 2 * TEXTS.length);
  });

  test(`${read}: a filter does not open the files of other folders`, async () => {
    const path = newFolder();
    const day = ["2024-01-01", "2024-01-02", "2024-01-02", null];
    const frame = numbered({ k: [1, 2, 3, null], day }).astype({ day: "date" });
    await frame[write](path, { partitionOn: ["k", "day"] });
    const stored = await dd[read](path);
    for (const name of filesIn(path)) if (!name.startsWith("k=2")) rmSync(join(path, name));
    for (const condition of [
      col("k").eq(2),
      col("k").isin([2, 9]),
      col("k").lt(2.5).and(col("day").gt("2024-01-01")),
    ]) {
      assert.deepEqual(await rowsOf(stored.filter(condition)), [{ n: 1, k: 2, day: new Date("2024-01-02") }]);
    }
    assert.deepEqual(await rowsOf(stored.filter(col("k").gt(5))), []);
    assert.deepEqual(await rowsOf(stored.filter(col("k").eq(2)).select(["k"])), [{ k: 2 }]);
  });
}

test("an overwrite removes the old folders and notes, and a path column outlasts a choice of columns", async () => {
  const path = newFolder();
  await numbered({ k: ["1", "2"] }).toCsv(path, { partitionOn: "k" });
  await numbered({ j: [7] }, 1).toCsv(path, { partitionOn: "j", overwrite: true });
  assert.deepEqual(readdirSync(path), ["_partition_type.0.int64", "j=7"]);
  const rows = await rowsOf(dd.readCsv(path, { columns: ["j"], includePathColumn: true }));
  assert.deepEqual(rows, [{ j: 7, path: join(path, "j=7/part.0.csv") }]);
});

test("keys keep their types, with rows or without", async () => {
  const times = [new Date("2024-03-31T01:30:00.250Z"), new Date(0), null];
  const keys = { digits: ["1", "2", null], flag: [true, false, null], x: [0.1, -1e21, null], time: times };
  const frame = numbered({ ...keys, small: [1, -2, null], money: ["1.50", "-2", null], kind: ["a", "b", "a"] })
    .astype({ small: "int8", money: "decimal[6, 2]", kind: "category" })
    .assign({ local: col("time").dt.tzLocalize("Asia/Tokyo") });
  for (const some of [frame, frame.filter(col("n").lt(0))]) {
    const path = newFolder();
    await some.toParquet(path, { partitionOn: frame.columns.slice(1) });
    assert.deepEqual((await dd.readParquet(path)).dtypes, frame.dtypes);
    assert.deepEqual(await sorted(dd.readParquet(path)), await rowsOf(some));
  }
});

test("the types of other programs' folders are inferred, and a wrong note is passed over", async () => {
  const folder = join(newFolder(), "run=1/sales");
  save(join(folder, "year=2023/month=01/day=2023-01-31/n=NULL/city=S%C3%A3o%2FPaulo/a=9/0.csv"), "a\n1");
  save(join(folder, "year=2024/month=12/day=2024-12-01/n=-5/city=__HIVE_DEFAULT_PARTITION__/a=9/0.csv"), "a\n2");
  const rows = [
    { a: 1, year: 2023, month: "01", day: new Date("2023-01-31"), n: null, city: "São/Paulo" },
    { a: 2, year: 2024, month: "12", day: new Date("2024-12-01"), n: -5, city: null },
  ];
  for (const paths of [folder, join(folder, "**/*.csv"), [join(folder, "year=2023"), join(folder, "year=2024")]]) {
    assert.deepEqual(await rowsOf(dd.readCsv(paths)), rows);
  }
  for (const note of ["0.int8", "1.timestamp.eon", "2.decimal", "3.list", "4", "x.bool"]) {
    save(join(folder, `_partition_type.${note}`), "");
  }
  assert.deepEqual(await rowsOf(dd.readCsv(folder)), rows);
});

test("each folder has its rows in order, for any partitions", async () => {
  using _ = config.set({ scheduler: "single-threaded" });
  const row = fc.record({ a: fc.constantFrom(1, 2, null), b: fc.constantFrom("x", "y") });
  const property = fc.asyncProperty(fc.array(row, { minLength: 1, size: "medium" }), fc.nat(14), async (keys, cuts) => {
    const path = newFolder();
    const rows = keys.map((key, n) => ({ n, ...key }));
    await dd.fromRecords(rows, { npartitions: cuts + 1 }).toCsv(join(path, "p-*.csv.gz"), { partitionOn: ["a", "b"] });
    const byKey = (list) => list.toSorted((p, q) => `${p.a}${p.b}`.localeCompare(`${q.a}${q.b}`));
    assert.deepEqual(byKey(await rowsOf(dd.readCsv(path))), byKey(rows));
  });
  await fc.assert(property, { seed: 5, numRuns: 10 });
});

test("more rows than a task gathers still make one file for each value", async () => {
  const n = Int32Array.from({ length: 400_000 }, (_, at) => at);
  const frame = dd.fromColumns({ n }).assign({ text: "x".repeat(100), k: col("n").mod(3) });
  for (const [write, read] of FORMATS.slice(0, 2)) {
    const path = newFolder();
    await frame[write](path, { partitionOn: "k" });
    assert.equal(filesIn(path).length, 4);
    const some = (await (await dd[read](path)).filter(col("k").eq(1)).col("n").compute()).toList();
    assert.ok(some.length === 133_333 && some.every((value, at) => value === 3 * at + 1));
  }
});

test("many values need few open files", { skip: process.platform === "win32" }, () => {
  const path = newFolder();
  const script = `
    const { dd } = await import("dask-ts");
    const n = Array.from({ length: 500 }, (_, at) => at);
    await dd.fromColumns({ n, k: n }).toCsv(process.argv[1], { partitionOn: "k", scheduler: "single-threaded" });`;
  const command = [
    "-c",
    'ulimit -n 100 && exec "$@"',
    "sh",
    process.execPath,
    "--input-type=module",
    "-e",
    script,
    path,
  ];
  assert.equal(spawnSync("sh", command, { encoding: "utf8" }).stderr, "");
  assert.equal(filesIn(path).length, 501);
});

test("what cannot name folders is refused, and the old data stays", async () => {
  const path = newFolder();
  const frame = numbered({ k: ["a", "x".repeat(300)], list: [[1], [2]], j: [1, 2] });
  await frame.toParquet(path, { partitionOn: "j" });
  const before = filesIn(path);
  const overwrite = true;
  for (const [some, options, message] of [
    [frame, { partitionOn: "k", overwrite }, /too long for a folder's name/],
    [frame, { partitionOn: "list", overwrite }, /cannot name folders/],
    [frame, { partitionOn: "K", overwrite }, /Did you mean "k"/],
    [frame, { partitionOn: ["j", "j"], overwrite }, /twice/],
    [frame.select(["j"]), { partitionOn: "j", overwrite }, /at least one column/],
    [frame.setIndex("j"), { partitionOn: "j", overwrite }, /resetIndex/],
    [numbered({ k: [...Array(100_001).keys()] }, 1), { partitionOn: "k", overwrite }, /limit of 100,000/],
    [frame, { append: true }, /partitioned on \["j"\], not \[\]/],
    [frame.astype({ j: "string" }), { partitionOn: "j", append: true }, /"j" is int64 in the dataset/],
  ]) {
    await assert.rejects(some.toParquet(path, options), message);
  }
  await assert.rejects(frame.toParquet(join(path, "one.parquet"), { partitionOn: "j" }), /makes a folder/);
  assert.deepEqual(filesIn(path), before);
});

test("a frame whose columns only running shows is partitioned too", async () => {
  const path = newFolder();
  const frame = numbered({ k: [1, 2] }).mapPartitions((part) => part.toRecords().map(({ n }) => ({ n, j: `v${n}` })));
  await frame.assign({ m: (row) => row.n > 0 }).toParquet(path, { partitionOn: ["j", "m"] });
  assert.deepEqual(filesIn(path).slice(2), ["j=v0/m=false/part.0.parquet", "j=v1/m=true/part.0.parquet"]);
});

test("pyarrow reads our folders", needsPython, async () => {
  const path = newFolder();
  // pyarrow decodes a name before it looks for the word that means "missing".
  const texts = TEXTS.filter((text) => text !== "__HIVE_DEFAULT_PARTITION__");
  await numbered({ k: texts }).toParquet(path, { partitionOn: "k" });
  const script = save(
    join(newFolder(), "read.py"),
    `import json, sys, pyarrow.dataset as ds
table = ds.dataset(json.load(sys.stdin), partitioning="hive").to_table().sort_by("n")
print(json.dumps(table["k"].to_pylist()))`,
  );
  assert.deepEqual(askPython(script, path), texts);
});
