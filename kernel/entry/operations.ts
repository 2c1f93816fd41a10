// Every operation that a task may name.
import { FRAME_ASSEMBLIES } from "../api/frames/assemblies.ts";
import { ALGEBRA_OPERATIONS } from "../array/linalg/operations.ts";
import { ARRAY_OPERATIONS } from "../array/operations.ts";
import { BAG_OPERATIONS } from "../bag/operations.ts";
import { CONVERT_OPERATIONS } from "../convert/operations.ts";
import { DELAYED_OPERATIONS } from "../delayed/operations.ts";
import { ORDERING_OPERATIONS } from "../frame/exec/sort/operations.ts";
import { WINDOW_OPERATIONS } from "../frame/exec/window/operations.ts";
import { FRAME_OPERATIONS } from "../frame/operations.ts";
import { RESHAPING_OPERATIONS } from "../frame/plan/reshape/operations.ts";
import type { Operation } from "../graph/operation.ts";
import { IO_OPERATIONS } from "../io/operations.ts";
import { READ_CACHE } from "../plan/cache.ts";
import { REPORT_OPERATIONS } from "../report/operations.ts";

export const OPERATIONS: readonly Operation[] = [
  ...ARRAY_OPERATIONS,
  ...ALGEBRA_OPERATIONS,
  ...BAG_OPERATIONS,
  ...CONVERT_OPERATIONS,
  ...DELAYED_OPERATIONS,
  ...FRAME_OPERATIONS,
  ...ORDERING_OPERATIONS,
  ...WINDOW_OPERATIONS,
  ...RESHAPING_OPERATIONS,
  ...Object.values(FRAME_ASSEMBLIES),
  ...IO_OPERATIONS,
  ...REPORT_OPERATIONS,
  READ_CACHE,
];
