import type { Operation } from "../graph/operation.ts";
import { FUNCTION_OPERATIONS } from "./functions/operations.ts";
import { GROUPING_OPERATIONS } from "./grouping/operations.ts";
import { CUT_AT_LABELS, END_LABELS } from "./index/divide.ts";
import { TAKE_PIECE } from "./index/repartition.ts";
import { CHECK_SORTED } from "./index/sorted.ts";
import { FROM_BATCHES, SELECT_PERSISTED } from "./memory-source.ts";
import { BROADCAST } from "./nodes/broadcast.ts";
import { FILTER } from "./nodes/filter.ts";
import { LIMIT } from "./nodes/head.ts";
import { MAP_ROWS } from "./nodes/map-rows.ts";
import { MEMORY_USAGE } from "./nodes/memory-usage.ts";
import { NUMBER_ROWS } from "./nodes/number-rows.ts";
import { PROJECT } from "./nodes/project.ts";
import { REBATCH } from "./nodes/rebatch.ts";
import { SAMPLE_ROWS } from "./nodes/sample.ts";
import { SLICE_ROWS } from "./nodes/slice.ts";
import { ZIP } from "./nodes/zip.ts";
import { COUNT_ROWS, ROW_OFFSETS } from "./positions.ts";
import { TIMESERIES } from "./timeseries.ts";

export const FRAME_OPERATIONS: readonly Operation[] = [
  FROM_BATCHES,
  TIMESERIES,
  BROADCAST,
  ZIP,
  SLICE_ROWS,
  SAMPLE_ROWS,
  MEMORY_USAGE,
  CHECK_SORTED,
  END_LABELS,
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
