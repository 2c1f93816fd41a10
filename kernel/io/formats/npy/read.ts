// `fromNpy`.
import { naming } from "../../../base/damage.ts";
import { addLineage } from "../../../plan/lineage.ts";
import { contiguousSource } from "../../arrays/contiguous.ts";
import { onlyFile, type StoredArray } from "../../arrays/open-array.ts";
import { snapshotOfFile } from "../../storage/snapshots.ts";
import { describeFiles, readFile, type StorageOptions } from "../../storage/storage.ts";
import { LONGEST_HEADER, parseHeader } from "./header.ts";

export async function openNpy(path: string, storageOptions?: StorageOptions): Promise<StoredArray> {
  const file = await onlyFile("fromNpy", path, "*.npy", storageOptions);
  const bytes = await readFile(file, 0, LONGEST_HEADER);
  const { items, isFortran, shape, start } = await naming(file.path, "a .npy file", () =>
    parseHeader(bytes, file.size),
  );
  const order = isFortran ? [...shape.keys()].reverse() : [...shape.keys()];
  const stored = { file, start, items, shape: order.map((axis) => shape[axis]) };
  const source = contiguousSource("from-npy", describeFiles([file]), stored);
  addLineage(source, [snapshotOfFile(file)]);
  return { source, order, attrs: {} };
}
