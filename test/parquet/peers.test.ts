import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { dd } from "dask-ts";
import { askPython, needsPackage, needsPython } from "../support/python.ts";
import { newFolder, records } from "./files.ts";

const ask = (...request) => askPython(join(import.meta.dirname, "peers.py"), request);

let theirs;
const written = () => (theirs ??= ask("write", newFolder()));

/** Our copies of pyarrow's sample. */
async function copies(names, codecs = ["snappy"]) {
  const frame = (await dd.readParquet(written()[0])).setIndex("key", { divisions: [0, 400, 800, 1198] });
  const paths = [];
  for (const name of names) {
    for (const compression of codecs) {
      paths.push(join(newFolder(), name));
      await frame.toParquet(paths.at(-1), { compression });
    }
  }
  return paths;
}

const CODECS = ["none", "snappy", "gzip", "brotli", "zstd", "lz4"];

test("pyarrow's files read alike in every codec, page version and encoding", needsPython, async () => {
  const [first, ...others] = written();
  const rows = await records(first);
  assert.deepEqual([rows.length, rows[599].unique, rows[2].uint64], [600, "row 599", 2n ** 64n - 1n]);
  for (const path of others)
    assert.equal(JSON.stringify(await records(path), spelled), JSON.stringify(rows, spelled), path);
});

function spelled(_key, value) {
  return typeof value === "bigint" ? String(value) : value;
}

test("pyarrow and pandas read our values, types, index and statistics", needsPython, async () => {
  const paths = [...(await copies(["out"])), ...(await copies(["out.parquet"], CODECS))];
  assert.equal(ask("check_pyarrow", paths), 7);
});

test("an unnamed index of labels goes to pandas and back", needsPython, async () => {
  const [ours, theirs] = ["ours.parquet", "theirs.parquet"].map((name) => join(newFolder(), name));
  await dd
    .fromColumns({ n: [1, 2] })
    .describe()
    .toParquet(ours);
  assert.deepEqual(ask("relabel", ours, theirs).slice(0, 3), [null, "count", "mean"]);
  assert.deepEqual((await (await dd.readParquet(theirs)).compute()).index.slice(0, 2), ["count", "mean"]);
});

test("Dask finds our divisions, and we find Dask's", needsPackage("dask", "pyarrow"), async () => {
  const target = join(newFolder(), "dask");
  const divisions = ask("check_dask", ...(await copies(["out"])), target);
  assert.deepEqual(divisions, [0, 400, 800, 1198]);
  const frame = await dd.readParquet(target, { calculateDivisions: true });
  assert.deepEqual(frame.divisions, divisions);
  assert.deepEqual((await frame.loc(14).select(["float64"]).compute()).toRecords(), [{ key: 14, float64: 1 }]);
  await assert.rejects(dd.readParquet(join(target, "_metadata")), /only describes other files/);
});

test("DuckDB reads our files as it reads pyarrow's", needsPackage("duckdb", "pyarrow"), async () => {
  assert.equal(ask("check_duckdb", await copies(["out.parquet"], CODECS)), 6);
});
