import assert from "node:assert/strict";
import { test } from "node:test";
import { compute, config, da, NDArray } from "dask-ts";
import fc from "fast-check";
import { anyChunks, anyShape, indexIn, positionOf, sizeOf, valuesOf } from "./arbitrary.ts";

/** An operand that broadcasts to the shape, and is either stored or generated. */
function anyOperand(shape) {
  return fc
    .tuple(fc.nat(shape.length), ...shape.map((length) => fc.constantFrom(length, length, 1)))
    .map(([dropped, ...lengths]) => lengths.slice(dropped % 2 === 0 ? 0 : dropped))
    .chain((size) =>
      fc.record({ size: fc.constant(size), chunks: anyChunks(size), seed: fc.nat(), isStored: fc.boolean() }),
    );
}

test("operands of any shapes and chunks broadcast, alone and under a reduction", async () => {
  using _ = config.set({ scheduler: "sync" });
  const anyOperands = anyShape.chain((shape) => fc.array(anyOperand(shape), { minLength: 3, maxLength: 3 }));
  const property = fc.asyncProperty(anyOperands, fc.nat(), async (operands, salt) => {
    const make = ({ size, seed }, chunks) => da.random.randint({ high: 100, size, seed, chunks, dtype: "int16" });
    const wholes = await compute(operands.map((operand) => make(operand, -1)));
    const [a, b, c] = operands.map((operand, at) =>
      operand.isStored
        ? da.fromArray(wholes[at], { chunks: operand.chunks, dtype: "int16" })
        : make(operand, operand.chunks),
    );
    const x = da.where(a.gt(b), a.mul(c), b.div(2));
    const expected = Array.from({ length: x.size }, (_, i) => i);
    const flat = wholes.map(valuesOf);
    for (const i of expected.keys()) {
      const [p, q, r] = operands.map(({ size }, at) => flat[at][indexIn(size, positionOf(i, x.shape))]);
      expected[i] = p > q ? p * r : q / 2;
    }
    assert.deepEqual(valuesOf(await x.compute()), expected);

    const axis = [...x.shape.keys()].filter((at) => (salt >> at) % 2 === 0);
    const kept = x.shape.map((length, at) => (axis.includes(at) ? 1 : length));
    const sums = new Array(sizeOf(kept)).fill(0);
    expected.forEach((value, i) => (sums[indexIn(kept, positionOf(i, x.shape))] += value));
    assert.deepEqual(valuesOf(await x.sum({ axis }).compute()), sums);
  });
  await fc.assert(property, { seed: 1, numRuns: 200, endOnFailure: true });
});

test("computed arrays, lists and scalars serve as operands", async () => {
  const x = da.fromArray([1, 2, 4]);
  const results = await compute([
    x.add(new NDArray(Int8Array.of(1, 1, 0))),
    x.mul([[1], [2]]),
    da.divide(1, x),
    x.lt(2),
  ]);
  assert.deepEqual(
    results.map((result) => result.toList()),
    [
      [2, 3, 4],
      [
        [1, 2, 4],
        [2, 4, 8],
      ],
      [1, 0.5, 0.25],
      [true, false, false],
    ],
  );
  assert.equal(await da.sqrt(4).compute(), 2);
});

test("wrong operands are refused where the expression is built", () => {
  assert.throws(() => da.ones(3).add(da.ones(4)), /\[3\] and \[4\] do not broadcast/);
  assert.throws(() => da.ones(3).add("1"), /needs a number/);
  assert.throws(() => da.ones(3).astype("float"), /not "float". Did you mean "float32"/);
  assert.throws(() => da.minimum(da.ones(3)), /needs its argument b/);
});

test("a chain, its source and its reduction are one pass, shared by reductions along the same axes", () => {
  const x = da.random.random({ size: [100, 4] });
  const plan = x
    .sub(x.mean({ axis: 0 }))
    .div(x.std({ axis: 0 }))
    .max()
    .explain();
  const passes = plan.split("\n").filter((line) => line.includes("along"));
  assert.deepEqual(
    passes.map((line) => line.trim()),
    ["random → sub → div → max along [0, 1]", "#1 random → sum, moments along [0]"],
  );
});

test("nodes that differ only in a constant or in chunks are kept apart", async () => {
  const x = da.ones(1);
  const results = await compute([
    x.div(0),
    x.div(-0),
    x.mul(NaN),
    x.mul(Infinity),
    da.arange(3, { chunks: 1 }),
    da.arange(3, { chunks: 2 }),
  ]);
  assert.deepEqual(results.map(valuesOf), [[Infinity], [-Infinity], [NaN], [Infinity], [0n, 1n, 2n], [0n, 1n, 2n]]);
});

test("very long chains, and chains that read each step twice, compute", async () => {
  let long = da.arange(4, { chunks: 2 });
  for (let i = 0; i < 20_000; i++) long = long.add(1);
  assert.equal(await long.max().compute(), 20_003);
  let root = da.ones(3);
  for (let i = 0; i < 300; i++) root = root.add(da.divide(9, root)).div(2);
  assert.deepEqual((await root.compute()).toList(), [3, 3, 3]);
  let centred = da.arange(3);
  for (let i = 0; i < 300; i++) centred = centred.sub(centred.min()).add(i);
  assert.deepEqual((await centred.compute()).toList(), [299, 300, 301]);
});
