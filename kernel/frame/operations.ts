import type { Operation } from "../graph/operation.ts";
import { FINISH, FOLD, MERGE } from "./grouping/operations.ts";
import { FROM_BATCH } from "./memory-source.ts";
import { FILTER } from "./nodes/filter.ts";
import { LIMIT } from "./nodes/head.ts";
import { MAP_ROWS } from "./nodes/map-rows.ts";
import { COUNT_ROWS, NUMBER_ROWS, ROW_OFFSETS } from "./nodes/number-rows.ts";
import { PROJECT } from "./nodes/project.ts";
import { REBATCH } from "./nodes/rebatch.ts";

export const FRAME_OPERATIONS: readonly Operation[] = [
  FROM_BATCH,
  PROJECT,
  FILTER,
  MAP_ROWS,
  LIMIT,
  COUNT_ROWS,
  ROW_OFFSETS,
  NUMBER_ROWS,
  REBATCH,
  FOLD,
  MERGE,
  FINISH,
];
