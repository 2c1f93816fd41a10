import type { ArrayExpr } from "../../array/plan/expr.ts";
import type { Attrs } from "../../io/arrays/conventions.ts";
import { type ArrayReadOptions, openArray, type StoredArray } from "../../io/arrays/open-array.ts";
import type { ArrayWriteOptions } from "../../io/arrays/write-array.ts";
import { openHdf5 } from "../../io/formats/hdf5/read.ts";
import { openNpy } from "../../io/formats/npy/read.ts";
import { writeNpy } from "../../io/formats/npy/write.ts";
import { openZarr, type ZarrReadOptions } from "../../io/formats/zarr/read.ts";
import { writeZarr, type ZarrWriteOptions } from "../../io/formats/zarr/write.ts";
import type { NDArray } from "../../values/ndarray.ts";
import { DaskArray, exprOf } from "../arrays/dask-array.ts";
import type { ArrayLike } from "../arrays/types.ts";
import { type ComputeOptions, perform } from "../compute.ts";
import { defineMethods } from "../methods.ts";

/** An array from a file, with the attributes that are stored beside it. */
export type FileArray = DaskArray<NDArray<number>> & { readonly attrs: Attrs };

function fileArray(stored: StoredArray, options: ArrayReadOptions): FileArray {
  const { array, attrs } = openArray(stored, options);
  return Object.assign(new DaskArray<NDArray<number>>(array), { attrs });
}

/** Opens a NumPy `.npy` file. Only the values that a result needs are read. */
export async function fromNpy(path: string, options: ArrayReadOptions = {}): Promise<FileArray> {
  return fileArray(await openNpy(path, options.storageOptions), options);
}

/** Opens a Zarr array of version 2 or 3, or the `component` of a group. */
export async function fromZarr(path: string, options: ZarrReadOptions = {}): Promise<FileArray> {
  return fileArray(await openZarr(path, options), options);
}

/** Opens a dataset of an HDF5 file, or a variable of a NetCDF-4 file. */
export async function fromHdf5(path: string, dataset: string, options: ArrayReadOptions = {}): Promise<FileArray> {
  return fileArray(await openHdf5(path, dataset, options.storageOptions), options);
}

/** Writes one NumPy `.npy` file. */
export function toNpy(x: ArrayLike, path: string, options: ArrayWriteOptions & ComputeOptions = {}): Promise<void> {
  return write(writeNpy, x, path, options);
}

/** Writes a Zarr array. */
export function toZarr(x: ArrayLike, path: string, options: ZarrWriteOptions & ComputeOptions = {}): Promise<void> {
  return write(writeZarr, x, path, options);
}

async function write<Options>(
  plan: (array: ArrayExpr, path: string, options: Options) => ArrayExpr,
  x: ArrayLike,
  path: string,
  { scheduler, numWorkers, signal, ...own }: Options & ComputeOptions,
): Promise<void> {
  await perform(plan(exprOf(x), path, own as Options), { scheduler, numWorkers, signal });
}

export interface ArrayFileMethods {
  /** Writes one NumPy `.npy` file. */
  toNpy(path: string, options?: ArrayWriteOptions & ComputeOptions): Promise<void>;
  /** Writes a Zarr array. */
  toZarr(path: string, options?: ZarrWriteOptions & ComputeOptions): Promise<void>;
}

/** @internal */
export function defineArrayFileMethods(target: { prototype: DaskArray | NDArray }): void {
  defineMethods(target, {
    toNpy(path: string, options?: ArrayWriteOptions & ComputeOptions) {
      return toNpy(this, path, options);
    },
    toZarr(path: string, options?: ZarrWriteOptions & ComputeOptions) {
      return toZarr(this, path, options);
    },
  });
}
