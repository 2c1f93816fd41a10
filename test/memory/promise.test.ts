// The memory promise, measured on whole processes.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { compute, config, da } from "dask-ts";

const MIB = 2 ** 20;
const onLinux = { skip: process.platform !== "linux" && "the peak is read from /proc" };

/** Runs a module that leaves its answer in `result`. */
function measure(body, prelude = "") {
  const script = `import { readFileSync } from "node:fs"; import { config, da, db, delayed } from "dask-ts";
    config.set({ "num-workers": 2 }); let result; ${body}
    console.log(JSON.stringify({ result, peak: 1024 * /VmHWM:\\s*(\\d+)/.exec(readFileSync("/proc/self/status", "utf8"))[1] }));`;
  const run = spawnSync("sh", ["-c", `${prelude}exec "$0" --input-type=module`, process.execPath], {
    input: script,
    encoding: "utf8",
  });
  assert.equal(run.status, 0, run.stderr);
  return JSON.parse(run.stdout);
}

test("persisting and reducing 1.6 GB under a limit of 256 MiB", onLinux, () => {
  const { result, peak } = measure(`config.set({ "memory-limit": "256MiB" });
    const x = await da.arange(0, 2e8, { chunks: "32MiB" }).persist();
    result = String(await x.add(1).sum().compute());`);
  assert.equal(result, String((200_000_000n * 200_000_001n) / 2n));
  assert.ok(peak < 256 * MIB + 400e6, `peaked at ${peak}`);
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
