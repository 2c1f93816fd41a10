import assert from "node:assert/strict";
import { test } from "node:test";
import { compute, da, NDArray } from "dask-ts";
import { isFloat, NUMERIC_TYPES } from "../../kernel/values/numeric-types.ts";
import { referenceFor } from "../algebra/reference.ts";
import { needsPython } from "../support/python.ts";
import { pack, samplesOf, toType } from "./reference.ts";

const words = (text) => text.split(/\s+/);
const UNARY = words(`negative absolute sign square floor ceil trunc isnan isinf isfinite signbit logicalNot`);
const BINARY = words(`floorDivide remainder fmin fmax logicalAnd logicalOr logicalXor`);
const OF_INTEGERS = words(`leftShift rightShift`);
const UNARY_FLOATING = words(`reciprocal rint cbrt exp exp2 expm1 log log2 log10 log1p sin cos tan arcsin arccos arctan
  sinh cosh tanh arcsinh arccosh arctanh degrees radians`);
const BINARY_FLOATING = words(`power hypot copysign arctan2 logaddexp`);

const MORE = [0.5, -0.5, 1.5, 3, -3, 0.3, 25, -35, 123456.789, -9e7, 2 ** 50, 1e-310, 1e308];

function columnsOf(dtype, arity) {
  const values = [...samplesOf(dtype), ...MORE.map((value) => toType(value, dtype))];
  const rows = arity === 1 ? values.map((value) => [value]) : values.flatMap((a) => values.map((b) => [a, b]));
  return rows[0].map(
    (_, at) =>
      new NDArray(
        pack(
          rows.map((row) => row[at]),
          dtype,
        ),
      ),
  );
}

test("ufuncs agree with NumPy on special values and at the edges of each type", needsPython, async () => {
  const cases = NUMERIC_TYPES.filter((dtype) => dtype !== "bool").flatMap((dtype) => {
    const [unary, binary] = isFloat(dtype) ? [UNARY_FLOATING, BINARY_FLOATING] : [[], OF_INTEGERS];
    const caseOf = (name, arity) => ({
      expression: `np.${name.replace(/[A-Z]/, (letter) => `_${letter.toLowerCase()}`)}(${["a", "b"].slice(0, arity)})`,
      arrays: columnsOf(dtype, arity),
      build: da[name],
    });
    return [
      ...[...UNARY, ...unary].map((name) => caseOf(name, 1)),
      ...[...BINARY, ...binary].map((name) => caseOf(name, 2)),
    ];
  });
  const results = await compute(
    cases.map(({ arrays, build }) => build(...arrays)),
    { scheduler: "sync" },
  );
  const wrong = referenceFor(cases).flatMap((expected, at) => {
    const { expression, arrays } = cases[at];
    assert.equal(results[at].dtype, expected.dtype, expression);
    const tolerance = { float32: 4e-7, float64: 7e-16 }[expected.dtype];
    // Which of two zeros is the lesser is left open.
    const isRight = (ours, theirs) =>
      Object.is(ours, theirs) ||
      (/fm(in|ax)/.test(expression) && ours === theirs) ||
      (tolerance && Math.abs(ours / theirs - 1) <= tolerance);
    const i = expected.data.findIndex((value, i) => !isRight(results[at].data[i], value));
    return i < 0
      ? []
      : `${expression} of ${arrays[0].dtype} ${arrays.map(({ data }) => data[i])}: ${results[at].data[i]}, not ${expected.data[i]}`;
  });
  assert.deepEqual(wrong, []);
});

test("powers and logarithms that are exact come out exact", async () => {
  const exponents = da.arange(23).astype("float64");
  const tens = Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));
  assert.deepEqual((await da.power(10, exponents).compute()).toList(), tens);
  assert.deepEqual(await da.log10(tens).compute(), await exponents.compute());
  assert.deepEqual(await da.log2(da.exp2(exponents)).compute(), await exponents.compute());
  const whole = da.arange(-3000, 3000);
  assert.equal(await whole.astype("float64").pow(3).eq(whole.pow(3)).all().compute(), true);
});

test("round takes halves to the even neighbour, at any place", async () => {
  const rounded = async (values, decimals) => (await da.round(values, { decimals }).compute()).toList();
  assert.deepEqual(await rounded([0.5, 1.5, -2.5, -0.2], 0), [0, 2, -2, -0]);
  assert.deepEqual(await rounded([0.125, 0.375, 1e308], 2), [0.12, 0.38, 1e308]);
  assert.deepEqual(await rounded([15, 25, -15, 26, 2n ** 60n], -1), [20, 20, -20, 30, 2n ** 60n + 4n]);
});
