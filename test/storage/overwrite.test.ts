import assert from "node:assert/strict";
import fs, { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { col, da, db, dd } from "dask-ts";
import { bagOf, filesIn, lines, newFolder, rowsOf, save, shownIn } from "./files.ts";

const [overwrite, append] = [true, true];
const CHANGED = /has changed since/;
const frameOf = (n) => dd.fromColumns({ n }, { npartitions: n.length });
const numbers = async (frame) => (await rowsOf(frame)).map(({ n }) => n);

const DERIVED = {
  itself: (frame) => frame,
  filtered: (frame) => frame.filter(col("n").gt(0)).repartition({ npartitions: 1 }),
  persisted: async (frame) => (await (await frame.persist()).assign({ n: col("n").add(0) }).persist()).select(["n"]),
  computed: async (frame) => (await frame.compute()).filter(col("n").gt(0)),
  joined: (frame) => frameOf([1, 2]).merge(frame, { on: "n" }),
  "through a bag": async (frame) => (await frame.toBag().persist()).toDataFrame(),
};

for (const [format, name] of [
  ["Parquet", "out"],
  ["Arrow", "out"],
  ["Json", "out-*.jsonl"],
  ["Csv", "out.csv"],
]) {
  test(`rows that were appended to ${format} at ${name} survive an overwrite by an earlier read`, async () => {
    for (const derive of Object.values(DERIVED)) {
      const path = join(newFolder(), name);
      const [read, write] = [() => dd[`read${format}`](path), (frame, options?) => frame[`to${format}`](path, options)];
      await write(frameOf([1, 2]));
      const stale = await derive(await read());
      await write(frameOf([3]), { append });
      await assert.rejects(write(stale, { overwrite }), CHANGED);
      assert.deepEqual(await numbers(read()), [1, 2, 3]);
      await write(await derive(await read()), { overwrite });
      assert.deepEqual((await numbers(read())).slice(0, 2), [1, 2]);
    }
  });
}

test("a change is seen while the work is done, through a link, and by a read of only some parts", async () => {
  const folder = newFolder();
  const path = join(folder, "out");
  await bagOf(["a", "b"]).toTextFiles(path);
  const added = join(path, "part.2.txt");
  const adding = (await db.readText(path)).map((line) => (save(added, "c\n"), line));
  await assert.rejects(adding.toTextFiles(path, { overwrite, scheduler: "sync" }), CHANGED);

  symlinkSync(path, join(folder, "link"), "junction");
  const bags = await Promise.all([db.readText(join(folder, "link")), db.readText(added)]);
  await sleep(20);
  await bagOf(["d"]).toTextFiles(path, { append });
  for (const bag of bags) await assert.rejects(bag.toTextFiles(path, { overwrite }), CHANGED);

  const whole = await (await db.readText(path)).persist();
  rmSync(added);
  await assert.rejects(whole.toTextFiles(path, { overwrite }), CHANGED);
  assert.deepEqual(await lines(path), ["a", "b", "d"]);
  await (await db.readText(join(path, "part.1.txt"))).toTextFiles(path, { overwrite });
  assert.deepEqual(await lines(path), ["b"]);
});

test("a frame may go on replacing its own output, and a change elsewhere is of no concern", async () => {
  const [path, other] = [newFolder(), newFolder()];
  for (const each of [path, other]) await frameOf([1]).toParquet(each);
  let frame = await (await dd.readParquet(path)).persist();
  const first = frame;
  for (let step = 0; step < 3; step++) {
    frame = await frame.assign({ n: col("n").mul(2) }).persist();
    await frame.toParquet(path, { overwrite });
  }
  await assert.rejects(first.toParquet(path, { overwrite }), CHANGED);
  await frameOf([5]).toParquet(path, { append });
  await assert.rejects(frame.toParquet(path, { overwrite }), CHANGED);
  await frame.toParquet(other, { overwrite });
  assert.deepEqual([await numbers(dd.readParquet(path)), await numbers(dd.readParquet(other))], [[8, 5], [8]]);
});

for (const [format, name] of [
  ["Npy", "x.npy"],
  ["Zarr", "x.zarr"],
]) {
  test(`${name} is not overwritten by an array that was read before it changed`, async () => {
    const path = join(newFolder(), name);
    const [read, write] = [() => da[`from${format}`](path), (x) => x[`to${format}`](path, { overwrite })];
    await write(da.ones([4]));
    await write((await read()).add(1));
    const x = await read();
    const stale = [await x.rechunk(2).add(1).persist(), (await x.compute()).add(1), da.fromArray(await x.compute())];
    await write(da.zeros([5]));
    for (const each of stale) await assert.rejects(write(each), CHANGED);
    assert.deepEqual((await read()).shape, [5]);
  });
}

test("a pattern's overwrite spares what no write to it made", async () => {
  for (const [own, others] of [
    [0, ["sales-2023.txt"]],
    [0, ["sales-1.txt", "sales-2.txt"]],
    [0, ["sales-0.txt", "sales-1.txt", "sales-2.txt"]],
    [1, ["sales-1.txt"]],
    [2, ["sales-1.txt"]],
    [12, ["sales-12.txt"]],
  ]) {
    const folder = newFolder();
    const pattern = join(folder, "sales-*.txt");
    if (own > 0) await bagOf(Array(own).fill("old")).toTextFiles(pattern);
    for (const name of others) save(join(folder, name), "someone's\n");
    const before = filesIn(folder);
    await assert.rejects(bagOf(["a", "b"]).toTextFiles(pattern, { overwrite }), /cannot all be shown/);
    assert.deepEqual(filesIn(folder), before);
    await bagOf(["a"]).toTextFiles(pattern, { append });
    await assert.rejects(bagOf(["a", "b"]).toTextFiles(pattern, { overwrite }), /cannot all be shown/);
    for (const name of others) assert.equal(readFileSync(join(folder, name), "utf8"), "someone's\n");
  }
});

test("a pattern's own parts all go, and those without a receipt are replaced name for name", async () => {
  const folder = newFolder();
  const pattern = join(folder, "a-*.csv");
  for (const name of ["a-0.csv", "a-1.csv"]) save(join(folder, name), "n\n0\n");
  await frameOf([1, 2]).toCsv(pattern, { overwrite });
  await frameOf(Array(10).fill(3)).toCsv(pattern, { append });
  await dd.fromColumns({ n: [4, 5], k: [1, 2] }).toCsv(pattern, { overwrite, partitionOn: "k" });
  await dd.fromColumns({ n: [6], k: [2] }).toCsv(pattern, { overwrite, partitionOn: "k" });
  assert.deepEqual(shownIn(folder), ["_partition_type.0.int64", "k=2/a-0.csv"]);
  assert.equal(filesIn(folder).length, 3);
});

/** Fails the calls for which `refuses` gives a code, as Windows does while another program has the file open. */
function holding(t, name, refuses) {
  const real = fs[name];
  fs[name] = (path, ...rest) => {
    const code = refuses(path, ...rest);
    if (code) throw Object.assign(new Error(code), { code, syscall: name, path });
    return real(path, ...rest);
  };
  syncBuiltinESMExports();
  t.after(() => (Object.assign(fs, { [name]: real }), syncBuiltinESMExports()));
}

test("renames and removals wait for a program that holds the file", async (t) => {
  let calls = 0;
  for (const name of ["renameSync", "rmSync"])
    holding(t, name, () => [undefined, "EPERM", "EBUSY", "EACCES"][++calls % 4]);
  for (const name of ["out", "out.parquet"]) {
    const folder = newFolder();
    await frameOf([1, 2]).toParquet(join(folder, name), { scheduler: "sync" });
    await frameOf([3, 4]).toParquet(join(folder, name), { scheduler: "sync", overwrite });
    assert.deepEqual(await numbers(dd.readParquet(join(folder, name))), [3, 4]);
    assert.ok(filesIn(folder).every((file) => /^out(\/part\.\d)?\.parquet$/.test(file)));
  }
});

test("finished work is kept if it never can be put in place", async (t) => {
  const { now } = Date;
  let waited = 0;
  t.mock.method(Date, "now", () => now() + waited);
  let held;
  holding(t, "renameSync", (from, to) =>
    to === held && !from.includes("old") ? ((waited += 61_000), "EPERM") : undefined,
  );
  for (const [name, last, hasOld] of [
    ["out.parquet", "out.parquet", true],
    ["out", "out/part.1.parquet", true],
    ["out", "out", false],
  ]) {
    const folder = fs.realpathSync(newFolder());
    const path = join(folder, name);
    if (hasOld) await frameOf([1]).toParquet(path);
    held = join(folder, last);
    const { message } = await frameOf([2, 3])
      .toParquet(path, { overwrite })
      .catch((error) => error);
    const kept = JSON.parse(/EPERM.* is kept in (".*?"):/.exec(message)[1]);
    if (hasOld) assert.deepEqual(await numbers(dd.readParquet(path)), [1]);
    else assert.ok(!existsSync(path));
    held = undefined;
    await frameOf([4]).toParquet(path, { overwrite });
    assert.deepEqual(await numbers(dd.readParquet(kept)), [2, 3]);
    assert.equal(readdirSync(kept).length, name === "out" ? 2 : 1);
  }
});
