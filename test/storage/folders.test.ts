import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { col, dd } from "dask-ts";
import { filesIn, newFolder, rowsOf, save } from "./files.ts";

async function bytesOf(frame, format = "Parquet") {
  const path = join(newFolder(), `one.${format.toLowerCase()}`);
  await frame[`to${format}`](path);
  return readFileSync(path);
}

const partOf = (n, format?) => bytesOf(dd.fromColumns({ n: [n] }), format);
const numbers = async (frame) => (await rowsOf(frame)).map(({ n }) => n).sort();

for (const format of ["Parquet", "Arrow", "Csv", "Json"]) {
  test(`no ${format} file of a folder is left out for its name`, async () => {
    const folder = newFolder();
    const read = () => dd[`read${format}`](folder);
    const extension = format.toLowerCase();
    const names = [`a.${extension}`, "000000_0", "k=1/part-00000-ab12.c000", "20240101_000000_00001_abcde_f0"];
    for (const [at, name] of names.entries()) save(join(folder, name), await partOf(at, format));
    for (const name of ["README", "SHA256SUMS", "_SUCCESS", "plot.png", `a.${extension}.zip`])
      save(join(folder, name), "no");
    save(join(folder, "k=1_$folder$"), "");
    assert.deepEqual(await numbers(read()), [0, 1, 2, 3]);
    await assert.rejects(dd.fromColumns({ n: [9] })[`to${format}`](folder, { overwrite: true }), /own parts/);

    const bare = save(join(folder, "north"), await partOf(4, format));
    if (format === "Csv") await assert.rejects(read(), /north" has no extension/);
    else assert.deepEqual(await numbers(read()), [0, 1, 2, 3, 4]);
    rmSync(bare);
    save(join(folder, `b.${extension}.bz2`), Buffer.from("BZh91AY&SY\0\xff\0", "latin1"));
    await assert.rejects(numbers(read()), /\.bz2/);
  });
}

const logName = (version, kind = "json") => `_delta_log/${String(version).padStart(20, "0")}.${kind}`;
const commit = (table, version, ...actions) =>
  save(join(table, logName(version)), actions.map((action) => JSON.stringify(action)).join("\n"));
const add = (path, k, more = {}) => ({ add: { path, partitionValues: { k }, ...more } });
const remove = (path) => ({ remove: { path } });
const protocol = { minReaderVersion: 1 };
const fields = Object.entries({ n: "long", k: "integer", later: "string" }).map(([name, type]) => ({ name, type }));
const metaData = { schemaString: JSON.stringify({ type: "struct", fields }), partitionColumns: ["k"] };

async function deltaTable() {
  const table = join(newFolder(), "table");
  for (const [at, name] of ["k=1/old", "k=1/new", "a b/other", "k=1/uncommitted"].entries()) {
    save(join(table, `${name}.parquet`), await partOf(at));
  }
  commit(table, 0, { protocol }, { metaData }, add("k=1/old.parquet", "1"), add("a%20b/other.parquet", null));
  commit(table, 1, add("k=1/new.parquet", "1"), remove("k=1/old.parquet"));
  return table;
}

test("a Delta table is read as its log says, also through a glob or a subfolder", async () => {
  const table = await deltaTable();
  const frame = await dd.readParquet(table);
  assert.deepEqual(await rowsOf(frame), [
    { n: 2, k: null, later: null },
    { n: 1, k: 1, later: null },
  ]);
  assert.equal(frame.dtypes.k, "int32");
  assert.deepEqual(await numbers(frame.filter(col("k").eq(1))), [1]);
  for (const [path, expected] of [
    ["**/*.parquet", [1, 2]],
    ["k=1", [1]],
    ["k=1/*", [1]],
    ["..", [1, 2]],
    ["k=1/old.parquet", [0]],
  ]) {
    assert.deepEqual(await numbers(dd.readParquet(join(table, path))), expected);
  }
  save(join(table, "../beside.parquet"), await partOf(7));
  await assert.rejects(dd.readParquet(join(table, "..")), /is a Delta table, and the path names other data/);
});

test("a Delta log starts from its last whole checkpoint, and may lack nothing after it", async () => {
  const table = await deltaTable();
  for (const version of [0, 1]) rmSync(join(table, logName(version)));
  commit(table, 2, add("k=1/old.parquet", "5"));
  await assert.rejects(dd.readParquet(table), /Delta table.*lacks version 0/);
  const added = { path: "k=1/new.parquet", partitionValues: [{ key: "k", value: "1" }] };
  const parts = [[{ protocol }, { metaData }], [{ add: added }]];
  for (const [at, actions] of parts.entries()) {
    const bytes = await bytesOf(dd.fromRecords(actions));
    save(join(table, logName(1, `checkpoint.000000000${at + 1}.0000000002.parquet`)), bytes);
    save(join(table, logName(2, `checkpoint.000000000${at + 1}.0000000003.parquet`)), bytes);
  }
  assert.deepEqual(
    (await rowsOf(dd.readParquet(table))).map(({ n, k }) => [n, k]),
    [
      [1, 1],
      [0, 5],
    ],
  );
});

test("what a Delta table uses and we do not support is named", async () => {
  const table = await deltaTable();
  for (const [reason, ...actions] of [
    [/deletion vectors/, add("k=1/new.parquet", "1", { deletionVector: {} }), remove("k=1/new.parquet")],
    [/column mapping/, { metaData: { ...metaData, configuration: { "delta.columnMapping.mode": "name" } } }],
    [/"typeWidening"/, { protocol: { minReaderVersion: 3, readerFeatures: ["timestampNtz", "typeWidening"] } }],
    [/outside its folder/, add("s3://elsewhere/a.parquet", "1")],
    [/gone\.parquet", which is not there/, add("gone.parquet", "1")],
    [/Delta table.*damaged/, { metaData: { schemaString: "{" } }],
  ]) {
    commit(table, 2, ...actions);
    await assert.rejects(dd.readParquet(table), reason);
  }
});

for (const [format, mark] of [
  ["Iceberg", "metadata/00001-0f3c.metadata.json"],
  ["Hudi", ".hoodie/hoodie.properties"],
  ["Delta", logName(0)],
]) {
  test(`a table of ${format} is not written to, nor read as plain files`, async () => {
    const table = join(newFolder(), "table");
    save(join(table, mark), "{}");
    save(join(table, "data/part-0.parquet"), await partOf(1));
    const before = filesIn(table);
    const named = new RegExp(`${format} table`);
    for (const path of [".", "data", "*/*.parquet", ".."])
      await assert.rejects(dd.readParquet(join(table, path)), named);
    for (const [path, options] of [[".", { append: true }], ["data", { overwrite: true }], ["new/one.parquet"]]) {
      await assert.rejects(dd.fromColumns({ n: [2] }).toParquet(join(table, path), options), named);
    }
    assert.deepEqual(filesIn(table), before);
  });
}
