import type { Operation } from "../../graph/operation.ts";
import { READ_HDF5 } from "../formats/hdf5/read.ts";
import { WRITE_NPY } from "../formats/npy/write.ts";
import { READ_ZARR } from "../formats/zarr/read.ts";
import { WRITE_ZARR } from "../formats/zarr/write.ts";
import { READ_CONTIGUOUS } from "./contiguous.ts";

export const ARRAY_FILE_OPERATIONS: readonly Operation[] = [
  READ_CONTIGUOUS,
  WRITE_NPY,
  READ_ZARR,
  WRITE_ZARR,
  READ_HDF5,
];
