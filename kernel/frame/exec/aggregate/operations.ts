import type { Operation } from "../../../graph/operation.ts";
import { MERGE } from "./final.ts";
import { CONTEND } from "./group-top-k.ts";
import { DEAL_PARTS, FOLD } from "./partial.ts";
import { FILL_BINS } from "./resample.ts";
import { HEADS_OF_RUNS } from "./top.ts";
import { LOOK_UP } from "./transform.ts";

export const GROUPING_OPERATIONS: readonly Operation[] = [
  FOLD,
  DEAL_PARTS,
  MERGE,
  LOOK_UP,
  CONTEND,
  HEADS_OF_RUNS,
  FILL_BINS,
];
