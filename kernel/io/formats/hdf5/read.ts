// `fromHdf5`.
import { naming, Unreadable } from "../../../base/damage.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { contiguousSource } from "../../arrays/contiguous.ts";
import { readBlock } from "../../arrays/items.ts";
import { onlyFile, type StoredArray } from "../../arrays/open-array.ts";
import { countsOf, type Selection } from "../../arrays/selection.ts";
import { describeFiles, readFile, type StorageOptions, type StoredFile } from "../../storage/storage.ts";
import type { Dataset } from "./dataset.ts";

const FORMAT = "an HDF5 file";
const SIGNATURE = "\x89HDF\r\n\x1a\n";

export async function openHdf5(path: string, name: string, storageOptions?: StorageOptions): Promise<StoredArray> {
  const file = await onlyFile("fromHdf5", path, "*.{h5,hdf5,nc,nc4}", storageOptions);
  const { dataset, run, ...described } = await naming(file.path, FORMAT, async () => {
    await checkSignature(file);
    return (await import("./dataset.ts")).describeDataset(file, name);
  });
  const { shape, type, chunks: grain = shape.map(() => 1) } = dataset;
  const detail = `${describeFiles([file])} ${dataset.path}`;
  if (run) {
    const stored = { file, start: run.start, shape, items: { type, isBigEndian: run.isBigEndian } };
    return { ...described, source: contiguousSource(READ_HDF5.name, detail, stored) };
  }
  return {
    ...described,
    source: { name: READ_HDF5.name, detail, shape, type, grain, operation: READ_HDF5, params: dataset },
  };
}

/** The signature may follow a block of the user's own, of 512 bytes or any double of that. */
async function checkSignature(file: StoredFile): Promise<void> {
  for (let at = 0; at < file.size; at = Math.max(512, 2 * at)) {
    const text = (await readFile(file, at, SIGNATURE.length)).toString("latin1");
    if (text === SIGNATURE) return;
    if (at === 0 && text.startsWith("CDF")) {
      throw new Unreadable("It is NetCDF-3, and only NetCDF-4 is HDF5. Convert it with nccopy -k nc4.");
    }
  }
  throw new Unreadable("It does not begin as such a file does.");
}

/** The library hands values over in little-endian order, however they are stored. */
const READ_HDF5 = defineOperation<Dataset, Selection>("from-hdf5", ({ params, arg, workspace }) =>
  readBlock({ type: params.type, isBigEndian: false }, countsOf(arg), workspace, async (block) => {
    const { readDataset } = await import("./dataset.ts");
    await naming(params.file.path, FORMAT, () => readDataset(params, arg, block));
  }),
);
