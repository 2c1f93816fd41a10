import type { Pass } from "../../plan/expr.ts";
import { flattenConcats } from "./flatten-concats.ts";
import { mergeProjections } from "./merge-projections.ts";
import { mergeReductions } from "./merge-reductions.ts";
import { pruneColumns } from "./prune-columns.ts";
import { pushFilters } from "./push-filters.ts";
import { pushLimits } from "./push-limits.ts";
import { rescanForScalars } from "./rescan-for-scalars.ts";
import { restoreOrder } from "./restore-order.ts";

/**
 * Every rule, in order. The rules import the nodes, so it is the leaves of a plan that name them, and not `FrameExpr`.
 * Rows are dropped before order is paid for, and columns once every step that reads one is in its place.
 */
export function framePasses(): Pass[] {
  return [
    flattenConcats,
    mergeReductions,
    rescanForScalars,
    pushFilters,
    pushLimits,
    restoreOrder,
    pruneColumns,
    mergeProjections,
  ];
}
