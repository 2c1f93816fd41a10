// Reads and writes of array files and Arrow. `binary_files.py` writes the inputs and runs the same on the peers.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { compute, da, type DataFrame, dd } from "dask-ts";
import type { Result, Workload } from "./groups.ts";

type Opened = ReturnType<typeof da.fromNpy>;

const sumOf = async (opened: Opened): Promise<number> => (await opened).sum().compute();

/** The peers give up the old data before they write. `overwrite` would keep it until the new has reached the disk. */
function cleared(path: string): string {
  rmSync(path, { recursive: true, force: true });
  return path;
}

function reading(read: (at: (name: string) => string) => Promise<Result>): Workload {
  return ({ binaryFiles }) => Promise.resolve(() => read((name) => join(binaryFiles, name)));
}

function writingArray(writer: "toNpy" | "toZarr", open: (path: string) => Opened): Workload {
  return async ({ binaryFiles }) => {
    const x = await (await da.fromNpy(join(binaryFiles, "field.npy"))).persist();
    const path = join(binaryFiles, `ours-${writer}`);
    return async () => {
      await x[writer](cleared(path));
      return { answer: async () => [await sumOf(open(path))] };
    };
  };
}

async function totalsOf(frame: DataFrame): Promise<number[]> {
  return (await compute([frame.len(), frame.col("v3").sum()])) as number[];
}

function grouping(name: string): Workload {
  return reading(async (at) => {
    const sums = await (await dd.readArrow(at(name))).groupby("id1", { sort: false }).agg({ v3: "sum" }).compute();
    return { answer: () => [sums.numRows, sums.col("v3").sum() as number] };
  });
}

function writingArrow(compression: "none" | "lz4"): Workload {
  return async ({ binaryFiles }) => {
    const frame = await (await dd.readArrow(join(binaryFiles, "plain.arrow"))).persist();
    const path = join(binaryFiles, "ours-toArrow");
    return async () => {
      await frame.toArrow(cleared(path), { compression });
      return { answer: async () => totalsOf(await dd.readArrow(path)) };
    };
  };
}

export const BINARY_FILES: Readonly<Record<string, Record<string, Workload>>> = {
  "array-files": {
    npy: reading((at) => sumOf(da.fromNpy(at("field.npy")))),
    "zarr zstd": reading((at) => sumOf(da.fromZarr(at("zstd.zarr")))),
    "zarr blosc": reading((at) => sumOf(da.fromZarr(at("blosc.zarr")))),
    hdf5: reading((at) => sumOf(da.fromHdf5(at("field.h5"), "plain"))),
    "hdf5 gzip": reading((at) => sumOf(da.fromHdf5(at("field.h5"), "gzip"))),
    "write npy": writingArray("toNpy", da.fromNpy),
    "write zarr": writingArray("toZarr", da.fromZarr),
  },
  arrow: {
    plain: grouping("plain.arrow"),
    lz4: grouping("lz4.arrow"),
    zstd: grouping("zstd.arrow"),
    views: grouping("views.arrow"),
    load: reading(async (at) => {
      const frame = await (await dd.readArrow(at("plain.arrow"))).persist();
      return { answer: () => totalsOf(frame) };
    }),
    write: writingArrow("none"),
    "write lz4": writingArrow("lz4"),
  },
};
