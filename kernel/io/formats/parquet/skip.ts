// Finds the row groups whose statistics rule out a filter.
import { columnToList } from "../../../compute/convert/to-values.ts";
import { bind } from "../../../frame/expr/bind.ts";
import { Evaluator } from "../../../frame/expr/evaluator.ts";
import { call, column, type Expression, literal, type Literal } from "../../../frame/expr/expression.ts";
import type { Condition } from "../../../frame/plan/source.ts";
import type { DataType } from "../../../values/types.ts";
import type { Dataset, PlacedGroup } from "./dataset.ts";
import { type Extents, extentsOf, hasExtents, typeOfBounds } from "./statistics.ts";

const LEAST = column("least");
const GREATEST = column("greatest");

/** Each value of an `isin` costs a pass over the groups. */
const MOST_VALUES = 1000;

export function groupsThatMayPass(
  dataset: Dataset,
  groups: readonly PlacedGroup[],
  conditions: readonly Condition[],
): readonly PlacedGroup[] {
  for (const { field, op, values } of conditions) {
    const own = dataset.schema.fields[field].type;
    if (own.kind === "ordered" && op !== "eq" && op !== "isin") continue;
    const type = typeOfBounds(own);
    if (groups.length === 0 || !hasExtents(type) || values.length > MOST_VALUES) continue;
    const extents = extentsOf(dataset, groups, field);
    const isOrdered = holds(call("le", [LEAST, GREATEST]), extents, type);
    const misses = values.map((value) => holds(missing(op, value), extents, type));
    const isRuledOut = ({ rows }: PlacedGroup, at: number): boolean =>
      extents.nulls[at] === rows || (isOrdered[at] && misses.every((isMissed) => isMissed[at]));
    groups = groups.filter((group, at) => !isRuledOut(group, at));
  }
  return groups;
}

/** True where no value between the bounds passes. The frame's own operators decide, so they agree with the filter. */
function missing(op: Condition["op"], value: Literal): Expression {
  const compare = (bound: Expression, by: "lt" | "le" | "gt" | "ge"): Expression => call(by, [bound, literal(value)]);
  switch (op) {
    case "lt":
      return compare(LEAST, "ge");
    case "le":
      return compare(LEAST, "gt");
    case "gt":
      return compare(GREATEST, "le");
    case "ge":
      return compare(GREATEST, "lt");
    default:
      return call("or", [compare(LEAST, "gt"), compare(GREATEST, "lt")]);
  }
}

/** False where a bound is missing, as a NaN is. */
function holds(expression: Expression, extents: Extents, type: DataType): boolean[] {
  const fields = ["least", "greatest"].map((name) => ({ name, type }));
  using evaluator = new Evaluator([bind(expression, { fields, indexLevels: 0 })]);
  return columnToList(evaluator.evaluate(extents)[0]).map((value) => value === true);
}
