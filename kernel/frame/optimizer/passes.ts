import type { Pass, Rules } from "../../plan/expr.ts";
import { FrameExpr } from "../plan/frame-expr.ts";
import { aggregateBeforeJoins } from "./aggregate-before-joins.ts";
import { coalescePartitions } from "./coalesce-partitions.ts";
import { dropGroupSorts } from "./drop-group-sorts.ts";
import { flattenConcats } from "./flatten-concats.ts";
import { planJoins } from "./joins/plan-joins.ts";
import { materializeShared } from "./materialize-shared.ts";
import { mergeProjections } from "./merge-projections.ts";
import { mergeReductions } from "./merge-reductions.ts";
import { pruneColumns } from "./prune-columns.ts";
import { pushFilters } from "./push-filters.ts";
import { pushLimits } from "./push-limits.ts";
import { rescanSources } from "./rescan-sources.ts";
import { restoreOrder } from "./restore-order.ts";
import { simplifyOuterJoins } from "./simplify-outer-joins.ts";

/** Each rule runs once, in this order. */
export const FRAME_PASSES: readonly Pass[] = [
  // These decide what is shared, since no later rule changes a step for one of several readers.
  flattenConcats,
  mergeReductions,
  rescanSources,
  // Rows are dropped before order is paid for.
  simplifyOuterJoins,
  pushFilters,
  pushLimits,
  restoreOrder,
  dropGroupSorts,
  // Columns are dropped once every step that reads one is in its place.
  pruneColumns,
  mergeProjections,
  // These go by estimates, which need the final filters and columns.
  aggregateBeforeJoins,
  materializeShared,
  coalescePartitions,
  planJoins,
];

export const frameRules: Rules = (node) => (node instanceof FrameExpr ? FRAME_PASSES : []);
