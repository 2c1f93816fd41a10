// Sorts and top-k keep to the memory limit, whatever the shape of their rows.
import assert from "node:assert/strict";
import { test } from "node:test";
import { measure, onLinux } from "./measure.ts";

const PROMISED = 534e6;

/** Makes `rows`, whose `text` has `bytes` bytes and is in the order of `key`, which is a permutation of the rows. */
const wideRows = (count, bytes, shared = 0) => `config.set({ "memory-limit": "128MiB" });
  const rows = db.range(${count}, { npartitions: 200 })
    .map((row) => (row * 7919) % ${count})
    .map((key) => ({ key, text: ("é".repeat(${shared / 2}) + String(key).padStart(6, "0")).padEnd(${bytes - shared / 2}, "x") }))
    .toDataFrame();`;

for (const [bytes, shared] of [
  [2000, 0],
  [100_000, 0],
  [20_000, 10_000],
]) {
  test(`sorting by texts of ${bytes} bytes, of which ${shared} are shared`, onLinux, () => {
    const count = 300e6 / bytes;
    const { result, peak } = measure(`${wideRows(count, bytes, shared)}
      const sorted = rows.sortValues("text").assign({ size: col("text").str.len() }).select(["key", "size"]);
      result = (await sorted.compute()).toColumns().key.filter((key, row) => key === row).length;`);
    assert.equal(result, count);
    assert.ok(peak < PROMISED, `${peak}`);
  });
}

test("nlargest of many wide rows", onLinux, () => {
  const { result, peak } = measure(`${wideRows(100_000, 3000)}
    const top = rows.nlargest(90_000, "key").assign({ size: col("text").str.len() }).select(["key", "size"]);
    const { key } = (await top.compute()).toColumns();
    result = [key.length, key.every((each, row) => each === 99_999 - row)];`);
  assert.deepEqual(result, [90_000, true]);
  assert.ok(peak < PROMISED, `${peak}`);
});

test("sorting many files of two rows", onLinux, () => {
  const { result, peak } = measure(`config.set({ "memory-limit": "128MiB" });
    const { mkdtempSync, linkSync, rmSync } = await import("node:fs");
    const folder = mkdtempSync((await import("node:os")).tmpdir() + "/many-files-");
    try {
      await dd.fromColumns({ key: [2, 1] }, { npartitions: 1 }).toParquet(folder + "/0.parquet");
      for (let file = 1; file < 20_000; file++) linkSync(folder + "/0.parquet", folder + "/" + file + ".parquet");
      const rows = await dd.readParquet(folder);
      result = (await rows.sortValues("key").compute()).toColumns().key.indexOf(2);
    } finally {
      rmSync(folder, { recursive: true });
    }`);
  assert.equal(result, 20_000);
  assert.ok(peak < PROMISED, `${peak}`);
});
