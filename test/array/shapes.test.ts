import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { config, da, dd, delayed } from "dask-ts";
import fc from "fast-check";
import { anyChunks, positionOf, sizeOf } from "./arbitrary.ts";

const listOf = async (array) => (await array.compute()).toList();
const counting = (shape, chunks, dtype = "int32") =>
  da
    .fromArray(
      Int32Array.from({ length: sizeOf(shape) }, (_, i) => i),
      { shape, chunks },
    )
    .astype(dtype);

test("a transposed and strided read is right across windows, stored or generated, written or reduced", async () => {
  const shapes = fc.constantFrom([300, 270], [3, 5000], [2500, 40], [140, 3, 150], [2, 2100, 17]);
  const anyCase = shapes.chain((shape) =>
    fc.record({
      shape: fc.constant(shape),
      chunks: fc.oneof(fc.constant(-1), anyChunks(shape)),
      order: fc.shuffledSubarray([...shape.keys()], { minLength: shape.length }),
      steps: fc.tuple(...shape.map(() => fc.constantFrom(1, 1, -1, 2, -3, 25))),
      axis: fc.nat(shape.length - 1),
      isGenerated: fc.boolean(),
    }),
  );
  using _ = config.set({ scheduler: "sync" });
  const property = fc.asyncProperty(anyCase, async ({ shape, chunks, order, steps, axis, isGenerated }) => {
    const source = isGenerated ? da.random.random({ size: shape, chunks, seed: 1 }) : counting(shape, chunks);
    const { data } = await source.compute();
    const view = source.get(...steps.map((step) => `::${step}`)).transpose(order);
    const strides = order.map((from) => sizeOf(shape.slice(from + 1)) * steps[from]);
    const first = shape.reduce((at, length, from) => at * length + (steps[from] < 0 ? length - 1 : 0), 0);
    const result = await view.compute();
    for (let at = 0; at < result.size; at += 7) {
      const offset = positionOf(at, result.shape).reduce((sum, position, i) => sum + position * strides[i], first);
      assert.equal(result.data[at], data[offset]);
    }
    assert.deepEqual((await view.max({ axis }).compute()).data, result.max({ axis }).data);
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test("a corner of a huge array costs only that corner, whatever its chunks", async () => {
  for (const chunks of [1000, -1]) {
    const huge = da.ones([1e7, 1e6], { chunks }).add(da.arange(1e6));
    assert.deepEqual(await listOf(huge.T.rechunk(5000).get("-2:", ":2")), [
      [999_999, 999_999],
      [1e6, 1e6],
    ]);
  }
  assert.deepEqual(await listOf(da.eye(1e7, { chunks: 1000, k: 1 }).get([5e6], "5000000:5000003")), [[0, 1, 0]]);
});

test("slices and transposes run in the pass of the reduction after them", async () => {
  const square = await counting([6, 6], 4).persist();
  const plan = square.mul(square.T).get("1:").sum({ axis: 1 }).explain();
  assert.match(plan, /^sum\n {2}transpose → mul → getitem → sum along \[1\]\n/);
});

test("rows become columns through stages, in pieces when memory is short", async () => {
  using _ = config.set({ "memory-limit": "16MiB" });
  const rows = await counting([600, 600], [4, -1], "float64").persist();
  const columns = rows.rechunk([-1, 4]);
  assert.deepEqual(columns.chunksize, [600, 4]);
  assert.equal(columns.explain().match(/rechunk/g).length, 2);
  assert.deepEqual(await columns.compute(), await rows.compute());
  const thick = rows.rechunk([[250, 0, 350], -1]);
  assert.deepEqual(await thick.rechunk([-1, [100, 0, 500]]).compute(), await rows.compute());
});

test("unknown chunk sizes are NaN, and are found by whatever needs them", async () => {
  const x = counting([10, 2], [4, 1]);
  const kept = x.get(x.get(":", 0).mod(6).eq(0));
  assert.deepEqual(kept.shape, [NaN, 2]);
  assert.deepEqual(kept.sum({ axis: 0 }).shape, [2]);
  assert.deepEqual((await kept.computeChunkSizes()).chunks, [
    [2, 1, 1],
    [1, 1],
  ]);
  assert.deepEqual(await listOf((await kept.persist()).get(-1)), [18, 19]);
  assert.deepEqual(await listOf(kept.get(":", 1).add([1, 2, 3, 4])), [2, 9, 16, 23]);
  assert.equal(await delayed((array) => array.size)(kept).compute(), 8);
  await assert.rejects(kept.get(":", 1).add([1, 2, 3]).compute(), /\[4\] and \[3\] do not broadcast/);
  await assert.rejects(kept.get(4).compute(), /index 4 is out of bounds/);
});

test("an array from a frame follows a late change of a column's type, or says that it cannot", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "dask-ts-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const path = join(folder, "late.csv");
  const ones = "1\n".repeat(700_000);
  writeFileSync(path, `a\n${ones}0.5\n${ones}${ones}`);
  const read = async () => (await dd.readCsv(path)).toDaskArray();
  const [first, second] = [await read(), await read()];
  assert.equal(first.dtype, "int64");
  assert.equal(await first.mul(2).sum().compute(), 4_200_001);
  await assert.rejects(second.cumsum().compute(), /guessed to be int64 turned out to be float64.*dtypes/);
});

test("wrong indices and shapes are refused where they are written", async () => {
  const x = da.ones([3, 4]);
  assert.throws(() => x.get(3), /index 3 is out of bounds for axis 0/);
  assert.throws(() => x.get(":", [0, -5]), /index -5 is out of bounds for axis 1/);
  assert.throws(() => x.get(0, 0, 0), /indices for 3 axes/);
  assert.throws(() => x.get("1"), /not a slice/);
  assert.throws(() => x.get("::0"), /must not be 0/);
  assert.throws(() => x.get(0.5), /An index is an integer/);
  assert.throws(() => x.get(x), /not float64/);
  assert.throws(() => x.get([true, false]), /mask of shape \[2\]/);
  assert.throws(() => x.reshape([5, -1]), /12 values/);
  assert.throws(() => x.transpose([0]), /all 2 axes/);
  assert.throws(() => x.squeeze({ axis: 0 }), /not of length 1/);
  assert.throws(() => x.broadcastTo([4, 4]), /does not broadcast/);
  assert.throws(() => da.concatenate([x, x.T]), /cannot be joined/);
  assert.throws(() => da.concatenate(x, x), /must be a list/);
  assert.throws(() => da.pad(x, 1, { mode: "reflct" }), /"reflect"/);
  await assert.rejects(x.get(da.arange(5)).compute(), /index 3 is out of bounds/);
  await assert.rejects(x.get(da.arange(3), da.arange(2, 5)).compute(), /index 4 is out of bounds for axis 1/);
});

test("a block that cannot fit is refused only if it would be stored", async () => {
  using _ = config.set({ "memory-limit": "64MiB" });
  const x = da.ones([5000, 5000], { chunks: -1 });
  await assert.rejects(x.persist(), /Use smaller chunks, such as \[\d+, \d+\]/);
  assert.equal(await x.sum().compute(), 25e6);
});
