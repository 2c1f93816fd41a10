// Finds the row groups and pages whose statistics rule out a condition.
import { missingColumn } from "../../../compute/convert/arrow-columns.ts";
import { columnToList } from "../../../compute/convert/to-values.ts";
import type { KeyFilter } from "../../../compute/hash/key-filter.ts";
import { isValid } from "../../../compute/select/validity.ts";
import { bind } from "../../../frame/expr/bind.ts";
import { Evaluator } from "../../../frame/expr/evaluator.ts";
import {
  call,
  column,
  columnsIn,
  type Expression,
  literal,
  type Literal,
  rewrite,
} from "../../../frame/expr/expression.ts";
import { balanced, mapNodes } from "../../../frame/expr/walk.ts";
import { fieldIndex } from "../../../frame/plan/schema.ts";
import type { Column } from "../../../values/column.ts";
import { isFloat } from "../../../values/numeric-types.ts";
import type { DataType, Schema } from "../../../values/types.ts";
import { type Extents, hasExtents, typeOfBounds } from "./statistics.ts";

const LEAST = column("least");
const GREATEST = column("greatest");

/** Each value of an `isin` costs a pass over the bounds. */
const MOST_VALUES = 1000;

const MIRRORED = new Map(Object.entries({ eq: "eq", lt: "gt", le: "ge", gt: "lt", ge: "le" }));

/** Compares a column with some values, none of which is null. Only "eq" may have several, of which any will do. */
export interface Comparison {
  readonly op: string;
  readonly values: readonly Literal[];
}

export function comparisonOf(condition: Expression): Comparison | undefined {
  if (condition.kind !== "call") return undefined;
  const { name, args, option } = condition;
  const [a, b] = args;
  const by = (op: string, values: readonly Literal[]): Comparison | undefined =>
    values.includes(null) || values.length > MOST_VALUES ? undefined : { op, values };
  if (name === "isin" && a.kind === "column") return by("eq", option as Literal[]);
  const mirrored = MIRRORED.get(name);
  if (!mirrored) return undefined;
  if (a.kind === "column" && b.kind === "literal") return by(name, [b.value]);
  return a.kind === "literal" && b.kind === "column" ? by(mirrored, [a.value]) : undefined;
}

/** A balanced tree, since there may be a thousand. */
export function allOf(conditions: readonly Expression[]): Expression {
  return balanced(conditions, (a, b) => call("and", [a, b]));
}

/** For each of `count` row groups or pages, whether none of its rows can pass. */
export function ruledOut(
  condition: Expression,
  schema: Schema,
  count: number,
  extentsOf: (field: number) => Extents,
): boolean[] {
  const sidesOf = (node: Expression): readonly Expression[] =>
    node.kind === "call" && (node.name === "and" || node.name === "or") ? node.args : [];
  const judge = (node: Expression, [a, b]: (boolean[] | undefined)[]): boolean[] => {
    if (a && b && node.kind === "call") return a.map((is, at) => (node.name === "and" ? is || b[at] : is && b[at]));
    const fields = Array.from(columnsIn(node), (name) => fieldIndex(schema, name) as number);
    const type = fields.length === 1 ? schema.fields[fields[0]].type : undefined;
    return type && hasExtents(type) ? failsFor(node, type, extentsOf(fields[0])) : Array<boolean>(count).fill(false);
  };
  return mapNodes(condition, judge, sidesOf);
}

/** For a condition on one column. */
function failsFor(condition: Expression, type: DataType, extents: Extents): boolean[] {
  const onLeast = rewrite(condition, (node) => (node.kind === "column" ? LEAST : node));
  const failsPresent = failsBetween(onLeast, type, extents.columns);
  // Statistics do not count a NaN, which is a missing value too.
  if (!isFloat(type.kind) && extents.nulls.every((nulls) => nulls === 0)) return failsPresent;
  const [keepsMissing] = holds(onLeast, [missingColumn(type, 1)]);
  return extents.nulls.map((nulls, at) =>
    keepsMissing
      ? nulls === 0 && !isFloat(type.kind) && failsPresent[at]
      : nulls === extents.rows[at] || failsPresent[at],
  );
}

/** Whether every value between the bounds fails. The frame's own operators decide, so they agree with the filter. */
function failsBetween(condition: Expression, type: DataType, bounds: readonly Column[]): boolean[] {
  const [least, greatest] = bounds;
  const all = (isSo: boolean): boolean[] => Array<boolean>(least.length).fill(isSo);
  const isOfColumn = condition.kind === "call" && condition.args[0] === LEAST;
  if (isOfColumn && condition.name === "isna") return all(true);
  const comparison = comparisonOf(condition);
  if (type.kind === "ordered" && comparison?.op !== "eq") return all(false);
  const isOrdered = call("le", [LEAST, GREATEST]);
  if (comparison) {
    const misses = comparison.values.map((value) => missing(comparison.op, value));
    return holds(allOf([isOrdered, ...misses]), bounds);
  }
  const range = isOfColumn && condition.name === "mayMatch" ? (condition.option as KeyFilter).range : undefined;
  if (range) {
    const outside = all(true).map((_, at) => least.values[at] > range[1] || greatest.values[at] < range[0]);
    return outside.includes(true) ? holds(isOrdered, bounds).map((isSo, at) => isSo && outside[at]) : outside;
  }
  // Any other condition is known where all values are the same. The two zeros of a float are equal, and yet differ.
  if (isFloat(type.kind) || typeOfBounds(type) !== type) return all(false);
  const constant = holds(call("eq", [LEAST, GREATEST]), bounds).map((isSame, at) => isSame && isValid(least, at));
  return constant.includes(true) ? holds(condition, bounds).map((passes, at) => constant[at] && !passes) : constant;
}

function missing(op: string, value: Literal): Expression {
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

/** A comparison is false where a bound is missing, as a NaN is. */
function holds(expression: Expression, bounds: readonly Column[]): boolean[] {
  const fields = ["least", "greatest"].map((name) => ({ name, type: bounds[0].type }));
  using evaluator = new Evaluator([bind(expression, { fields, indexLevels: 0 })]);
  const [result] = evaluator.evaluate({ length: bounds[0].length, columns: bounds });
  return columnToList(result).map((value) => value === true);
}
