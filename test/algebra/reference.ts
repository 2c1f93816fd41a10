// Compares lazy results with what a Python expression gives for the same arrays.
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { compute, da, NDArray } from "dask-ts";
import fc from "fast-check";
import { ARRAY_CLASSES } from "../../kernel/values/numeric-types.ts";
import { anyChunks, valuesOf } from "../array/arbitrary.ts";
import { askPython } from "../support/python.ts";

const encode = ({ data, dtype, shape }) => ({
  data: Buffer.from(data.buffer, data.byteOffset, data.byteLength).toString("base64"),
  dtype,
  shape,
});

function decode(answer) {
  if (Array.isArray(answer)) return answer.map(decode);
  const { buffer } = Uint8Array.from(Buffer.from(answer.data, "base64"));
  return new NDArray(new ARRAY_CLASSES[answer.dtype](buffer), answer.shape, answer.dtype);
}

/** Each case is an expression in `a`, `b`, `c` and `d`, and the arrays for those. */
export function referenceFor(cases) {
  const requests = cases.map(({ expression, arrays }) => ({ expression, arrays: arrays.map(encode) }));
  return askPython(fileURLToPath(new URL("reference.py", import.meta.url)), requests).map(decode);
}

let seed = 0;

export const drawn = (size, dtype = "float64") =>
  da.random
    .normal({ size, scale: dtype.startsWith("f") ? 1 : 1e17, seed: seed++ })
    .astype(dtype)
    .compute({ scheduler: "sync" });

export function inAnyChunks(array) {
  return da.fromArray(array, { chunks: fc.sample(anyChunks(array.shape), { seed: seed++, numRuns: 1 })[0] });
}

/** Errors are measured against the largest value, or with `isRelative` against each. */
export function assertClose(actual, expected, label, tolerance = 1e-11, isRelative = false) {
  assert.deepEqual(actual.shape ?? [], expected.shape ?? [], label);
  const [ours, theirs] = [valuesOf(actual), valuesOf(expected)];
  if (expected.dtype && !expected.dtype.startsWith("f"))
    return assert.deepEqual(ours.map(BigInt), theirs.map(BigInt), label);
  const largest = theirs.filter(Number.isFinite).reduce((most, value) => Math.max(most, Math.abs(value)), 1e-3);
  const bound = (value) =>
    (expected.dtype === "float32" ? 1e-4 : tolerance) * (isRelative ? Math.max(Math.abs(value), 1e-295) : largest);
  const wrong = theirs.findIndex(
    (value, i) => !Object.is(value, ours[i]) && !(Math.abs(value - ours[i]) <= bound(value)),
  );
  assert.equal(wrong, -1, `${label}: ${ours[wrong]} is not ${theirs[wrong]}`);
}

/** A case also has `build`, which gives one lazy array or a list of them from its arrays in random chunks. */
export async function assertAgree(cases, tolerance = undefined, isRelative = false) {
  for (const [at, answer] of referenceFor(cases).entries()) {
    const { expression, arrays, build } = cases[at];
    const label = `${expression} of ${arrays.map(({ shape, dtype }) => `[${shape}] ${dtype}`).join(", ")}`;
    const lazy = [build(...arrays.map(inAnyChunks))].flat();
    const computed = await compute(lazy, { scheduler: at % 8 === 0 ? "threads" : "sync" });
    for (const [i, expected] of [answer].flat().entries()) {
      assert.equal(lazy[i].dtype, expected.dtype, label);
      assertClose(computed[i], expected, label, tolerance, isRelative);
    }
  }
}
