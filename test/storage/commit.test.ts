import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync, renameSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { dd } from "dask-ts";
import { filesIn, newFolder, rowsOf, save } from "./files.ts";

const frameOf = (n) => dd.fromColumns({ n }, { npartitions: n.length });
const overwrite = true;
const values = async (path, name) => (await rowsOf(dd.readParquet(path))).map((row) => row[name]);

async function fileOf(n) {
  const path = join(newFolder(), "one.parquet");
  await frameOf(n).toParquet(path);
  return readFileSync(path);
}

for (const name of ["out", "out.parquet"]) {
  test(`${name} is replaced only when asked, even by a frame that reads it`, async () => {
    const folder = newFolder();
    const path = join(folder, name);
    await frameOf([1, 2, 3]).toParquet(path);
    await assert.rejects(frameOf([9]).toParquet(path), /overwrite: true/);
    const old = await dd.readParquet(path);
    await old.assign({ n: old.col("n").mul(2) }).toParquet(path, { overwrite });
    assert.deepEqual(await values(path, "n"), [2, 4, 6]);
    await frameOf([7]).toParquet(path, { overwrite });
    assert.deepEqual(await values(path, "n"), [7]);
    assert.deepEqual(readdirSync(folder), [name]);
  });

  test(`a failed write to ${name} leaves things as they were`, async () => {
    const folder = newFolder();
    const path = join(folder, name);
    const failing = frameOf([1, 2, 3]).filter((row) => {
      if (row.n === 3) throw new Error("halfway");
      return true;
    });
    await assert.rejects(failing.toParquet(path), /halfway/);
    assert.deepEqual(readdirSync(folder), []);
    await frameOf([5, 6]).toParquet(path);
    const before = readdirSync(folder, { recursive: true });
    await assert.rejects(failing.toParquet(path, { overwrite }), /halfway/);
    assert.deepEqual(readdirSync(folder, { recursive: true }), before);
    assert.deepEqual(await values(path, "n"), [5, 6]);
  });
}

test("a write that is stopped leaves the old data", async () => {
  const folder = newFolder();
  await frameOf([1]).toParquet(folder);
  const controller = new AbortController();
  const writing = frameOf(Array(200).fill(2)).toParquet(folder, { overwrite, signal: controller.signal });
  while (readdirSync(folder).length === 1) await setImmediate();
  controller.abort();
  await assert.rejects(writing);
  assert.deepEqual(readdirSync(folder), ["part.0.parquet"]);
  assert.deepEqual(await values(folder, "n"), [1]);
});

test("overwriting removes only the dataset's own files", async () => {
  const folder = newFolder();
  const part = await fileOf([1]);
  for (const name of ["k=1/part-0.parquet", "_metadata", "notes.txt", "part.0.csv"]) save(join(folder, name), part);
  await frameOf([2]).toParquet(folder, { overwrite });
  assert.deepEqual(readdirSync(folder), ["notes.txt", "part.0.csv", "part.0.parquet"]);

  for (const stranger of ["customers.parquet", "older/part.0.parquet"]) {
    const shared = newFolder();
    save(join(shared, stranger), part);
    await assert.rejects(frameOf([3]).toParquet(shared, { overwrite }), /not one of the dataset's own parts/);
    assert.deepEqual(await values(shared, "n"), [1]);
  }
  await assert.rejects(frameOf([3]).toParquet(join(folder, "notes.txt"), { overwrite }), /not a folder/);
});

test("overwriting keeps a link and a file's permissions", { skip: process.platform === "win32" }, async () => {
  const path = save(join(newFolder(), "real.parquet"), "old");
  const link = join(newFolder(), "link.parquet");
  chmodSync(path, 0o600);
  symlinkSync(path, link);
  await frameOf([1, 2]).toParquet(link, { overwrite });
  assert.deepEqual(await values(path, "n"), [1, 2]);
  assert.equal(statSync(path).mode & 0o777, 0o600);
});

/** Writes 7, 8 and 9 in a process that is killed after so many renames. */
function writeUntil(fatal, path, options) {
  const script = `
    import fs from "node:fs";
    import { syncBuiltinESMExports } from "node:module";
    const [fatal, path, options] = JSON.parse(process.argv[1]);
    const { renameSync } = fs;
    let renames = 0;
    fs.renameSync = (from, to) => {
      renameSync(from, to);
      if (++renames === fatal) process.kill(process.pid, "SIGKILL");
    };
    syncBuiltinESMExports();
    const { config, dd } = await import("dask-ts");
    config.set({ scheduler: "single-threaded" });
    const frame = dd.fromColumns({ n: [7, 8, 9], k: [0, 1, 2] }, { npartitions: 3 });
    await frame.toParquet(path, options);`;
  return spawnSync(process.execPath, ["--input-type=module", "-e", script, JSON.stringify([fatal, path, options])]);
}

test("a kill at any step of a commit leaves the old data to be read", async () => {
  const folder = newFolder();
  save(join(folder, "notes.txt"), "mine");
  await frameOf([1, 2]).toParquet(folder);
  const before = readdirSync(folder);
  const write = (fatal) => writeUntil(fatal, folder, { overwrite });
  // Two parts leave, the new ones are listed, and three parts arrive.
  for (let fatal = 1; fatal <= 6; fatal++) {
    assert.notEqual(write(fatal).status, 0);
    const marker = readdirSync(folder).find((name) => name.startsWith("part.unfinished"));
    assert.match(readFileSync(join(folder, marker), "utf8"), /has not finished/);
    assert.deepEqual(await values(folder, "n"), [1, 2]);
    assert.deepEqual(readdirSync(folder), before);
  }
  write(5);
  const added = save(join(folder, "added.parquet"), await fileOf([0]));
  assert.deepEqual(await values(folder, "n"), [0, 1, 2]);
  rmSync(added);

  write(4);
  assert.equal(write(0).status, 0);
  assert.deepEqual(await values(folder, "n"), [7, 8, 9]);
  assert.equal(readdirSync(folder).length, 4);
});

test("readers that undo one killed write together lose nothing", async () => {
  const folder = newFolder();
  await frameOf([1, 2]).toParquet(folder);
  assert.notEqual(writeUntil(6, folder, { overwrite }).status, 0);
  const readAfter = async (turns) => {
    while (turns-- > 0) await undefined;
    return values(folder, "n");
  };
  const results = await Promise.all(Array.from({ length: 30 }, (_, at) => readAfter(3 * at)));
  assert.deepEqual(results, Array(30).fill([1, 2]));
});

test("a kill leaves no new folder, and the next write clears away what it left", async () => {
  const folder = newFolder();
  assert.notEqual(writeUntil(2, join(folder, "out"), {}).status, 0);
  await assert.rejects(values(join(folder, "**/*.parquet"), "n"), /No file matches/);
  await frameOf([1]).toParquet(join(folder, "out"));
  assert.deepEqual(readdirSync(folder), ["out"]);
});

test("a killed append to Hive's folders is marked at the parts' depth, and undone by a read of any of them", async () => {
  const folder = newFolder();
  await dd.fromColumns({ n: [1, 2], k: [1, 5] }).toParquet(folder, { partitionOn: "k" });
  const before = readdirSync(folder, { recursive: true }).sort();
  for (const [paths, expected] of [
    ["k=1", [1]],
    ["*/*.parquet", [1, 2]],
  ]) {
    assert.notEqual(writeUntil(4, folder, { partitionOn: "k", append: true }).status, 0);
    assert.ok(filesIn(folder).some((name) => /^k=\d\/part.*unfinished.*\.parquet$/.test(name)));
    assert.deepEqual(await values(join(folder, paths), "n"), expected);
    assert.deepEqual(readdirSync(folder, { recursive: true }).sort(), before);
  }
});

test("another machine's unfinished write is an error until it is an hour old", async () => {
  const folder = newFolder();
  await frameOf([1, 2]).toParquet(folder);
  const staging = ".dask-ts-write-elsewhere-1-01234567";
  renameSync(join(folder, "part.0.parquet"), save(join(folder, staging, "old/part.0.parquet.staged"), ""));
  const mark = (minutes) =>
    save(
      join(folder, `part.unfinished${staging}.parquet`),
      `as of ${new Date(Date.now() - minutes * 60_000).toJSON()}`,
    );
  mark(50);
  const others = [values(folder, "n"), frameOf([3]).toParquet(folder, { overwrite })];
  await Promise.all(others.map((other) => assert.rejects(other, /has not finished/)));
  mark(70);
  assert.deepEqual(await values(folder, "n"), [1, 2]);
  assert.deepEqual(readdirSync(folder), ["part.0.parquet", "part.1.parquet"]);
});

test("of writes that race, each either counts in full or fails", async () => {
  for (const [name, options] of [
    ["out", {}],
    ["out.parquet", {}],
    ["", {}],
    ["", { append: true }],
  ]) {
    const path = join(newFolder(), name);
    const lists = [
      [1, 2],
      [3, 4, 5],
    ];
    const results = await Promise.allSettled(lists.map((list) => frameOf(list).toParquet(path, options)));
    const written = lists.filter((_, at) => results[at].status === "fulfilled").flat();
    if (written.length === 0) assert.deepEqual(filesIn(path), []);
    else assert.deepEqual((await values(path, "n")).sort(), written);
  }
});

test("a disk that refuses a write leaves the old data", { skip: process.platform === "win32" }, async () => {
  const folder = newFolder();
  await frameOf([1]).toParquet(folder);
  const script = `
    const { dd } = await import("dask-ts");
    const n = Float64Array.from({ length: 100_000 }, Math.random);
    await dd.fromColumns({ n }).toParquet(process.argv[1], { overwrite: true });`;
  const limited = ["-c", 'ulimit -f 100 && exec "$@"', "sh", process.execPath, "--input-type=module", "-e", script];
  assert.match(spawnSync("sh", [...limited, folder], { encoding: "utf8" }).stderr, /EFBIG/);
  assert.deepEqual(readdirSync(folder), ["part.0.parquet"]);
  assert.deepEqual(await values(folder, "n"), [1]);
});
