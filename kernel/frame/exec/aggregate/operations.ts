import type { Operation } from "../../../graph/operation.ts";
import { FINAL_AGGREGATE } from "./final.ts";
import { PARTIAL_GROUP_TOP } from "./group-top-k.ts";
import { PARTIAL_AGGREGATE, PARTITION_GROUPS } from "./partial.ts";
import { FILL_BINS } from "./resample.ts";
import { HEADS_OF_RUNS } from "./top.ts";
import { LOOK_UP } from "./transform.ts";

export const GROUPING_OPERATIONS: readonly Operation[] = [
  PARTIAL_AGGREGATE,
  PARTITION_GROUPS,
  FINAL_AGGREGATE,
  LOOK_UP,
  PARTIAL_GROUP_TOP,
  HEADS_OF_RUNS,
  FILL_BINS,
];
