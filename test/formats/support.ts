// What the tests of the array formats share.
import assert from "node:assert/strict";
import { join } from "node:path";
import { da, NDArray } from "dask-ts";
import fc from "fast-check";
import { ARRAY_CLASSES } from "../../kernel/values/numeric-types.ts";
import { askPython } from "../support/python.ts";

export const SYNC = { scheduler: "sync" };

/** Calls a function of a script beside this file, in the folder. */
export function python(script, call, folder, ...args) {
  return askPython(join(import.meta.dirname, script), { call, folder, args });
}

/** An array as `plain` in files.py spells it. */
export function fromPlain({ dtype, shape, bytes }) {
  return new NDArray(new ARRAY_CLASSES[dtype](new Uint8Array(Buffer.from(bytes, "base64")).buffer), shape, dtype);
}

const valuesOf = (result) =>
  result instanceof NDArray ? [result.dtype, result.shape, Array.from(result.data)] : result;

export async function assertSame(lazy, expected, message, options = SYNC) {
  const wanted = await da.fromArray(expected).compute(SYNC);
  assert.equal(lazy.dtype, expected.dtype, message);
  assert.deepEqual(valuesOf(await lazy.compute(options)), valuesOf(wanted), message);
}

function indexOf(length) {
  const bound = fc.option(fc.integer({ min: -length - 1, max: length + 1 }), { nil: "" });
  const slice = fc.tuple(bound, bound, fc.constantFrom(1, 1, 2, 3, 7, -1, -2)).map((parts) => parts.join(":"));
  return length === 0 ? slice : fc.oneof(slice, slice, fc.constant(":"), fc.nat(length - 1));
}

export function chunksOf(shape) {
  return fc.tuple(...shape.map((length) => fc.integer({ min: Math.ceil(length / 6) || 1, max: length + 1 })));
}

/** Compares all the values, and then slices of them under other chunks. */
export async function checkReader(open, expected, name, numRuns = 2) {
  await assertSame(await open({}), expected, name);
  const cases = fc.tuple(
    fc.option(chunksOf(expected.shape), { nil: undefined }),
    fc.tuple(...expected.shape.map(indexOf)),
  );
  for (const [chunks, indices] of fc.sample(cases, { numRuns, seed: name.length })) {
    const [ours, theirs] = [await open({ chunks }), da.fromArray(expected)].map((x) => x.get(...indices).compute(SYNC));
    assert.deepEqual(valuesOf(await ours), valuesOf(await theirs), `${name}[${indices}] in chunks of ${chunks}`);
  }
}

/** Changes a few bytes, or cuts them short. */
export function damageOf(bytes, within = bytes.length) {
  const value = fc.oneof(fc.nat(255), fc.constantFrom(0, 1, 0x7f, 0x80, 0xff));
  const changed = fc
    .array(fc.tuple(fc.noBias(fc.nat(within - 1)), value), { minLength: 1, maxLength: 3 })
    .map((changes) => {
      const copy = Buffer.from(bytes);
      for (const [at, byte] of changes) copy[at] = byte;
      return copy;
    });
  return fc.oneof(
    { arbitrary: changed, weight: 6 },
    fc.nat(bytes.length - 1).map((end) => bytes.subarray(0, end)),
  );
}

/** For `assert.rejects`: one of our errors, with each of these in its message. */
export function saying(...parts) {
  return (error) => {
    assert.equal(error.name, "DaskError", error.stack);
    for (const part of parts)
      assert.ok(part instanceof RegExp ? part.test(error.message) : error.message.includes(part), error.message);
    return true;
  };
}
