// Every operation that a task may name.
import { FRAME_ASSEMBLIES } from "../api/frames/assemblies.ts";
import { ARRAY_OPERATIONS } from "../array/operations.ts";
import { DELAYED_OPERATIONS } from "../delayed/operations.ts";
import { FRAME_OPERATIONS } from "../frame/operations.ts";
import type { Operation } from "../graph/operation.ts";
import { CSV_OPERATIONS } from "../io/csv/operations.ts";
import { PARQUET_OPERATIONS } from "../io/parquet/operations.ts";

export const OPERATIONS: readonly Operation[] = [
  ...ARRAY_OPERATIONS,
  ...DELAYED_OPERATIONS,
  ...FRAME_OPERATIONS,
  ...Object.values(FRAME_ASSEMBLIES),
  ...CSV_OPERATIONS,
  ...PARQUET_OPERATIONS,
];
