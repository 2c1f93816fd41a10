import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { da } from "dask-ts";
import fc from "fast-check";
import { makeFolder } from "../support/folder.ts";
import { needsPackage } from "../support/python.ts";
import { serveFolder } from "../support/storage.ts";
import { assertSame, checkReader, damageOf, fromPlain, python, saying, SYNC } from "./support.ts";

const folder = makeFolder().path;
const at = (name) => join(folder, name);

describe("HDF5", needsPackage("h5py", "netCDF4", "xarray"), () => {
  let made;
  const files = () => (made ??= python("hdf5_files.py", "make", folder));

  test("reads what h5py writes", async () => {
    for (const [name, plain] of Object.entries(files().expected)) {
      await checkReader((options) => da.fromHdf5(at("many.h5"), name, options), fromPlain(plain), name, 1);
    }
    const onWorkers = await da.fromHdf5(at("many.h5"), "/many-chunks", { chunks: [-1, 60] });
    await assertSame(onWorkers, fromPlain(files().expected["many-chunks"]), "on workers", {});
    assert.equal((await da.fromHdf5(at("many.h5"), "checked", { chunks: "2KiB" })).chunksize.join(), "21,18");
  });

  test("reads from a web server", async (t) => {
    const { expected } = files();
    const server = await serveFolder(folder);
    t.after(() => server.close());
    for (const name of ["many-chunks", "long"]) {
      await assertSame(await da.fromHdf5(`${server.url}/many.h5`, name), fromPlain(expected[name]), name);
    }
  });

  test("gives attributes", async () => {
    files();
    assert.deepEqual((await da.fromHdf5(at("many.h5"), "scalar")).attrs, {
      ...{ units: "°C", code: "ab", names: ["a", "bc"], half: 0.5 },
      ...{ flag: true, range: [1, 2], id: 2n ** 63n + 1n },
    });
  });

  test("says why a dataset cannot be read", async () => {
    files();
    const reasons = {
      "plain/flaot32": 'Did you mean "plain/float32"',
      "no/such/group": "There is no dataset",
      "scalar/below": "There is no dataset",
      plain: "There is no dataset",
      dangling: "There is no dataset",
      text: "holds text",
      null: "neither a shape nor values",
      lzf: 'the filter "lzf"',
      outside: '"other.h5"',
      virtual: '"other.h5"',
    };
    for (const [name, reason] of Object.entries(reasons)) {
      await assert.rejects(da.fromHdf5(at("many.h5"), name), saying("many.h5", reason));
    }
  });

  test("reads beyond 4 GB", async () => {
    files();
    const flat = await da.fromHdf5(at("huge.h5"), "flat");
    assert.deepEqual((await flat.get("-2:", "-3:").compute()).toList(), [
      [0, 0, 0],
      [0, 1, 2],
    ]);
    assert.equal(await (await da.fromHdf5(at("huge.h5"), "beyond")).sum().compute(), 4950);
  });

  test("names a damaged or cut file, and goes on to read others", async () => {
    const { chunk } = files();
    const bytes = readFileSync(at("small.h5"));
    const sumOf = async (contents) => {
      writeFileSync(at("damaged.h5"), contents);
      return (await da.fromHdf5(at("damaged.h5"), "x")).sum().compute(SYNC);
    };
    await assert.rejects(sumOf(bytes.subarray(0, -10)), saying("damaged.h5", "truncated"));
    await assert.rejects(
      sumOf(Buffer.from(bytes).fill(7, chunk + 20, chunk + 40)),
      saying("damaged.h5", "filter returned failure"),
    );
    await assert.rejects(sumOf("text"), saying("damaged.h5", "does not begin"));
    for (const damaged of fc.sample(damageOf(bytes, 1600), { seed: 2, numRuns: 20 })) {
      await sumOf(damaged).catch(saying("damaged.h5"));
    }
    assert.equal(await sumOf(bytes), 179_700);
  });

  test("reads NetCDF-4, and masks and scales as xarray does", async () => {
    for (const [name, plain] of Object.entries(python("hdf5_files.py", "make_netcdf", folder))) {
      await assertSame(await da.fromHdf5(at("climate.nc"), name), fromPlain(plain), name);
    }
    assert.deepEqual((await da.fromHdf5(at("climate.nc"), "single")).attrs, { units: "K" });
    assert.deepEqual((await da.fromHdf5(at("climate.nc"), "x")).attrs, {});
    const raw = await da.fromHdf5(at("climate.nc"), "double", { maskAndScale: false });
    assert.deepEqual([raw.dtype, raw.attrs], ["int16", { _FillValue: -99, scale_factor: 0.01, add_offset: 273.15 }]);
    assert.equal(await (await da.fromHdf5(at("climate.nc"), "inner/v")).sum().compute(), 20);
    await assert.rejects(da.fromHdf5(at("climate.nc"), "time"), saying("a dimension with no values"));
    await assert.rejects(da.fromHdf5(at("classic.nc"), "x"), saying("NetCDF-3", "nccopy"));
  });
});
