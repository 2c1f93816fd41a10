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

test("a transposed block is read across several windows, in values of every width", async () => {
  const [rows, columns] = [1101, 4603];
  const numbers = da
    .arange(rows * columns)
    .mod(251)
    .reshape([rows, columns])
    .rechunk(-1);
  const expected = new Uint8Array(rows * columns).map((_, at) => ((at % rows) * columns + Math.floor(at / rows)) % 251);
  for (const dtype of ["uint8", "int16", "float32", "float64"]) {
    const turned = (await numbers.astype(dtype).persist()).T;
    assert.ok(Buffer.from((await turned.astype("uint8").compute()).data).equals(expected), dtype);
  }
});

test("blocks of a square matrix have equal sides, so that its transpose adds no cuts", () => {
  const s = da.ones([6000, 6000], { chunks: "1342177B" });
  assert.deepEqual(s.add(s.T).chunks, s.chunks);
});

test("the first extreme is found across tiles and tasks, along every axis", async () => {
  const shape = [3, 900, 5];
  for (const dtype of ["int8", "uint16", "int64", "float32", "float64"]) {
    const hasNaN = dtype.startsWith("float");
    const values = Float64Array.from({ length: sizeOf(shape) }, (_, at) =>
      hasNaN && at % 1999 === 1500 ? NaN : Math.floor(Math.abs(Math.sin(at * at)) ** 40 * 100 + (at % 7)),
    );
    const x = da.fromArray(values, { shape, dtype, chunks: [2, 700, 5] });
    for (const axis of [0, 1, 2, null]) {
      const lanes = new NDArray(values, shape).swapaxes(axis ?? 2, 2);
      const inOrder = axis === 0 ? lanes.swapaxes(0, 1) : lanes;
      const lists = inOrder.reshape([-1, axis === null ? values.length : shape[axis]]).toList();
      for (const name of ["argmin", "argmax", "nanargmin", "nanargmax"]) {
        const first = (lane) => {
          const rivals = name.startsWith("nan") ? lane.filter((value) => !Number.isNaN(value)) : lane;
          const extreme = Math[name.slice(-3)](...rivals);
          return lane.findIndex((value) => Object.is(value, extreme));
        };
        const found = await da[name](x, { axis }).ravel().compute();
        assert.deepEqual(found.toList(), lists.map(first), `${name} ${dtype} ${axis}`);
      }
    }
  }
});

test("short and long rows are taken from blocks that have the whole axis, and from those that do not", async () => {
  const picks = [29, 0, 7, 7, -1, 12, 3, 18, 21];
  for (const width of [1, 3, 70]) {
    const shape = [301, 30, width];
    const expected = Array.from({ length: 301 * picks.length * width }, (_, index) => {
      const [slab, row, column] = positionOf(index, [301, picks.length, width]);
      return ((slab * 30 + ((picks[row] + 30) % 30)) * width + column) % 127;
    });
    for (const dtype of ["int8", "float64"]) {
      const x = (await counting(shape, "int32")).mod(127).astype(dtype);
      for (const rows of [30, 11]) {
        const { data } = await x.rechunk([200, rows, -1]).get(":", picks).compute();
        assert.deepEqual([...data], expected, `${width} ${dtype} ${rows}`);
      }
    }
  }
});

test("isin finds many candidates, either zero, and never NaN", async () => {
  const multiples = da.arange(0, 300_000, { step: 3 });
  assert.equal(await da.arange(-5, 300_005, { chunks: 100_000 }).isin(multiples).sum().compute(), 100_000);
  const x = new NDArray(Float64Array.of(NaN, 0, -0, 1, Infinity));
  assert.deepEqual(x.isin([NaN, -0, Infinity]).toList(), [false, true, true, false, true]);
  assert.deepEqual(x.isin([]).toList(), [false, false, false, false, false]);
});

test("a product of a few long rows and columns is that of a fused sum", async () => {
  for (const dtype of ["float64", "float32", "int32", "int64"]) {
    const [a, b] = await Promise.all(
      [3, 6].map(async (rows) => (await counting([rows, 1003], dtype)).mod(17).persist()),
    );
    const [product, sums] = await compute([a.matmul(b.T), a.get(":", null).mul(b).sum({ axis: -1 })]);
    assert.deepEqual(product.toList(), sums.toList(), dtype);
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
  assert.notEqual(x.get("1:").data.buffer, x.data.buffer);
  for (const result of [x.astype("float64"), x.reshape([50, 40]), x.get("..."), x.add(0), x.T.T, x.clip()]) {
    assert.deepEqual(result.data, x.data);
    assert.notEqual(result.data.buffer, x.data.buffer);
  }
});

test("a middle axis is reduced in slabs of any width", async () => {
  for (const shape of [
    [700, 9, 7],
    [3, 1500, 33],
    [2, 5, 4100],
    [40, 3000, 2],
  ]) {
    const [slabs, depth, width] = shape;
    const valueAt = (slab, row, column) => (((slab * depth + row) * width + column) * 37) % 101;
    const lanes = Array.from({ length: slabs * width }, (_, at) =>
      Array.from({ length: depth }, (_, row) => valueAt(Math.floor(at / width), row, at % width)),
    );
    const total = (lane) => lane.reduce((a, b) => a + b);
    for (const dtype of ["int16", "float32", "float64"]) {
      const x = await (await counting(shape, "int32")).mul(37).mod(101).astype(dtype).persist();
      const along = { axis: 1 };
      const [sums, firsts, variances] = await compute([x.sum(along), x.argmax(along), x.var(along)]);
      assert.deepEqual(sums.toList().flat(), lanes.map(total), `${shape} ${dtype}`);
      const first = (lane) => lane.indexOf(Math.max(...lane));
      assert.deepEqual(firsts.toList().flat(), lanes.map(first));
      lanes.forEach((lane, at) => {
        const expected = total(lane.map((value) => value ** 2)) / depth - (total(lane) / depth) ** 2;
        assert.ok(Math.abs(variances.data[at] - expected) < 1e-3);
      });
    }
  }
});

test("long blocks are split into narrow ones a band at a time", async () => {
  const x = await (await counting([400_001, 7], "float64")).rechunk([330_000, -1]).persist();
  for (const width of [1, 3]) {
    const { data } = await x.rechunk([250_000, width]).compute();
    assert.ok(data.length === x.size && data.every((value, at) => value === at));
  }
});
