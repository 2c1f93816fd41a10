// Each thread's one memory: what lies in it, and when it goes back to the system.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { Client, da } from "dask-ts";
import { extendWithin, FreeList } from "../../kernel/memory/free-list.ts";
import { BlockStore } from "../../kernel/memory/store.ts";
import { preferredLane } from "../../kernel/scheduler/placement.ts";
import { Arena } from "../../kernel/compute/runtime/arena.ts";
import { measure, MIB, onLinux } from "./measure.ts";

test("two free lists that extend one memory by turns never overlap, and reuse all that is given back", () => {
  const step = fc.record({
    list: fc.nat(1),
    bytes: fc.integer({ min: 1, max: 300 }),
    free: fc.option(fc.nat(), { freq: 2 }),
  });
  const holds = (steps) => {
    const extend = extendWithin(Infinity);
    const lists = [0, 1].map(() => new FreeList((bytes) => extend(Math.max(bytes, 100))));
    const live = [];
    const give = ({ list, offset, bytes }) => lists[list].give(offset, bytes);
    for (const { list, bytes, free } of steps) {
      if (free !== null && live.length > 0) give(live.splice(free % live.length, 1)[0]);
      const offset = lists[list].take(bytes, Infinity);
      assert.ok(live.every((other) => other.offset + other.bytes <= offset || offset + bytes <= other.offset));
      live.push({ list, offset, bytes });
    }
    live.forEach(give);
    for (const list of lists) {
      assert.ok(list.isEmpty);
      let left = 0;
      while (list.take(1, 0) !== undefined) left++;
      assert.equal(left, list.size);
    }
  };
  fc.assert(fc.property(fc.array(step, { size: "medium" }), holds), { seed: 1, numRuns: 60 });
});

test("a free list joins neighbours, and grows only by what its last gap lacks", () => {
  const list = new FreeList(extendWithin(1000));
  const offsets = [0, 1, 2].map(() => list.take(100, Infinity));
  for (const at of [0, 2, 1]) list.give(offsets[at], 100);
  assert.deepEqual([list.take(400, 99), list.take(400, 100), list.take(601, Infinity)], [undefined, 0, undefined]);
});

test("a result goes to its maker's home, which is dropped only when it is empty and its thread is not busy", () => {
  const store = new BlockStore();
  const [first, second] = [0, 1].map(() => ({ isBusy: true, isDead: false }));
  const regions = [first, second].map((owner) => store.allocate(40 * MIB, "result", owner));
  assert.deepEqual(
    regions.map(({ slab }) => slab),
    [store.homeOf(first).slab, store.homeOf(second).slab],
  );
  store.free(regions[0]);
  Object.assign(second, { isBusy: false, isDead: true });
  assert.equal(store.dropEmptySlabs(), false);
  first.isBusy = false;
  assert.deepEqual([store.dropEmptySlabs(), [...store.homes.keys()]], [true, [second]]);
});

test("a task goes to the worker that holds its largest input, or else by its block number", () => {
  const lanes = { count: 4, laneOf: (slab) => (slab < 4 ? slab : undefined) };
  const input = (slab, bytes) => ({ block: { bytes, stored: { regions: [{ slab }] } } });
  const laneFor = (inputs, more) => preferredLane({ layer: { size: 9 }, index: 7, inputs, ...more }, lanes);
  assert.equal(laneFor([input(0, 10), input(2, 30), input(1, 20)]), 2);
  assert.equal(laneFor([input(9, 30), input(1, 20), {}]), 1);
  assert.equal(laneFor([input(9, 30)]), 3);
  assert.equal(laneFor([input(0, 30)], { buckets: [0] }), 3);
  assert.equal(laneFor([], { layer: { size: 1 } }), undefined);
});

test("guard bytes catch a write past the padding", { skip: process.env.DASK_TS_CHECK_MEMORY !== "1" }, () => {
  const arena = new Arena();
  const [fine, overrun] = [arena.alloc(64), arena.alloc(64)];
  arena.bytes.fill(0, fine, fine + 128).fill(0, overrun, overrun + 129);
  arena.free(fine);
  assert.throws(() => arena.free(overrun), /wrote past the end/);
});

test("the blocks of a worker that was ended stay readable", async () => {
  await using client = await Client.local({ nWorkers: 1 });
  const x = await da.arange(0, 1e6, { chunks: 25e4 }).persist();
  await assert.rejects(client.submit(() => process.exit(1)).result(), /ended its worker/);
  assert.equal(await x.add(1).sum().compute(), 500_000_500_000);
});

test("work gives the same results where all addresses are above 2 GiB", onLinux, () => {
  const work = `const { mkdtempSync, rmSync } = await import("node:fs");
    const folder = mkdtempSync((await import("node:os")).tmpdir() + "/dask-ts-high-");
    const rows = Array.from({ length: 5000 }, (_, n) => ({ n, key: "k" + (n % 37), x: n % 11 ? n / 8 : null, at: new Date(n * 1e8) }));
    const frame = dd.fromRecords(rows, { npartitions: 3 });
    const x = da.arange(0, 6e4, { chunks: 2e4 }).mod(977).reshape([300, 200]);
    await frame.toCsv(folder + "/csv");
    await frame.toJson(folder + "/json");
    await frame.toParquet(folder + "/parquet");
    await frame.toArrow(folder + "/arrow", { compression: "lz4" });
    await x.toZarr(folder + "/zarr");
    const all = [
      await dd.readCsv(folder + "/csv"), await dd.readJson(folder + "/json"), await dd.readParquet(folder + "/parquet"),
      await dd.readArrow(folder + "/arrow"), await da.fromZarr(folder + "/zarr"),
      frame.sortValues(["key", "x"]), frame.groupby("key").agg({ x: ["sum", "median", "std"], n: ["max", "nunique"] }),
      frame.merge(frame.filter(col("n").lt(50)), { on: "key" }).col("x_x").sum(), frame.nlargest(9, "x"), frame.dropDuplicates({ subset: "key" }),
      frame.col("key").str.upper().str.contains("K1"), frame.col("at").dt.strftime("%Y-%m-%d"),
      frame.col("x").rolling(9).median(), frame.col("x").cumsum(), frame.filter(col("x").gt(9)),
      x.T.matmul(x), da.sort(x), x.cumsum({ axis: 0 }), da.unique(x), da.exp(x.div(999)).std({ axis: 1 }),
    ];
    const { createHash } = await import("node:crypto");
    result = [];
    for (const each of all) {
      const value = await each.compute();
      const text = JSON.stringify(value.toRecords?.() ?? value.toList?.() ?? value);
      result.push(createHash("sha1").update(text).digest("hex"));
    }
    rmSync(folder, { recursive: true });`;
  const high = `const { Memory } = WebAssembly;
    WebAssembly.Memory = class extends Memory { constructor(limits) { super({ ...limits, initial: 33_000 }); } };`;
  assert.deepEqual(measure(high + work).result, measure(work).result);
});

for (const scheduler of ["threads", "processes", "sync"]) {
  test(`on ${scheduler}, memory goes back to the system after idle seconds`, onLinux, () => {
    const { result } = measure(`config.set({ scheduler: "${scheduler}", "num-workers": 1 });
      const pid = await delayed(() => process.pid)().compute();
      const resident = () => 1024 * /VmRSS:\\s*(\\d+)/.exec(readFileSync("/proc/" + pid + "/status", "utf8"))[1];
      const before = resident();
      await da.zeros([1]).mapBlocks(() => da.sort(da.random.uniform({ size: [1e7], chunks: -1 })).max()).compute();
      result = [resident() - before];
      for (let turn = 0; turn < 50 && resident() - before > result[0] / 3; turn++) await new Promise((resolve) => setTimeout(resolve, 200));
      result.push(resident() - before);`);
    assert.ok(result[0] > 100e6 && result[1] <= result[0] / 3, String(result));
  });
}
