import type { Operation } from "../graph/operation.ts";
import { GROUPING_OPERATIONS } from "./exec/aggregate/operations.ts";
import { FUNCTION_OPERATIONS } from "./exec/functions/operations.ts";
import { BROADCAST } from "./plan/broadcast.ts";
import { FILTER } from "./plan/filter.ts";
import { LIMIT } from "./plan/head.ts";
import { CUT_AT_LABELS } from "./plan/index/divide.ts";
import { TAKE_PIECE } from "./plan/index/repartition.ts";
import { CHECK_SORTED } from "./plan/index/sorted.ts";
import { MAP_ROWS } from "./plan/map-rows.ts";
import { FROM_BATCHES, SELECT_PERSISTED } from "./plan/memory-source.ts";
import { MEMORY_USAGE } from "./plan/memory-usage.ts";
import { NUMBER_ROWS } from "./plan/number-rows.ts";
import { COUNT_ROWS, ROW_OFFSETS } from "./plan/positions.ts";
import { PROJECT } from "./plan/project.ts";
import { REBATCH } from "./plan/rebatch.ts";
import { SAMPLE_ROWS } from "./plan/sample.ts";
import { SLICE_ROWS } from "./plan/slice.ts";
import { TIMESERIES } from "./plan/timeseries.ts";
import { ZIP } from "./plan/zip.ts";

export const FRAME_OPERATIONS: readonly Operation[] = [
  FROM_BATCHES,
  TIMESERIES,
  BROADCAST,
  ZIP,
  SLICE_ROWS,
  SAMPLE_ROWS,
  MEMORY_USAGE,
  CHECK_SORTED,
  CUT_AT_LABELS,
  TAKE_PIECE,
  PROJECT,
  SELECT_PERSISTED,
  FILTER,
  MAP_ROWS,
  LIMIT,
  COUNT_ROWS,
  ROW_OFFSETS,
  NUMBER_ROWS,
  REBATCH,
  ...GROUPING_OPERATIONS,
  ...FUNCTION_OPERATIONS,
];
