import assert from "node:assert/strict";
import { closeSync, ftruncateSync, openSync, readdirSync, readFileSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { da } from "dask-ts";
import fc from "fast-check";
import { NUMERIC_TYPES } from "../../kernel/values/numeric-types.ts";
import { Unreadable } from "../../kernel/base/damage.ts";
import { encodeHeader, parseHeader } from "../../kernel/io/formats/npy/header.ts";
import { makeFolder } from "../support/folder.ts";
import { needsPackage } from "../support/python.ts";
import { bytesRead } from "../support/storage.ts";
import { assertSame, checkReader, chunksOf, damageOf, fromPlain, python, saying, SYNC } from "./support.ts";

const folder = makeFolder().path;
const at = (name) => join(folder, name);

test("reads what NumPy writes, and says what it cannot hold", needsPackage("numpy"), async () => {
  for (const [name, plain] of Object.entries(python("npy_files.py", "make", folder))) {
    await checkReader((options) => da.fromNpy(at(`${name}.npy`), options), fromPlain(plain), name);
  }
  for (const name of ["complex", "text", "dates", "records", "objects"]) {
    await assert.rejects(da.fromNpy(at(`${name}.npy`)), saying(`${name}.npy`, "hold only bools, integers and floats"));
  }
  await assert.rejects(da.fromNpy(at("several.npz")), saying("zip archive"));
});

test("NumPy reads what is written from any chunks", needsPackage("numpy"), async () => {
  const shapes = [[], [0], [11], [4, 0, 3], [9, 8], [3, 5, 7]];
  const arrays = NUMERIC_TYPES.flatMap((dtype, seed) =>
    [shapes[seed % 6], shapes[5]].map((size) => {
      const [chunks] = fc.sample(chunksOf(size), { numRuns: 1, seed });
      return da.random.randint({ low: 0, high: 100, size, chunks, seed }).astype(dtype);
    }),
  );
  arrays.push(await arrays[3].persist(), da.arange(50, { chunks: 7 }).get(da.arange(50).mod(3).eq(0)));
  const names = arrays.map((_, index) => `ours-${index}.npy`);
  for (const [index, x] of arrays.entries()) await x.toNpy(at(names[index]), index % 2 ? {} : SYNC);
  for (const [index, plain] of python("npy_files.py", "read", folder, names).entries()) {
    await assertSame(arrays[index], fromPlain(plain), names[index]);
  }
});

test("a corner of a file above 4 GB costs only that corner", async () => {
  const [side, path] = [30_000, at("huge.npy")];
  const header = encodeHeader("float64", [side, side]);
  const file = openSync(path, "w");
  writeSync(file, header);
  ftruncateSync(file, header.length + 8 * side ** 2);
  writeSync(file, Float64Array.of(1, 2), 0, 16, header.length + 8 * (side ** 2 - 2));
  closeSync(file);
  const x = await da.fromNpy(path);
  const corner = x.add(1).T.get("-3:", "-100:");
  assert.match(corner.explain(), /\[100, 3\] of \[30000, 30000\]/);
  assert.equal(await corner.sum().compute(SYNC), 303);
  const read = await bytesRead(() => corner.sum().compute(SYNC));
  assert.ok(read < 20_000, `${read} bytes`);
  assert.deepEqual((await x.get(-1, "::-1").get(":3").compute()).toList(), [2, 1, 0]);
});

test("overlapping slices of one file are right", async () => {
  const values = await da.arange(60).reshape([6, 10]).pow(2).compute();
  await values.toNpy(at("squares.npy"));
  const x = await da.fromNpy(at("squares.npy"), { chunks: [4, 3] });
  const formulas = [
    (a) => a.get("1:").sub(a.get(":-1")),
    (a) => a.get("1:3", "::-4").mul(a.get(5, "2:5")),
    (a) => a.get(":2").sub(a.mean({ axis: 0 })),
    (a) => a.get("::2", null, 3).add(a.get(1, "::3")).max({ axis: 0 }),
    (a) => a.T.get("1::2", "2:").rechunk([5, 3]),
  ];
  for (const formula of formulas)
    await assertSame(formula(x), await formula(da.fromArray(values)).compute(SYNC), String(formula));
});

test("a write replaces nothing unasked, and a failed one leaves the old file", async () => {
  const path = join(at("safe"), "x.npy");
  await da.toNpy([1, 2, 3], path);
  await assert.rejects(da.ones(3).toNpy(path), saying("overwrite: true"));
  const failing = da.arange(9, { chunks: 2 }).map((value) => assert.notEqual(value, 7) ?? value);
  await assert.rejects(failing.toNpy(path, { overwrite: true, ...SYNC }));
  const x = await da.fromNpy(path, { chunks: 1 });
  await x.get("::-1").toNpy(path, { overwrite: true });
  assert.deepEqual((await (await da.fromNpy(path)).compute()).toList(), [3, 2, 1]);
  assert.deepEqual(readdirSync(at("safe")), ["x.npy"]);
  await assert.rejects(x.compute(), saying("has changed"));
  await assert.rejects(x.toNpy(path, { overwrit: true }), saying('Did you mean "overwrite"'));
});

test("a cut file is named", async () => {
  await da.ones(100).toNpy(at("whole.npy"));
  for (const end of [0, 7, 50, 200, 927]) {
    writeFileSync(at("cut.npy"), readFileSync(at("whole.npy")).subarray(0, end));
    await assert.rejects(da.fromNpy(at("cut.npy")), saying("cut.npy"));
  }
});

test("the header parser takes other spellings, and refuses damage", () => {
  const withText = (text) =>
    Buffer.concat([Buffer.from("\x93NUMPY\x01\0", "latin1"), Buffer.of(text.length, 0), Buffer.from(text)]);
  const old = parseHeader(withText(`{"shape":(2L, 3L,) ,'fortran_order' :True,'descr':"=u2"}\n`), 1000);
  assert.deepEqual([old.shape, old.isFortran, old.items.type], [[2, 3], true, "uint16"]);
  for (const shape of ["(3)", "(-1,)", "(,)", "(1 2,)", "(9999999999, 9999999999)", `(${"1,".repeat(65)})`]) {
    assert.throws(
      () => parseHeader(withText(`{'descr':'<f8','fortran_order':False,'shape':${shape}}`), 1000),
      Unreadable,
    );
  }
  const size = 128 + 12 * 4;
  const holds = fc.property(damageOf(encodeHeader("int32", [3, 4]), 80), (bytes) => {
    try {
      const { shape, start } = parseHeader(bytes, bytes.length < 128 ? bytes.length : size);
      assert.ok(shape.every(Number.isInteger) && start + shape.reduce((a, b) => a * b, 1) <= size);
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
    }
  });
  fc.assert(holds, { seed: 1, numRuns: 5000 });
});
