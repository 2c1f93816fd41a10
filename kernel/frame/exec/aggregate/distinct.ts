// The distinct values of a column.
import { aggregate, call, column } from "../../expr/expression.ts";
import { Aggregate, WHOLE_FRAME } from "../../plan/aggregate.ts";
import type { FrameExpr } from "../../plan/frame-expr.ts";
import { Project, unchanged } from "../../plan/project.ts";
import { withColumns } from "../../plan/reshape.ts";
import { dropDuplicates } from "../shuffle/distinct.ts";
import { sortValues } from "../sort/sort.ts";
import { transformed } from "./transform.ts";

export interface ValueCountsOptions {
  /** Whether the counts are in order, as they are unless this is false. Values otherwise come as they first appear. */
  readonly sort?: boolean;
  /** Whether the rarest value comes first. */
  readonly ascending?: boolean;
  /** Whether to leave out missing values, as is done unless this is false. */
  readonly dropna?: boolean;
  /** Whether to give each value's share of the rows in place of its count. */
  readonly normalize?: boolean;
}

/** In order of first appearance, with a missing value if there is one. */
export function unique(frame: FrameExpr, name: string): FrameExpr {
  return dropDuplicates(new Project(frame, [unchanged(name)], 0), [name], "first");
}

/** Indexed by the values. Those of equal count come as they first appear. */
export function valueCounts(frame: FrameExpr, name: string, options: ValueCountsOptions = {}): FrameExpr {
  const { sort = true, ascending = false, dropna = true, normalize = false } = options;
  const label = normalize ? "proportion" : "count";
  const result = label === name ? `${name}_size` : label;
  const sizes = new Aggregate(frame, { keys: [name], sort: false, dropna }, [
    [result, aggregate("size", [])],
  ]).inOrder();
  const counts = sort ? sortValues(sizes, [result], [ascending]) : sizes;
  if (!normalize) return counts;
  const shares = transformed(counts, WHOLE_FRAME, [call("div", [column(result), aggregate("sum", [column(result)])])]);
  return withColumns(shares.frame, [[result, shares.expressions[0]]]);
}
