import type { Operation } from "../../graph/operation.ts";
import { READ_HDF5 } from "../hdf5/read.ts";
import { READ_NPY } from "../npy/read.ts";
import { WRITE_NPY } from "../npy/write.ts";
import { READ_ZARR } from "../zarr/read.ts";
import { WRITE_ZARR } from "../zarr/write.ts";

export const ARRAY_FILE_OPERATIONS: readonly Operation[] = [READ_NPY, WRITE_NPY, READ_ZARR, WRITE_ZARR, READ_HDF5];
