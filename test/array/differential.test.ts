import assert from "node:assert/strict";
import { test } from "node:test";
import { config, da, DaskArray, NDArray } from "dask-ts";
import fc from "fast-check";
import { askPython, needsPython } from "../support/python.ts";
import { anyChunks, anyShape, sizeOf, valuesOf } from "./arbitrary.ts";
import { chooser, EXACT_STEPS, lastStep } from "./steps.ts";

const TYPES = ["bool", "int8", "int32", "int64", "uint16", "float32", "float64", "float64"];
const LARGEST = 30_000;

const anySource = anyShape.chain((shape) =>
  fc.record({
    shape: fc.constant(shape),
    chunks: anyChunks(shape),
    dtype: fc.constantFrom(...TYPES),
    numbers: fc.array(fc.noBias(fc.nat(2 ** 30)), { minLength: 101, maxLength: 101 }),
  }),
);

function valuesFor(dtype, size, pick) {
  const hasNaN = dtype.startsWith("float") && pick.below(3) === 0;
  const low = dtype.startsWith("uint") ? 0 : -4;
  return pick.list(size, (_, at) => (hasNaN && at % 7 === 3 ? NaN : low + ((pick.below(97) + (at % 89)) % 9)));
}

/** The steps are chosen one by one, for the shape and type that the last one gave on the whole array. */
async function caseOf({ shape, chunks, dtype, numbers }) {
  const pick = chooser(numbers);
  const values = valuesFor(dtype, sizeOf(shape), pick);
  let lazy = da.fromArray(values, { shape, chunks, dtype });
  let whole = await wholeOf(lazy);
  const steps = [];
  for (let left = pick.between(1, 4); left >= 0 && whole.size <= LARGEST && whole.ndim < 6; left--) {
    const step = left > 0 ? pick.among(EXACT_STEPS)(whole, pick) : pick.below(2) && lastStep(whole, pick);
    if (!step) continue;
    steps.push(step[0]);
    try {
      lazy = step[1](lazy);
      whole = await wholeOf(step[1](whole.ndim > 0 ? whole : da.fromArray(whole)));
    } catch (cause) {
      throw new Error(JSON.stringify({ shape, chunks, dtype, steps }), { cause });
    }
  }
  return { question: { shape, dtype, steps, values: values.map(String) }, chunks, lazy, whole };
}

async function wholeOf(result) {
  if (result instanceof NDArray) return result;
  const lazy = result instanceof DaskArray ? result : da.fromArray(result);
  const computed = await lazy.compute({ scheduler: "sync" });
  if (computed instanceof NDArray) return computed;
  const { data } = await da.fromArray([computed], { dtype: lazy.dtype }).compute({ scheduler: "sync" });
  return new NDArray(data, [], lazy.dtype);
}

function assertAgrees(actual, expected, tolerance, context) {
  assert.deepEqual(actual.shape ?? [], expected.shape, context);
  valuesOf(actual).forEach((value, at) => {
    const [found, wanted] = [Number(value), Number(expected.values[at])];
    if (Object.is(found, wanted) || Math.abs(found - wanted) <= tolerance * (1 + Math.abs(wanted))) return;
    assert.fail(`${context}: value ${at} is ${found}, not ${wanted}`);
  });
}

test("random chains of operations give NumPy's answers, lazily and at once", needsPython, async () => {
  const sources = fc.sample(anySource, { seed: 1, numRuns: 400 });
  const cases = [];
  for (const source of sources) cases.push(await caseOf(source));
  const questions = cases.map(({ question }) => question);
  const answers = askPython(`${import.meta.dirname}/reference.py`, questions);
  for (const [at, { question, chunks, lazy, whole }] of cases.entries()) {
    const context = JSON.stringify({ ...question, values: undefined, chunks });
    const tolerance = question.dtype === "float32" ? 1e-4 : 1e-11;
    assert.equal(lazy.dtype, answers[at].dtype, context);
    lazy.shape.forEach((length, axis) =>
      assert.ok(Number.isNaN(length) || length === answers[at].shape[axis], context),
    );
    using _ = config.set({ scheduler: at % 8 === 0 ? "threads" : "sync" });
    assertAgrees(await lazy.compute(), answers[at], tolerance, context);
    assertAgrees(whole, answers[at], tolerance, context);
  }
});
