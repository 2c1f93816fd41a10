import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { da } from "dask-ts";
import fc from "fast-check";
import { NUMERIC_TYPES } from "../../kernel/values/numeric-types.ts";
import { makeFolder } from "../support/folder.ts";
import { needsPackage } from "../support/python.ts";
import { serveFolder } from "../support/storage.ts";
import { assertSame, checkReader, damageOf, fromPlain, python, saying, SYNC } from "./support.ts";

const folder = makeFolder("dask-ts-zarr-").path;
const at = (...names) => join(folder, ...names);
const needsZarr = needsPackage("zarr", "xarray", "dask");
const sumOf = async (name) => (await da.fromZarr(at(name))).sum().compute(SYNC);

test("reads what zarr-python and Dask write", needsZarr, async (t) => {
  for (const [name, plain] of Object.entries(python("zarr_files.py", "make", folder))) {
    await checkReader((options) => da.fromZarr(at(name), options), fromPlain(plain), name, 2);
  }
  await assert.rejects(da.fromZarr(at("complex")), saying("complex64"));
  await assert.rejects(da.fromZarr(at("bz2")), saying('the codec "bz2"'));

  await t.test("also from a web server", async () => {
    const server = await serveFolder(folder);
    t.after(() => server.close());
    for (const name of ["v3-sharded", "v2-nested"]) {
      const expected = await (await da.fromZarr(at(name))).compute(SYNC);
      await assertSame(await da.fromZarr(`${server.url}/${name}?token=x`), expected, name);
    }
  });

  await t.test("and names a chunk that is cut or changed", async () => {
    const cut = [
      "v2-None/0.0.0",
      "v2-zlib/0.1.0",
      "v2-lz4/0.0.0",
      "v2-zstd/0.0.0",
      "v2-blosc-lz4/0.0",
      "v3-sharded/c/0/1/0",
    ];
    for (const name of cut) {
      const bytes = readFileSync(at(name));
      for (const end of [0, 8, bytes.length - 8]) {
        writeFileSync(at(name), bytes.subarray(0, end));
        await assert.rejects(sumOf(name.split("/")[0]), saying(at(name), "damaged or cut"));
      }
    }
    for (const name of ["v3-gzip/c/0/1/0", "v3-index-first/c/0/0/0"]) {
      writeFileSync(
        at(name),
        readFileSync(at(name)).map((byte, i) => (i === 4 ? ~byte : byte)),
      );
      await assert.rejects(sumOf(name.split("/")[0]), saying(at(name), "checksum"));
    }
    writeFileSync(at("v2-gzip/0.0.0"), gzipSync(Buffer.alloc(2 ** 24)));
    await assert.rejects(sumOf("v2-gzip"), saying("0.0.0", "damaged"));
  });
});

test("reads groups, and masks and scales as xarray does", needsZarr, async () => {
  for (const [group, arrays] of Object.entries(python("zarr_files.py", "make_groups", folder))) {
    for (const [component, plain] of Object.entries(arrays)) {
      await assertSame(await da.fromZarr(at(group), { component }), fromPlain(plain), `${group}/${component}`);
    }
    const raw = await da.fromZarr(at(group), { component: "packed", maskAndScale: false });
    assert.deepEqual([raw.dtype, raw.attrs.scale_factor, await raw.get(1, 1).compute()], ["int16", 0.01, -999]);
    const { attrs } = await da.fromZarr(at(group, "packed"));
    assert.deepEqual([attrs.units, attrs.scale_factor], ["K", undefined]);
    await assert.rejects(da.fromZarr(at(group), { component: "packd" }), saying('Did you mean "packed"'));
    await assert.rejects(da.ones(2).toZarr(at(group), { component: "new" }), saying("consolidated"));
  }
  const { attrs } = await da.fromZarr(at("tree"), { component: "/deep/values" });
  assert.deepEqual(attrs, { missing: NaN, id: 2n ** 63n + 1n, text: 'NaN "1e999"' });
  await assert.rejects(da.fromZarr(at("tree")), saying("is a group", '"deep/values"'));
  await assert.rejects(da.fromZarr(at("tree"), { component: "../xarray2/packed" }), saying("not a component"));
  await assert.rejects(da.fromZarr(at("nothing")), saying("no Zarr array or group"));
});

test("zarr-python and Dask read what is written", needsZarr, async () => {
  const random = (size, chunks) => da.random.randint({ low: 0, high: 100, size, chunks, seed: 1 });
  const irregular = await random(
    [10, 9],
    [
      [3, 0, 1, 6],
      [5, 4],
    ],
  ).persist();
  const compressions = ["zstd", "blosc", "gzip", "none"];
  const cases = [
    ...NUMERIC_TYPES.map((dtype, i) => [
      random([20, 30], [16, 20]).astype(dtype),
      { compression: compressions[i % 4], zarrFormat: 2 + ((i >> 2) % 2) },
    ]),
    [irregular, { attrs: { units: "m", range: [0, 1.5] } }],
    [irregular, { chunks: [4, 2], zarrFormat: 2 }],
    [irregular.get(irregular.get(":", 0).gt(30)), {}],
    [irregular.sum(), {}],
    [random([70_001], -1), {}],
    [
      da.random
        .random({ size: 40_001, seed: 2 })
        .mul(2 ** 31)
        .astype("int32"),
      {},
    ],
    [irregular.sum(), { zarrFormat: 2 }],
    [random([0, 3], 2), {}],
    [irregular, { component: "a/b/c" }],
    [irregular, { component: "x", zarrFormat: 2, attrs: { units: "s" } }],
  ];
  for (const [i, [x, options]] of cases.entries())
    await da.toZarr(x, at(`ours-${i}`), { ...options, ...(i % 3 ? SYNC : {}) });
  const seen = python(
    "zarr_files.py",
    "read",
    folder,
    cases.map(([, { component }], i) => [`ours-${i}`, component ?? null]),
  );
  for (const [i, [x, { component, attrs = {}, chunks = seen[i].chunks }]] of cases.entries()) {
    await assertSame(x, fromPlain(seen[i]), `case ${i}`);
    await assertSame(await da.fromZarr(at(`ours-${i}`), { component }), fromPlain(seen[i]), `case ${i}`);
    assert.deepEqual([seen[i].attrs, seen[i].chunks], [attrs, chunks]);
  }
});

test("chunks are multiples of the stored ones, and a slice reads only those that it meets", async () => {
  await da.ones([3000, 3000], { chunks: [700, 1000] }).toZarr(at("ones"));
  assert.deepEqual((await da.fromZarr(at("ones"))).chunksize, [700, 2000]);
  assert.deepEqual((await da.fromZarr(at("ones"), { chunks: "32MiB" })).chunksize, [1400, 2000]);
  const columns = await da.fromZarr(at("ones"), { chunks: [-1, 100] });
  assert.match(columns.explain(), /rechunk/);
  writeFileSync(at("ones/c/0/1"), "not a chunk");
  const x = await da.fromZarr(at("ones"));
  assert.equal(await x.get(":10", "::2000").sum().compute(), 20);
  await assert.rejects(x.sum().compute(), saying(at("ones/c/0/1")));
});

test("large blocks are stored in parts", async () => {
  await da.zeros([3000, 2000], { chunks: -1 }).toZarr(at("parts"));
  assert.deepEqual(JSON.parse(readFileSync(at("parts/zarr.json"))).chunk_grid.configuration.chunk_shape, [1000, 2000]);
});

test("a write replaces only an array, only if asked, and only once it is whole", async () => {
  await da.arange(10, { chunks: 2 }).toZarr(at("safe"), { zarrFormat: 2 });
  await assert.rejects(da.ones(3).toZarr(at("safe")), saying("overwrite: true"));
  const failing = da.arange(9, { chunks: 2 }).map((value) => assert.notEqual(value, 7) ?? value);
  await assert.rejects(failing.toZarr(at("safe"), { overwrite: true, ...SYNC }));
  const x = await da.fromZarr(at("safe"));
  await x.mul(2).toZarr(at("safe"), { overwrite: true });
  assert.equal(await sumOf("safe"), 90);
  assert.deepEqual(readdirSync(at("safe"), { recursive: true }).sort(), ["c", join("c", "0"), "zarr.json"]);
  await assert.rejects(x.sum().compute(), saying(".zarray"));
  writeFileSync(at("safe/notes.txt"), "mine");
  await assert.rejects(da.ones(3).toZarr(at("safe"), { overwrite: true }), saying("notes.txt"));
  await assert.rejects(da.ones(3).toZarr(at("safe"), { component: "a" }), saying("not a group"));

  await Promise.all(["a", "b"].map((component) => da.ones(3).toZarr(at("group"), { component })));
  await assert.rejects(da.ones(3).toZarr(at("group"), { overwrite: true }), saying("describes a group"));
  await assert.rejects(da.ones(3).toZarr(at("group"), { component: "c", zarrFormat: 2 }), saying("Zarr 3"));
  const removed = await da.fromZarr(at("group/a"));
  rmSync(at("group/a"), { recursive: true });
  await assert.rejects(removed.sum().compute(), saying("zarr.json"));
});

test("damaged metadata and chunks give values or an error that names the array", async () => {
  for (const [name, options] of [
    ["zarr.json", {}],
    [".zarray", { zarrFormat: 2 }],
    ["c/0/0", { compression: "blosc" }],
    ["c/0/0", {}],
  ]) {
    rmSync(at("fuzzed"), { recursive: true, force: true });
    await da
      .arange(600)
      .reshape([20, 30])
      .toZarr(at("fuzzed"), { ...options, chunks: 16 });
    const bytes = readFileSync(at("fuzzed", name));
    const compact = name.startsWith("c") ? bytes : Buffer.from(JSON.stringify(JSON.parse(bytes)));
    for (const damaged of fc.sample(damageOf(compact), { seed: 3, numRuns: 50 })) {
      writeFileSync(at("fuzzed", name), damaged);
      await sumOf("fuzzed").catch(saying("fuzzed"));
    }
  }
});

test("a flipped bit in a chunk that we wrote is an error", async () => {
  for (const compression of ["zstd", "blosc", "gzip"]) {
    const path = at(`flipped-${compression}.zarr`);
    await da.random.normal({ size: [500], seed: 1 }).toZarr(path, { compression });
    const chunk = readFileSync(join(path, "c/0"));
    chunk[1000] ^= 4;
    writeFileSync(join(path, "c/0"), chunk);
    await assert.rejects((await da.fromZarr(path)).sum().compute(), /c.0" as a Zarr chunk. It is damaged/);
  }
});
