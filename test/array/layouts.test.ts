// Blocks that are large enough for strips, for several tiles a row, and for a pass to cut its own tasks.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compute, da, NDArray } from "dask-ts";
import { positionOf, sizeOf } from "./arbitrary.ts";

const counting = (shape, dtype) => da.arange(sizeOf(shape), { dtype }).reshape(shape).rechunk(-1).persist();

test("a stored block is transposed whatever its sides and type", async () => {
  const cases = [
    [
      [2053, 131],
      [1, 0],
    ],
    [
      [67, 2051],
      [1, 0],
    ],
    [
      [5, 3000],
      [1, 0],
    ],
    [
      [3000, 5],
      [1, 0],
    ],
    [
      [9, 70, 150],
      [2, 0, 1],
    ],
    [
      [130, 3, 300],
      [2, 1, 0],
    ],
    [
      [40, 90, 20],
      [1, 0, 2],
    ],
  ];
  for (const [shape, order] of cases) {
    const turned = order.map((axis) => shape[axis]);
    const strides = order.map((axis) => sizeOf(shape.slice(axis + 1)));
    const expected = Float64Array.from({ length: sizeOf(shape) }, (_, index) =>
      positionOf(index, turned).reduce((sum, at, axis) => sum + at * strides[axis], 0),
    );
    for (const dtype of ["float64", "int32", "int64"]) {
      const x = (await counting(shape, dtype)).transpose(order).astype("float64");
      const [whole, flipped, sums] = await compute([x, da.flip(x), x.sum({ axis: -1 })]);
      assert.deepEqual(whole.data, expected, `${shape} ${dtype}`);
      assert.deepEqual(flipped.data, expected.toReversed());
      assert.deepEqual(sums.data, new NDArray(expected, turned).sum({ axis: -1 }).data);
    }
  }
});

test("a pass that cuts a large block gives its result in the promised chunks", async () => {
  const side = 2100;
  const s = await counting([side, side], "float64");
  const half = (side * (side - 1)) / 2;
  const line = (of) => Float64Array.from({ length: side }, (_, at) => of(at));
  const rows = await s.sum({ axis: 1, keepdims: true }).persist();
  assert.deepEqual(rows.chunks, [[side], [1]]);
  assert.deepEqual(
    (await rows.compute()).data,
    line((row) => row * side * side + half),
  );
  for (const axis of [0, 1]) {
    assert.deepEqual(
      (await s.add(s.T).sum({ axis }).compute()).data,
      line((at) => (side + 1) * (at * side + half)),
    );
  }
});

test("scans run down rows that are wider than a tile, and along many short lanes", async () => {
  for (const shape of [
    [3, 5000],
    [5000, 3],
    [700, 2, 5],
    [2, 900, 7],
  ]) {
    const ones = da.ones(shape, { dtype: "int32", chunks: shape.map((length) => Math.ceil(length * 0.6)) });
    for (const axis of shape.keys()) {
      const expected = BigInt64Array.from({ length: sizeOf(shape) }, (_, at) =>
        BigInt(positionOf(at, shape)[axis] + 1),
      );
      assert.deepEqual((await ones.cumsum({ axis }).compute()).data, expected);
    }
  }
});

test("the result of a computed array's method shares no memory with it", () => {
  const x = new NDArray(
    Float64Array.from({ length: 2000 }, (_, at) => at),
    [40, 50],
  );
  for (const result of [x.astype("float64"), x.reshape([50, 40]), x.get("..."), x.add(0), x.T.T, x.clip()]) {
    assert.deepEqual(result.data, x.data);
    assert.notEqual(result.data.buffer, x.data.buffer);
  }
});
