import assert from "node:assert/strict";
import { appendFileSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gunzipSync, gzipSync } from "node:zlib";
import { config, db } from "dask-ts";
import fc from "fast-check";
import { contentsOf } from "../../kernel/io/storage/gzip.ts";
import { listFiles, openFile } from "../../kernel/io/storage/storage.ts";
import { bagOf, filesIn, lines, newFolder, save, someLines, shownIn } from "./files.ts";

test("lines are the same for any blocks, packed or not", async () => {
  using _ = config.set({ scheduler: "single-threaded" });
  const folder = newFolder();
  const piece = fc.constantFrom("a", "é", "\n", "\n", "\r\n", "\r", "x".repeat(5000), "札".repeat(100_000));
  const property = fc.asyncProperty(fc.array(piece), fc.integer({ min: 1, max: 12 }), async (pieces, blocks) => {
    const text = pieces.join("");
    const expected = text.split(/\r?\n/);
    if (expected.at(-1) === "") expected.pop();
    const blocksize = Math.ceil((Buffer.byteLength(text) + 1) / blocks);
    assert.deepEqual(await lines(save(join(folder, "a.txt"), text), { blocksize }), expected);
    assert.deepEqual(await lines(save(join(folder, "a.gz"), gzipSync(text)), { blocksize }), expected);
  });
  await fc.assert(property, { seed: 3, numRuns: 100 });
});

test("Hive's folders are read, and includePath tells which a line is from", async () => {
  const folder = newFolder();
  const paths = [save(join(folder, "_k=1/a.log"), "a"), save(join(folder, "_k=2/b.log.gz"), gzipSync("b"))];
  for (const name of ["_SUCCESS", "_temporary/c.log", ".d.crc"]) save(join(folder, name), "not data");
  assert.deepEqual((await lines(pathToFileURL(folder).href, { includePath: true })).flat(), [
    "a",
    paths[0],
    "b",
    paths[1],
  ]);
});

test("a damaged or cut gzip file is an error that names it", async () => {
  const packed = gzipSync(someLines(1000).join("\n"));
  for (const bytes of [packed.subarray(0, -4), packed.subarray(0, 100), Buffer.from(packed).fill(1, 50, 60), "text"]) {
    await assert.rejects(lines(save(join(newFolder(), "bad.gz"), bytes)), /bad\.gz/);
  }
});

test("a file that unpacks beyond the limit is refused", async () => {
  const path = save(join(newFolder(), "bomb.gz"), Buffer.concat(Array(1000).fill(gzipSync(Buffer.alloc(2 ** 24)))));
  using reader = openFile((await listFiles(path, ""))[0]);
  let size = 0;
  await assert.rejects(async () => {
    for await (const chunk of contentsOf(reader)) size += chunk.length;
  }, /bomb\.gz" unpacks to more than/);
  assert.ok(size <= 2 ** 30);
});

test("a file that changes during a run is an error, even between two reads of one task", async () => {
  for (const change of [(path) => appendFileSync(path, "more"), (path) => utimesSync(path, 1, 1)]) {
    const path = save(join(newFolder(), "live.txt"), someLines(10_000).join("\n"));
    const bag = await db.readText(path);
    const changing = bag.map((line) => line.startsWith("0 ") && change(path));
    await assert.rejects(changing.compute({ scheduler: "single-threaded" }), /live\.txt" has changed/);
    await assert.rejects(bag.compute(), /live\.txt" has changed/);
  }
});

test("a path's form chooses the files that are written", async () => {
  for (const [path, options, names] of [
    ["out", {}, ["out/part.0.txt", "out/part.1.txt"]],
    ["out", { compression: "gzip" }, ["out/part.0.txt.gz", "out/part.1.txt.gz"]],
    ["out.txt/", {}, ["out.txt/part.0.txt", "out.txt/part.1.txt"]],
    ["a/b/one.txt", {}, ["a/b/one.txt"]],
    ["one.log.gz", {}, ["one.log.gz"]],
    ["day (1)-*.log.gz", {}, ["day (1)-0.log.gz", "day (1)-1.log.gz"]],
    ["_*.log", {}, ["_0.log", "_1.log"]],
  ]) {
    const folder = newFolder();
    const target = join(folder, path);
    await bagOf(["a", "b"]).toTextFiles(target, options);
    assert.deepEqual(shownIn(folder), names);
    const bytes = Buffer.concat(names.map((name) => readFileSync(join(folder, name))));
    assert.equal(String(names[0].endsWith(".gz") ? gunzipSync(bytes) : bytes), "a\nb\n");
    await assert.rejects(bagOf(["c"]).toTextFiles(target, options), /overwrite: true/);
    await bagOf(["c", "d"]).toTextFiles(target, { ...options, append: true });
    assert.deepEqual(await lines(target), ["a", "b", "c", "d"]);
    await bagOf(["e"]).toTextFiles(target, { ...options, overwrite: true });
    assert.deepEqual(await lines(target), ["e"]);
  }
});

test("an append ends the old last line, and an empty packed part is valid", async () => {
  for (const [name, bytes] of [
    ["open.txt", "a"],
    ["open.txt.gz", gzipSync("a")],
  ]) {
    const path = save(join(newFolder(), name), bytes);
    await bagOf(["b"]).toTextFiles(path, { append: true });
    assert.deepEqual(await lines(path), ["a", "b"]);
  }
  const path = join(newFolder(), "none.txt.gz");
  await bagOf(["a", "b"])
    .filter(() => false)
    .toTextFiles(path);
  assert.equal(gunzipSync(readFileSync(path)).length, 0);
});

test("a pattern replaces only its own files", async () => {
  const folder = newFolder();
  for (const name of ["b-0.txt", "sub/a-0.txt", "_SUCCESS"]) save(join(folder, name), "old");
  await bagOf(["old", "old"]).toTextFiles(join(folder, "a-*.txt"));
  await bagOf(["new"]).toTextFiles(join(folder, "a-*.txt"), { overwrite: true });
  assert.deepEqual(shownIn(folder), ["_SUCCESS", "a-0.txt", "b-0.txt", "sub/a-0.txt"]);
  await assert.rejects(bagOf(["new"]).toTextFiles(join(folder, "*.txt"), { overwrite: true }), /own parts/);
});

test("patterns in one folder may be written at once", async () => {
  const folder = join(newFolder(), "new");
  await Promise.all(["a", "b", "c"].map((name) => bagOf([name, name]).toTextFiles(join(folder, `${name}-*.txt`))));
  assert.deepEqual((await lines(folder)).join(""), "aabbcc");
});

test("bad paths and options say what is wrong, and write nothing", async () => {
  const folder = newFolder();
  for (const [path, options, message] of [
    ["*/a.txt", {}, /one \*/],
    ["*-*.txt", {}, /one \*/],
    ["a.txt", { compression: "gzip" }, /must end in \.gz/],
    ["a", { compression: "zstd" }, /must be "gzip"/],
    ["a", { overwrite: true, append: true }, /either/],
    ["a", { overwrite: "false" }, /true or false/],
    ["a", { overwite: true }, /Did you mean "overwrite"/],
  ]) {
    await assert.rejects(bagOf(["a"]).toTextFiles(join(folder, path), options), message);
  }
  assert.deepEqual(filesIn(folder), []);
});
