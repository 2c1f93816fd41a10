import assert from "node:assert/strict";
import { test } from "node:test";
import { compute, config, da } from "dask-ts";
import { NUMERIC_TYPES } from "../../kernel/values/numeric-types.ts";
import { needsPython } from "../support/python.ts";
import { assertAgree, assertClose, drawn, inAnyChunks } from "./reference.ts";

const { cholesky, inv, lstsq, norm, qr, solve, svd } = da.linalg;
const SYNC = { scheduler: "sync" };

/** Shapes are written as in "3x4 4x5". */
const shapesIn = (text) => text.split(" ").map((shape) => shape.split("x").map(Number));
const gram = (a) => da.matmul(a.T, a).add(da.eye(a.shape[1]));
const GRAM = "a.T @ a + np.eye(a.shape[1])";

// prettier-ignore
const CASES = [
  ["a @ b", da.matmul, "5x7 7x3, 1x1 1x1, 67x300 300x41, 9 9, 9 9x4, 4x9 9, 3x0 0x2, 0x3 3x2, 2x1x3x4 5x4x2, 3x4 2x4x6, 4 2x4x3, 2x3x4 4, 3x9000 9000x5, 1100x3 3x1030, 600x70 70x520, 4x1 1x4"],
  ["a.T @ b", (a, b) => da.matmul(a.T, b), "7x5 7x3, 300x300 300x9, 6x1 6x2"],
  ["a @ b.T", (a, b) => da.dot(a, b.T), "5x7 3x7, 9x9 9x9"],
  ["a.transpose(0, 2, 1) @ a", (a) => da.matmul(a.transpose([0, 2, 1]), a), "3x5x4, 3x3x3"],
  ["np.dot(a, b)", da.dot, "2x3x4 5x4x2, 4 3x4x2, 2x3x4 4x5"],
  ["np.outer(a, b)", da.outer, "5 3, 2x3 4"],
  ["np.tensordot(a, b)", da.tensordot, "3x4x5 4x5x2, 4x5 4x5"],
  ["np.tensordot(a, b, 0)", (a, b) => da.tensordot(a, b, { axes: 0 }), "3x2 4"],
  ["np.tensordot(a, b, ([2, 0], [0, -1]))", (a, b) => da.tensordot(a, b, { axes: [[2, 0], [0, -1]] }), "3x4x5 5x2x3"],
  ["np.cov(a)", da.cov, "4x50, 30"],
  ["np.cov(a, b, rowvar=False, ddof=0)", (a, b) => da.cov(a, b, { rowvar: false, bias: true }), "3000x4 3000x2, 20 20"],
  ["np.corrcoef(a, b)", da.corrcoef, "30 30, 3x40 40"],
  ["np.linalg.qr(a)", qr, "7x4, 4x7, 1x1, 60x40, 5x0"],
  ["np.linalg.svd(a)[1]", (a) => svd(a)[1], "7x4, 4x7, 1x5, 50x50"],
  ["np.linalg.solve(a, b)", solve, "1x1 1, 7x7 7, 30x30 30x4, 530x530 530x3"],
  ["np.linalg.inv(a)", inv, "5x5, 270x270, 0x0"],
  [`linalg.cholesky(${GRAM})`, (a) => cholesky(gram(a)), "9x6, 20x530"],
  [`np.linalg.cholesky(${GRAM})`, (a) => cholesky(gram(a), { lower: true }), "40x33"],
  ["np.linalg.lstsq(a, b)", lstsq, "30x4 30, 20000x12 20000x2"],
  ["np.linalg.lstsq(a, b)[::2]", (a, b) => lstsq(a, b).filter((_, at) => at % 2 === 0), "3x8 3"],
  ["np.linalg.lstsq(np.hstack([a, a]), b)[::2]", (a, b) => lstsq(da.concatenate([a, a], { axis: 1 }), b).filter((_, at) => at % 2 === 0), "40x3 40"],
  ["np.linalg.lstsq(a[b > 0], b[b > 0])", (a, b) => lstsq(a.get(b.gt(0)), b.get(b.gt(0))), "60x3 60"],
  ["a[b > 0].T @ a[b > 0]", (a, b) => da.matmul(a.get(b.gt(0)).T, a.get(b.gt(0))), "60x3 60"],
  ["np.linalg.norm(a)", norm, "9, 3x4x5"],
  ...[0, 1, 2, 3.5, -1, Infinity, -Infinity].map((ord) => [`np.linalg.norm(a, float("${ord}"), 1, True)`, (a) => norm(a, { ord, axis: 1, keepdims: true }), "4x6x2"]),
  ...[1, -1, 2, -2, Infinity, -Infinity].map((ord) => [`np.linalg.norm(a, float("${ord}"))`, (a) => norm(a, { ord }), "4x6"]),
  ...["fro", "nuc"].map((ord) => [`np.linalg.norm(a, "${ord}")`, (a) => norm(a, { ord }), "6x4"]),
];

test("products, decompositions and norms agree with NumPy", needsPython, async () => {
  const cases = [];
  const add = async (expression, build, shapes, dtype = "float64") =>
    cases.push({ expression, build, arrays: await Promise.all(shapesIn(shapes).map((shape) => drawn(shape, dtype))) });
  for (const [expression, build, list] of CASES)
    for (const shapes of list.split(", ")) await add(expression, build, shapes);
  for (const dtype of NUMERIC_TYPES) {
    for (const shapes of ["13x270 270x19", "2x5000 5000x2", "6x9 9"]) await add("a @ b", da.matmul, shapes, dtype);
  }
  await add("np.linalg.solve(a, b)", solve, "6x6 6", "float32");
  await assertAgree(cases, 1e-9);
});

test("the factors of a tall, wide or deficient matrix are orthonormal and give it back", async () => {
  const repeated = await da.outer(da.arange(9), da.arange(5)).astype("float64").compute();
  const zeros = await da.zeros([6, 3]).compute();
  for (const matrix of [await drawn([26_217, 10]), await drawn([7, 40_000]), repeated, zeros]) {
    const a = inAnyChunks(matrix);
    const [[q, r], [u, s, vt]] = [qr(a), svd(a)];
    const identity = await da.eye(Math.min(...matrix.shape)).compute();
    for (const product of await compute([da.matmul(q, r), da.matmul(u.mul(s), vt)]))
      assertClose(product, matrix, "product");
    for (const product of await compute([da.matmul(q.T, q), da.matmul(u.T, u), da.matmul(vt, vt.T)]))
      assertClose(product, identity, "gram");
  }
});

test("singular values survive extreme scales", async () => {
  const a = da.fromArray(await drawn([12, 4]));
  const expected = await svd(a)[1].compute(SYNC);
  for (const scale of [1e-200, 1e200])
    assertClose(await svd(a.mul(scale))[1].div(scale).compute(SYNC), expected, `${scale}`);
});

test("a singular matrix is an error, and a badly scaled one is not", async () => {
  const low = da.matmul(await drawn([300, 280]), await drawn([280, 300]));
  for (const matrix of [da.arange(1, 10).reshape([3, 3]), da.zeros([2, 2]), da.ones([4, 4], { chunks: 1 }), low]) {
    await assert.rejects(inv(matrix).compute(SYNC), { name: "DaskError", message: /singular/ });
  }
  // prettier-ignore
  for (const [a, b, x] of [
    [[[0, 1], [1, 0]], [2, 3], [3, 2]],
    [[[1, 1], [1e-30, 2e-30]], [3, 5e-30], [1, 2]],
    [[[1, 1e-30], [1, 2e-30]], [3, 5], [1, 2e30]],
  ]) {
    assertClose(await solve(da.fromArray(a, { chunks: 1 }), b).compute(SYNC), await da.fromArray(x, { dtype: "float64" }).compute(), `${a}`, 1e-14, true);
  }
  await assert.rejects(cholesky(da.ones([3, 3])).compute(SYNC), /not positive definite/);
  await assert.rejects(svd(da.full([3, 2], NaN))[1].compute(SYNC), /NaN or infinite/);
});

test("a large product of single blocks has many tasks", () => {
  const a = da.ones([3000, 3000], { chunks: -1 });
  assert.deepEqual(da.matmul(a, a).numblocks, [4, 4]);
});

test("wrong shapes and options are refused where they are written", () => {
  const a = da.ones([3, 4]);
  assert.throws(() => da.matmul(a, a), /axis 1 of \[3, 4\] and axis 0 of \[3, 4\]/);
  assert.throws(() => da.matmul(a, 2), /no scalars/);
  assert.throws(() => da.tensordot(a, a, { axes: 3 }), /3 axes/);
  assert.throws(() => inv(a), /square matrix/);
  assert.throws(() => solve(da.eye(3), [1, 2]), /3 rows/);
  assert.throws(() => qr(da.ones([1e5, 1e4])), /too wide/);
  {
    using _ = config.set({ "memory-limit": "256MiB" });
    assert.throws(() => da.linalg.svd(da.ones([2000, 2000])), /too wide.*raise the limit/);
  }
  assert.throws(() => norm(a, { ord: 3 }), /no matrix norm/);
  assert.throws(() => da.cov(a, { rowVar: false }), /rowvar/);
});

test("a NaN or an infinity in one column leaves the others' results alone", async () => {
  const spoiled = (rows) =>
    da.fromArray(
      Array.from({ length: rows }, (_, row) => [
        row === rows - 2 ? NaN : row,
        2 * row + 1,
        row === 1 ? Infinity : 0,
        3,
      ]),
      { chunks: 999 },
    );
  const rounded = async (array) => (await array.round({ decimals: 6 }).add(0).compute(SYNC)).toList();
  for (const rows of [3, 70_000]) {
    const [x, residuals] = lstsq(da.stack([da.arange(rows), da.ones(rows)], { axis: 1 }), spoiled(rows));
    assert.deepEqual(await rounded(x), [
      [NaN, 2, NaN, 0],
      [NaN, 1, NaN, 3],
    ]);
    assert.deepEqual(await rounded(residuals), [NaN, 0, NaN, 0]);
  }
  const sides = spoiled(30);
  const square = da.random.normal({ size: [30, 30], seed: 1 });
  for (const of of [
    (b) => solve(square, b),
    (b) => da.matmul(square, b),
    (b) => da.cov(b.T).get(b === sides ? "1::2" : ":"),
  ])
    assert.deepEqual(await rounded(of(sides).get(":", "1::2")), await rounded(of(sides.get(":", "1::2"))));
});
