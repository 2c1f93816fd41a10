// Kinds of nodes that several rules ask about.
import type { Expr } from "../../plan/expr.ts";
import { Join } from "../exec/join/join.ts";
import { Filter } from "../plan/filter.ts";
import { Project } from "../plan/project.ts";

export function isRowWise(node: Expr): boolean {
  return node instanceof Project || node instanceof Filter;
}

/** A join that asks nothing of how its sides are partitioned. */
export function isUnaligned(node: Expr): node is Join & { readonly isAligned: false } {
  return node instanceof Join && !node.isAligned;
}
