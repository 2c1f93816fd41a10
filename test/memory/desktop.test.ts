// The limits of desktop VS Code, imposed on Node. A WebAssembly memory is known by the 10 GiB of addresses that it takes.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { measure, onLinux } from "./measure.ts";

const folder = mkdtempSync(join(tmpdir(), "dask-ts-desktop-"));
after(() => rmSync(folder, { recursive: true }));

const importing = (code) => `export NODE_OPTIONS="--import=data:text/javascript,${encodeURIComponent(code)}"; `;
const AS_ELECTRON = importing('process.versions.electron = "39"');
const roomFor = (memories) => `ulimit -v ${memories * 10 * 2 ** 20}; `;

const TOOLS = `const { Client } = await import("dask-ts");
  const at = (name) => ${JSON.stringify(folder)} + "/" + process.pid + name;
  const memories = () => readFileSync("/proc/self/maps", "utf8").split("\\n")
    .map((line) => line.split(/[- ]/, 2).map((address) => parseInt(address, 16)))
    .filter(([start, end]) => end - start > 6e9).length;
  const frame = (npartitions) => dd.fromRecords(Array.from({ length: 640 }, (_, n) => ({ n, text: "t" + n })), { npartitions });
  const parquet = async (compression, npartitions) => {
    await frame(npartitions).toParquet(at(compression), { compression });
    return await (await dd.readParquet(at(compression))).col("n").sum().compute();
  };
  const zarr = async (compression, blocks) => {
    await da.ones([blocks * 100], { chunks: 100 }).toZarr(at("zarr" + compression), { compression });
    return await (await da.fromZarr(at("zarr" + compression), { chunks: 100 })).sum().compute();
  };`;

test("a worker has at most three memories whatever it has used, and one when it is idle", onLinux, () => {
  const { result } = measure(`${TOOLS} config.set({ "num-workers": 1, scheduler: "threads" });
    await parquet("none", 1);
    await new Promise((resolve) => setTimeout(resolve, 4500));
    await da.ones([9]).sum().compute();
    result = [memories()];
    for (const step of [() => parquet("snappy", 2), () => parquet("zstd", 2), () => zarr("blosc", 2), () => parquet("lz4", 2), () => zarr("zstd", 2)]) {
      await step();
      result.push(memories());
    }
    await new Promise((resolve) => setTimeout(resolve, 4500));
    result.push(memories());`);
  const [first, ...later] = result;
  // The main thread reads footers, and so has parquet-wasm too.
  assert.ok(Math.max(...later) <= first + 2 + 1, String(result));
  assert.equal(later.at(-1), first);
});

test("32 workers, a client and actors fit in the memories and the heap", onLinux, () => {
  const { result } = measure(
    `${TOOLS} config.set({ "num-workers": 32, "memory-limit": "32GiB" });
    const sums = [await parquet("zstd", 32), await zarr("blosc", 32)];
    const heapOf = () => ({ pid: process.pid, thread: process.getBuiltinModule("worker_threads").threadId,
      heap: process.getBuiltinModule("v8").getHeapStatistics().heap_size_limit });
    const seen = await db.range(32, { npartitions: 32 }).map(heapOf).compute();
    const client = await Client.local({ nWorkers: 3 });
    seen.push(...(await db.range(3, { npartitions: 3 }).map(heapOf).compute()));
    const actor = await client.actor(class { heap() { return heapOf(); } });
    seen.push(await actor.heap().result());
    const heaps = new Map(seen.filter(({ pid }) => pid === process.pid).map(({ thread, heap }) => [thread, heap]));
    result = { sums, memories: memories(), threads: heaps.size, heap: [...heaps.values()].reduce((a, b) => a + b) };
    await client.close();`,
    AS_ELECTRON + roomFor(124),
  );
  assert.deepEqual(result.sums, [204_480, 3200]);
  assert.ok(result.threads >= 16 && result.memories <= 3 * 22 + 4, JSON.stringify(result));
  assert.ok(result.heap < 3.3e9, JSON.stringify(result));
});

test("the memories of actors that have ended do not pile up", onLinux, () => {
  const { result } = measure(`${TOOLS} const client = await Client.local({ nWorkers: 1 });
    result = [];
    for (let round = 0; round < 10; round++) {
      const actor = await client.actor(class { one() { return 1; } });
      await actor[Symbol.asyncDispose]();
      result.push(memories());
    }
    await client.close();`);
  assert.ok(Math.max(...result) <= result[0] + 4, String(result));
});

const SMALL_MEMORIES = `const { Memory } = WebAssembly;
  WebAssembly.Memory = class extends Memory { constructor(limits) { super({ ...limits, maximum: 1024 }); } };`;

// What is left must hold the inputs of running jobs, each of which may read several spilled blocks.
test("when the system refuses memory, results spill", onLinux, () => {
  const { result } = measure(`${SMALL_MEMORIES}
    let left = 120e6;
    globalThis.SharedArrayBuffer = new Proxy(SharedArrayBuffer, {
      construct(Class, [bytes]) {
        if (bytes > left) throw new RangeError("Array buffer allocation failed");
        left -= bytes;
        return new Class(bytes);
      },
    });
    const client = await (await import("dask-ts")).Client.local({ nWorkers: 2 });
    const x = await da.arange(0, 4e7, { chunks: 1e6 }).persist();
    result = [String(await x.add(1).sum().compute()), (await import("node:util")).inspect(client)];
    await client.close();`);
  assert.equal(result[0], String((40_000_000n * 40_000_001n) / 2n));
  assert.match(result[1], /\d{3}(\.\d+)? MiB on disk/);
});

test("an arena that cannot grow is a clear error, and work goes on", onLinux, () => {
  const { result } = measure(`${SMALL_MEMORIES}
    const sorted = da.sort(da.random.uniform({ size: [1e7], chunks: -1 }));
    result = [await sorted.max().compute().catch(String), await da.ones([3]).sum().compute()];`);
  assert.match(result[0], /no memory for .* Use smaller chunks/);
  assert.equal(result[1], 3);
});
