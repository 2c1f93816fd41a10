// The copies that users' functions get of blocks.
import assert from "node:assert/strict";
import { test } from "node:test";
import { config, da } from "dask-ts";
import { measure, MIB, onLinux } from "./measure.ts";

for (const [name, call] of Object.entries({
  mapBlocks: "x.mapBlocks((block) => block.mul(block).add(offset))",
  mapOverlap: "x.mapOverlap((block) => block.add(offset), { depth: 2, boundary: 'reflect' })",
  reduction: "da.reduction(x, (block) => block.add(offset).sum(), (block) => block.sum())",
})) {
  test(`${name} works in pages that it has touched before`, onLinux, () => {
    const { result } = measure(`config.set({ "num-workers": 1 });
      const [x, offset] = [await da.ones([2e7], { chunks: 5e6 }).persist(), 1];
      const run = () => ${call}.sum().compute();
      await run();
      const before = process.resourceUsage().minorPageFault;
      for (let i = 0; i < 3; i++) await run();
      result = [await run(), (process.resourceUsage().minorPageFault - before) / 4];`);
    assert.equal(result[0], 4e7);
    assert.ok(result[1] < 10_000, `${result[1]} page faults, for blocks of 39,000 pages`);
  });
}

test("chained functions, and ones that change their block or return a part of it, give the right values", async () => {
  const x = da.arange(0, 6e5, { chunks: 1e5, dtype: "float64" });
  const doubled = (block) => (block.data.forEach((value, at) => (block.data[at] = 2 * value)), block);
  const chain = x
    .mapBlocks(doubled)
    .mapBlocks((block) => block.add(1).mul(block))
    .get("::1")
    .mapBlocks((block) => block.data.subarray(5e4), { chunks: [5e4] });
  const expected = Float64Array.from({ length: 3e5 }, (_, at) => {
    const value = 2 * (at + 5e4 * (1 + Math.floor(at / 5e4)));
    return (value + 1) * value;
  });
  for (const scheduler of ["threads", "processes", "sync"]) {
    assert.deepEqual((await chain.compute({ scheduler })).data, expected);
  }
});

test("a function's writes reach neither its input nor another array of the same values", async () => {
  const x = await da.arange(0, 2e5, { chunks: 1e5, dtype: "float64" }).persist();
  const written = x.mapBlocks((block) => {
    const [same, more] = [block.reshape([-1]), block.add(1)];
    block.data.fill(5);
    more.data[0] = -1;
    if (block.data.buffer instanceof SharedArrayBuffer) throw new Error("The store's memory has escaped.");
    return same.add(block).add(more.mapBlocks((inner) => inner.add(1)));
  });
  const expected = Float64Array.from({ length: 2e5 }, (_, at) => (at % 1e5 ? 2 * at + 7 : at + 5));
  for (const scheduler of ["threads", "processes", "sync"]) {
    assert.deepEqual((await written.compute({ scheduler })).data, expected);
  }
  assert.equal(await x.sum().compute(), (2e5 * (2e5 - 1)) / 2);
});

test("a block that a function keeps stays as it was", async () => {
  using _ = config.set({ "num-workers": 1 });
  const x = da.arange(0, 4e5, { chunks: 1e5, dtype: "float64" });
  const [list, held] = [[], { blocks: [] }];
  let last;
  const memo = (block) => (memo.last ??= block);
  // Each gives the first block that it ever saw.
  const keepers = [
    (block) => (globalThis.keptBlock ??= block),
    (block) => (list.push(block), list[0]),
    (block) => (held.blocks.push(block), held.blocks[0]),
    (block) => (last ??= block),
    (block) => memo(block),
  ];
  for (const keep of keepers) {
    const firsts = x.mapBlocks((block) => block.neg()).mapBlocks((block) => keep(block.add(1)).add(0));
    const outcome = await firsts.compute().catch(String);
    // A worker refuses a write to the program's own variables.
    if (typeof outcome === "string") assert.match(outcome, /write would be lost/);
    else assert.deepEqual(outcome.data.subarray(3e5), outcome.data.subarray(0, 1e5));
  }
});

for (const [kind, fn] of Object.entries({ plain: "(b) => b", async: "async (b) => b" })) {
  test(`a rechunk between two ${kind} functions keeps to the limit`, onLinux, () => {
    const { result, peak } = measure(`config.set({ "memory-limit": "1GiB" });
      const x = da.ones([12_000, 16_000], { chunks: [1000, -1] });
      result = await x.mapBlocks(${fn}).rechunk([-1, 1000]).mapBlocks(${fn}).sum().compute();`);
    assert.equal(result, 1.92e8);
    assert.ok(peak < 1024 * MIB + 400e6, `peaked at ${peak}`);
  });
}
