// The memory promise, measured on whole processes.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compute, config, da } from "dask-ts";
import { measure, MIB, onLinux } from "./measure.ts";

test("persisting and reducing 1.6 GB under a limit of 256 MiB", onLinux, () => {
  const { result, peak } = measure(`config.set({ "memory-limit": "256MiB" });
    const x = await da.arange(0, 2e8, { chunks: "32MiB" }).persist();
    result = String(await x.add(1).sum().compute());`);
  assert.equal(result, String((200_000_000n * 200_000_001n) / 2n));
  assert.ok(peak < 256 * MIB + 400e6, `peaked at ${peak}`);
});

test("writing 2,000 columns of 100 rows as Parquet", onLinux, () => {
  const { result, peak } = measure(`config.set({ "memory-limit": "128MiB" });
    const { mkdtempSync, rmSync } = await import("node:fs");
    const folder = mkdtempSync((await import("node:os")).tmpdir() + "/dask-ts-wide-");
    const added = Object.fromEntries(Array.from({ length: 2000 }, (_, at) => ["c" + at, col("x").add(at)]));
    await dd.fromRecords(Array.from({ length: 100 }, (_, x) => ({ x }))).assign(added).toParquet(folder + "/wide");
    result = await (await dd.readParquet(folder + "/wide")).col("c1999").max().compute();
    rmSync(folder, { recursive: true });`);
  assert.equal(result, 2098);
  assert.ok(peak < 128 * MIB + 400e6, `peaked at ${peak}`);
});

test("a thousand computations do not grow the process", onLinux, () => {
  const { result } = measure(`const ballast = new Float64Array(1e5);
    const round = (n) => delayed((total) => total + ballast.length + n)(da.ones([2e5], { chunks: 5e4 }).add(n).sum()).compute();
    const after = async (count) => { for (let n = 0; n < count; n++) await round(n); return process.memoryUsage.rss(); };
    result = [await after(300), await after(1000)];`);
  assert.ok(result[1] < result[0] + 100e6, `grew from ${result[0]} to ${result[1]}`);
});

test("a full disk is a clear error, and work goes on", onLinux, () => {
  const { result } = measure(
    `config.set({ "memory-limit": "32MiB" });
    result = [await da.arange(0, 2e7, { chunks: 1e6 }).persist().catch(String), await da.ones([3]).sum().compute()];`,
    "ulimit -f 20000; ",
  );
  assert.match(result[0], /disk is full.*temporary-directory/);
  assert.equal(result[1], 3);
});

test("a block that cannot fit is refused with a chunk size that would, unless it is never stored", async () => {
  using _ = config.set({ "memory-limit": "256MiB" });
  const x = da.ones([5e7], { chunks: -1 });
  await assert.rejects(x.persist(), /381.* MiB.*chunks/);
  assert.deepEqual(await compute([x.sum()]), [5e7]);
});
