import type { Pass, Rules } from "../../plan/expr.ts";
import { FrameExpr } from "../plan/frame-expr.ts";
import { coalescePartitions } from "./coalesce-partitions.ts";
import { flattenConcats } from "./flatten-concats.ts";
import { mergeProjections } from "./merge-projections.ts";
import { mergeReductions } from "./merge-reductions.ts";
import { pruneColumns } from "./prune-columns.ts";
import { pushFilters } from "./push-filters.ts";
import { pushLimits } from "./push-limits.ts";
import { rescanForScalars } from "./rescan-for-scalars.ts";
import { restoreOrder } from "./restore-order.ts";

/** Rows are dropped before order is paid for, and columns once every step that reads one is in its place. */
export const FRAME_PASSES: readonly Pass[] = [
  flattenConcats,
  mergeReductions,
  rescanForScalars,
  pushFilters,
  pushLimits,
  restoreOrder,
  pruneColumns,
  mergeProjections,
  coalescePartitions,
];

export const frameRules: Rules = (node) => (node instanceof FrameExpr ? FRAME_PASSES : []);
