import assert from "node:assert/strict";
import { test } from "node:test";
import { compute, da, delayed, NDArray } from "dask-ts";

const listOf = async (array) => (await array.compute()).toList();
const grid = (chunks) => da.arange(42).reshape([6, 7]).rechunk(chunks);

test("a computed array has the lazy methods, evaluated at once", () => {
  const x = new NDArray(Float64Array.of(1, 2, 3, 4), [2, 2]);
  assert.equal(x.mul(x.T).sum(), 29);
  assert.deepEqual(x.get(x.gt(1)).cumsum().toList(), [2, 5, 9]);
  x.reshape([4]).data[0] = 9;
  assert.equal(x.get(0, 0), 1);
});

test("a block has those methods on a worker, and is the function's own", async () => {
  const x = await grid([2, -1]).persist();
  const centred = x.mapBlocks((block) => block.sub(block.mean({ axis: 1, keepdims: true })));
  assert.deepEqual(await listOf(centred.get(-1)), [-3, -2, -1, 0, 1, 2, 3]);
  await x.mapBlocks((block) => block.data.fill(0n)).compute();
  assert.equal(await x.sum().compute(), 861);
  assert.equal(
    await x
      .mapBlocks(async (block) => da.sqrt(block.mul(block)))
      .sum()
      .compute(),
    861,
  );
});

test("mapBlocks changes the type and the shape when it is told, and else says how", async () => {
  const x = grid([4, 3]);
  const sums = x.mapBlocks((block) => block.sum({ axis: 1 }), { dropAxis: 1, dtype: "int32" });
  assert.deepEqual(await sums.compute(), await x.sum({ axis: 1 }).astype("int32").compute());
  const corners = x.mapBlocks((_, { start }) => start, { chunks: [1, 1, 2], newAxis: 2 });
  assert.deepEqual(await listOf(corners.get(1)), [
    [4, 0],
    [4, 3],
    [4, 6],
  ]);
  assert.equal(
    await da
      .mapBlocks((a, b) => a.mul(b), [x, da.full([7], 2, { chunks: 2 })])
      .sum()
      .compute(),
    1722,
  );
  await assert.rejects(x.mapBlocks((block) => block.T).compute(), /gave the shape .* chunks, dropAxis or newAxis/);
  await assert.rejects(x.mapBlocks(() => {}).compute(), /must give an NDArray.* not undefined/);
  await assert.rejects(x.map(String).compute(), /must give a number/);
  assert.deepEqual(await listOf(da.arange(3).map((value) => value > 0, { dtype: "bool" })), [false, true, true]);
});

test("mapOverlap equals the function on the whole padded array, for any boundary and chunks", async () => {
  const stencil = (block) => da.roll(block, 2, { axis: 0 }).sub(da.roll(block, -1, { axis: 1 }).mul(100));
  const modes = [
    ["reflect", { mode: "symmetric" }],
    ["nearest", { mode: "edge" }],
    ["periodic", { mode: "wrap" }],
    [7, { constantValues: 7 }],
  ];
  for (const chunks of [-1, [1, 4], [[2, 0, 4], 3]]) {
    for (const [boundary, options] of modes) {
      const expected = stencil(da.pad(grid(-1), 2, options)).get("2:-2", "2:-2");
      assert.deepEqual(
        await listOf(grid(chunks).mapOverlap(stencil, { depth: [2, 1], boundary })),
        await listOf(expected),
      );
    }
    const inner = grid(chunks).mapOverlap(stencil, { depth: { 0: 2, 1: 1 } });
    assert.deepEqual(await listOf(inner.get("2:", ":-1")), await listOf(stencil(grid(-1)).get("2:", ":-1")));
  }
});

test("a custom reduction applies its last function once", async () => {
  const sum = (block, options) => block.sum(options);
  const squares = (block, options) => block.mul(block).sum(options);
  const root = (block, options) => block.sum(options).pow(0.5);
  const x = da.full([100, 2], 3, { chunks: [2, 1] });
  assert.deepEqual(await listOf(da.reduction(x, squares, root, { axis: 0 })), [30, 30]);
  assert.deepEqual(await listOf(da.reduction(x, squares, root, { axis: 0, combine: sum, keepdims: true })), [[30, 30]]);
  assert.equal(await da.reduction(x, sum, sum).compute(), 600);
});

test("blocks become delayed values, and delayed values arrays", async () => {
  const blocks = da.arange(5, { chunks: 3 }).toDelayed();
  assert.deepEqual(
    (await compute(blocks)).map((block) => block.toList()),
    [
      [0, 1, 2],
      [3, 4],
    ],
  );
  const doubled = delayed((block) => block.mul(2))(blocks[0]);
  assert.deepEqual(await listOf(da.fromDelayed(doubled, { shape: [3], dtype: "int8" })), [0, 2, 4]);
  await assert.rejects(da.fromDelayed(doubled, { shape: [4] }).compute(), /shape \[3\], not \[4\]/);
});

test("a long integer from a function is never rounded to the default type", async () => {
  const long = da.fromArray([1, 2n ** 53n + 1n]);
  const makers = [
    (x, options) => x.map((value) => value, options),
    (x, options) => x.mapBlocks((block) => block, options),
    (x, options) => x.mapBlocks((block) => block.toList(), options),
  ];
  for (const make of makers) {
    await assert.rejects(make(long).compute(), /9007199254740993, which float64 would round/);
    assert.deepEqual((await make(long, { dtype: "int64" }).compute()).toList(), [1, 2n ** 53n + 1n]);
    assert.deepEqual((await make(long.sub(1)).compute()).toList(), [0, 2 ** 53]);
  }
});
