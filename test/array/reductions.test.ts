import assert from "node:assert/strict";
import { test } from "node:test";
import { compute, config, da, NDArray } from "dask-ts";
import fc from "fast-check";
import { anyType, ARITHMETIC, pack, toType } from "../simd/reference.ts";
import { anyChunks, anyShape, indexIn, positionOf, sizeOf, valuesOf } from "./arbitrary.ts";

const mean = (values) => values.reduce((total, value) => total + Number(value), 0) / values.length;

function variance(values) {
  const centre = mean(values);
  return mean(values.map((value) => (Number(value) - centre) ** 2));
}

const REFERENCE = {
  sum: (values, type) => values.reduce(ARITHMETIC.add, toType(0, type)),
  prod: (values, type) => values.reduce((a, b) => toType(a * b, type), toType(1, type)),
  min: (values) => values.reduce(ARITHMETIC.minimum),
  max: (values) => values.reduce(ARITHMETIC.maximum),
  any: (values) => values.some((value) => Number(value) !== 0),
  all: (values) => values.every((value) => Number(value) !== 0),
  mean,
  var: variance,
  std: (values) => Math.sqrt(variance(values)),
};

test("every reduction agrees with a loop, for any type, axes and chunks", async () => {
  using _ = config.set({ scheduler: "sync" });
  const anyCase = anyShape.chain((shape) =>
    fc.record({
      shape: fc.constant(shape),
      chunks: anyChunks(shape),
      axis: fc.shuffledSubarray([...shape.keys()]),
      keepdims: fc.boolean(),
      type: anyType,
      hasNan: fc.boolean(),
    }),
  );
  const property = fc.asyncProperty(anyCase, async ({ shape, chunks, axis, keepdims, type, hasNan }) => {
    const valueAt = (i) =>
      !type.startsWith("float") ? (i * 7919) % 1009 : hasNan && i === 5 ? NaN : 1 + Math.sin(i) / 64;
    const values = Array.from({ length: sizeOf(shape) }, (_, i) => toType(valueAt(i), type));
    const x = da.fromArray(new NDArray(pack(values, type), shape, type), { chunks });
    const kept = shape.map((length, at) => (axis.includes(at) ? 1 : length));
    const groups = Array.from({ length: sizeOf(kept) }, () => []);
    values.forEach((value, i) => groups[indexIn(kept, positionOf(i, shape))].push(value));

    const isOfNothing = axis.some((at) => shape[at] === 0);
    if (isOfNothing) assert.throws(() => x.max({ axis }), /no max of no values/);
    const names = Object.keys(REFERENCE).filter((name) => !isOfNothing || !["min", "max"].includes(name));
    const lazy = names.map((name) => x[name]({ axis, keepdims }));
    for (const [at, result] of (await compute(lazy)).entries()) {
      const { dtype } = lazy[at];
      assert.deepEqual(result.shape ?? [], keepdims ? kept : shape.filter((_, each) => !axis.includes(each)));
      const tolerance = { float32: 1e-3, float64: 1e-10 }[dtype] ?? -1;
      valuesOf(result).forEach((value, i) => {
        const [actual, expected] = [toType(value, dtype), toType(REFERENCE[names[at]](groups[i], dtype), dtype)];
        const isClose = Math.abs(Number(actual - expected)) <= tolerance * (Math.abs(Number(expected)) + 1e-9);
        if (!isClose) assert.equal(actual, expected, `${names[at]} gave ${actual}, not ${expected}`);
      });
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 200, endOnFailure: true });
});

test("results have NumPy's types", () => {
  const typesOf = (dtype) =>
    ["sum", "prod", "max", "mean", "std", "any"].map((name) => da.ones(3, { dtype })[name]().dtype).join(" ");
  assert.equal(typesOf("bool"), "int64 int64 bool float64 float64 bool");
  assert.equal(typesOf("uint8"), "uint64 uint64 uint8 float64 float64 bool");
  assert.equal(typesOf("float32"), "float32 float32 float32 float32 float32 bool");
});

test("sums are pairwise, and integers exact", async () => {
  assert.equal(
    await da
      .ones(2 ** 25, { dtype: "float32" })
      .sum()
      .compute(),
    2 ** 25,
  );
  const [tenths] = (await da.full([3e6, 2], 0.1).sum({ axis: 0 }).compute()).toList();
  assert.ok(Math.abs(tenths - 3e5) < 1e-8);
  assert.equal(
    await da
      .fromArray([2n ** 62n, 1n, 2n], { chunks: 1 })
      .sum()
      .compute(),
    2n ** 62n + 3n,
  );
});

test("variance keeps its digits far from zero, and takes ddof", async () => {
  const x = da.arange(0, 10_000, { chunks: 333, dtype: "float64" }).mod(4).add(1e15);
  assert.ok(Math.abs((await x.var().compute()) - 1.25) < 1e-13);
  const pair = da.fromArray([1, 3]);
  assert.deepEqual(await compute([pair.var({ ddof: 1 }), pair.var({ ddof: 2 }), da.full(9, 0.1).std()]), [
    2,
    Infinity,
    0,
  ]);
});

test("large passes, which choose their own tasks, give the same sums", async () => {
  const x = da.random.randint({ high: 1000, size: [3000, 1500], chunks: [[2999, 1], -1], seed: 1 });
  const { data } = await x.compute();
  const [rows, columns] = [new BigInt64Array(3000), new BigInt64Array(1500)];
  data.forEach((value, i) => {
    rows[Math.floor(i / 1500)] += value;
    columns[i % 1500] += value;
  });
  for (const source of [x, await x.persist()]) {
    const [byRow, byColumn, total] = await compute([source.sum({ axis: -1 }), source.sum({ axis: 0 }), source.sum()]);
    assert.deepEqual([byRow.data, byColumn.data, BigInt(total)], [rows, columns, rows.reduce((a, b) => a + b)]);
  }
});

test("a tree of several levels merges the right blocks", async () => {
  const x = da.fromArray(
    Int32Array.from({ length: 600 }, (_, i) => i),
    { shape: [300, 2], chunks: 1 },
  );
  assert.deepEqual((await x.sum({ axis: 0 }).compute()).toList(), [89_700, 90_000]);
});

test("wrong options are refused where the reduction is built", () => {
  const x = da.ones([2, 3]);
  assert.throws(() => x.sum({ axis: 2 }), /no axis 2 in an array of shape \[2, 3\]/);
  assert.throws(() => x.sum({ axis: [1, -1] }), /twice/);
  assert.throws(() => x.sum({ axes: 0 }), /Did you mean "axis"/);
  assert.throws(() => x.sum(0), /options in an object/);
  assert.throws(() => x.mean({ ddof: 1 }), /ddof/);
});
