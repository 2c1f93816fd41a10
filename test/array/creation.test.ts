import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import { config, da, NDArray } from "dask-ts";

const listOf = async (array) => (await array.compute()).toList();

test("arange", async () => {
  assert.deepEqual(await listOf(da.arange(4, { chunks: 3 })), [0, 1, 2, 3]);
  assert.deepEqual(await listOf(da.arange(10, 0, { step: -3, chunks: 3 })), [10, 7, 4, 1]);
  assert.deepEqual(await listOf(da.arange(5, 0)), []);
  assert.deepEqual(await listOf(da.arange(1, 1.3, { step: 0.1 })), [1, 1.1, 1.2000000000000002, 1.3000000000000003]);
  assert.deepEqual(await listOf(da.arange(2n ** 62n, 2n ** 62n + 2n)), [2n ** 62n, 2n ** 62n + 1n]);
  assert.throws(() => da.arange(0, 1, { step: 0 }), /step/);
  assert.throws(() => da.arange(300, { dtype: "int8" }), /299 does not fit in int8/);
  assert.throws(() => da.arange(0, Infinity), /finite/);
});

test("linspace ends exactly at its stop", async () => {
  assert.deepEqual(await listOf(da.linspace(0, 1, { num: 4, endpoint: false, chunks: 3 })), [0, 0.25, 0.5, 0.75]);
  assert.equal((await listOf(da.linspace(0, 1, { chunks: 7 }))).at(-1), 1);
  assert.deepEqual(await listOf(da.linspace(2, 3, { num: 1 })), [2]);
  assert.deepEqual(await listOf(da.linspace(-1, 1, { num: 4, dtype: "int8" })), [-1, -1, 0, 1]);
});

test("constant arrays", async () => {
  assert.deepEqual(await listOf(da.zeros([2, 1])), [[0], [0]]);
  assert.deepEqual(await listOf(da.ones(2, { dtype: "bool" })), [true, true]);
  assert.deepEqual([da.ones(1).dtype, da.full(1, 7).dtype, da.full(1, 0.5).dtype], ["float64", "int64", "float64"]);
  assert.throws(() => da.ones([2, -1]), /whole number/);
  assert.throws(() => da.ones([1e9, 1e9]), /too large/);
});

test("fromArray infers a type, and copies", async () => {
  const inputs = [
    [1, 2],
    [1, 2.5],
    [true],
    [true, 2],
    [],
    [1n, 2n ** 63n],
    [-1n, 2n ** 63n],
    Uint8Array.of(1),
    [Float32Array.of(1)],
  ];
  const types = inputs.map((values) => da.fromArray(values).dtype);
  assert.equal(types.join(" "), "int64 float64 bool int64 float64 uint64 float64 uint8 float32");
  const data = Float64Array.of(1, 2, 3, 4);
  const x = da.fromArray(data, { shape: [2, 2], chunks: 1 });
  data.fill(0);
  assert.deepEqual(await listOf(x), [
    [1, 2],
    [3, 4],
  ]);
});

test("fromArray names what is wrong and where", () => {
  assert.throws(() => da.fromArray([[1, 2], [3]]), /a list of 2 at \[1\], not a list of 1/);
  assert.throws(() => da.fromArray([1, null]), /at \[1\], not null. For a missing value, use NaN/);
  assert.throws(() => da.fromArray([1, 2, 3], { shape: [2, 2] }), /needs 4 values, but there are 3/);
  assert.throws(() => da.fromArray([300], { dtype: "uint8" }), /does not fit/);
  assert.throws(() => da.fromArray(new Array(1e6).fill(new Array(1e6).fill(0))), /one typed array holds/);
  const loop = [];
  loop.push(loop);
  assert.throws(() => da.fromArray(loop), /nested/);
});

test("every spelling of chunks", () => {
  const chunksOf = (chunks) => da.ones([10, 6], { chunks }).chunks;
  assert.deepEqual(chunksOf(4), [
    [4, 4, 2],
    [4, 2],
  ]);
  assert.deepEqual(chunksOf([-1, null]), [[10], [6]]);
  assert.deepEqual(chunksOf([[3, 0, 7], 5]), [
    [3, 0, 7],
    [5, 1],
  ]);
  assert.deepEqual(chunksOf(["240B", -1]), [[5, 5], [6]]);
  assert.deepEqual(da.ones(5, { chunks: [2, 3] }).chunks, [[2, 3]]);
  assert.deepEqual(da.ones([3e6, 100]).chunksize, [167_772, 100]);
  assert.deepEqual(da.ones([1e5, 1e5]).chunksize, [4096, 4096]);
  assert.throws(() => chunksOf([[3, 3], 2]), /add up to 6, but its length is 10/);
  assert.throws(() => chunksOf([1, 2, 3]), /3 entries/);
  assert.throws(() => chunksOf(0), /at least 1/);
  assert.throws(() => chunksOf("big"), /"big"/);
  using _ = config.set({ "array.chunk-size": 200 });
  assert.deepEqual(chunksOf("auto"), [
    [5, 5],
    [5, 1],
  ]);
});

test("a huge array is described without work, and refused as a result", async () => {
  const x = da.ones(1e13, { chunks: 1000 }).add(da.arange(1e13, { chunks: 500 }));
  const { shape, ndim, size, nbytes, chunksize, numblocks, npartitions } = x;
  assert.deepEqual(
    [shape, ndim, size, nbytes, chunksize, numblocks, npartitions],
    [[1e13], 1, 1e13, 8e13, [500], [2e10], 2e10],
  );
  assert.match(inspect(x), /Bytes +72.76 TiB\n +Chunks +20,000,000,000 of \[500\]/);
  assert.throws(() => x.chunks, /too many to list/);
  await assert.rejects(x.compute(), /72.76 TiB, and one typed array holds/);
});

test("persist keeps chunks and values, and results own their memory", async () => {
  const x = await da.arange(3000, { chunks: 1100 }).mul(2).persist();
  assert.deepEqual(x.chunks, [[1100, 1100, 800]]);
  (await x.compute()).data.fill(0n);
  assert.equal(await x.sum().compute({ scheduler: "sync" }), 8_997_000);
});

test("NDArray checks its arguments and prints its ends", () => {
  assert.throws(() => new NDArray([1], [1]), /typed array/);
  assert.throws(() => new NDArray(Int8Array.of(1), [1], "bool"), /holds int8/);
  assert.equal(
    inspect(new NDArray(Float32Array.of(0.1, 2, 3, -4), [2, 2])),
    "NDArray [2, 2] float32\n[[0.1,   2],\n [  3,  -4]]",
  );
  assert.match(inspect(new NDArray(Int16Array.from({ length: 2000 }, (_, i) => i))), /2, …, 1997, 1998, 1999\]$/);
});

test("a flag that is not a boolean is refused", () => {
  assert.throws(() => da.linspace(0, 1, { endpoint: "false" }), /endpoint must be true or false, not "false"/);
  assert.throws(() => da.histogram([1, 2], { density: "no" }), /density must be true or false/);
});
