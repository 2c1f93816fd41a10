// The operations of a whole frame that are expressions of its columns.
import { DaskError } from "../../../base/errors.ts";
import { isNumericType } from "../../../values/numeric-types.ts";
import type { Schema } from "../../../values/types.ts";
import { isWindow } from "../../exec/window/lift.ts";
import { bind } from "../../expr/bind.ts";
import { call, column, type Expression, expressionText, literal, type NamedExpression } from "../../expr/expression.ts";
import { balanced, operandsFirst } from "../../expr/walk.ts";
import { resolve } from "../align.ts";
import { whenKnown, whenTyped } from "../deferred.ts";
import type { FrameExpr } from "../frame-expr.ts";
import { Project, unchanged } from "../project.ts";
import { filter, withColumns } from "../reshape.ts";
import { columnNames, indexNames } from "../schema.ts";
import { Zip } from "../zip.ts";

export interface DropnaOptions {
  /** The columns to look at. By default, all. */
  readonly subset?: readonly string[];
  /** Whether a row goes if "any" of them is missing, as by default, or only if "all" are. */
  readonly how?: "any" | "all";
  /** Keeps the rows that have at least so many values. */
  readonly thresh?: number;
}

/** Each window adds a step that lists every column of its frame, so a wider frame is done in parts of so many columns. */
const MOST_WINDOWS = 32;

/** Replaces each column by an expression of it. */
export function mapColumns(input: FrameExpr, make: (values: Expression, schema: Schema) => Expression): FrameExpr {
  return whenTyped([input], (known) => {
    const outputs = columnNames(known.schema).map((name): NamedExpression => [name, make(column(name), known.schema)]);
    if (outputs.length <= MOST_WINDOWS || !outputs.some(([, expression]) => operandsFirst(expression).some(isWindow)))
      return computed(known, outputs);
    const parts = Array.from({ length: Math.ceil(outputs.length / MOST_WINDOWS) }, (_, at) => {
      const own = outputs.slice(at * MOST_WINDOWS, (at + 1) * MOST_WINDOWS);
      const index = at === 0 ? indexNames(known.schema) : [];
      return computed(new Project(known, [...index, ...own.map(([name]) => name)].map(unchanged), index.length), own);
    });
    return balanced(parts, (left, right) => new Zip(left, right));
  });
}

function computed(frame: FrameExpr, expressions: readonly NamedExpression[]): FrameExpr {
  const outputs = expressions.map(([name, expression]): NamedExpression => {
    ({ frame, expression } = resolve(frame, expression));
    return [name, expression];
  });
  return withColumns(frame, outputs);
}

/** Fills the columns that can hold the value. Numbers do not fill bools, nor bools numbers. */
export function fillAll(input: FrameExpr, value: Expression): FrameExpr {
  return whenTyped([input], (frame) => {
    const filled = (values: Expression): Expression => call("fillna", [values, value]);
    const canHold = (values: Expression): boolean => {
      const [own, given] = [values, value].map((expression) => bind(expression, frame.schema).type.kind);
      if (isNumericType(own) && isNumericType(given)) return (own === "bool") === (given === "bool");
      try {
        return Boolean(bind(filled(values), frame.schema));
      } catch (error) {
        if (error instanceof DaskError) return false;
        throw error;
      }
    };
    if (!columnNames(frame.schema).map(column).some(canHold))
      throw new DaskError(`No column can hold ${expressionText(value)}.`);
    return mapColumns(frame, (values) => (canHold(values) ? filled(values) : values));
  });
}

export function roundAll(input: FrameExpr, decimals: number): FrameExpr {
  return mapColumns(input, (values, schema) => {
    const { kind } = bind(values, schema).type;
    return isNumericType(kind) || kind === "decimal" || kind === "unknown" ? call("round", [values], decimals) : values;
  });
}

export function dropna(input: FrameExpr, { subset, how, thresh }: DropnaOptions): FrameExpr {
  return whenKnown([input], (frame) => {
    const names = subset ?? columnNames(frame.schema);
    const fewest = thresh ?? (how === "all" ? 1 : names.length);
    const missing = names.map((name) => call("isna", [column(name)]));
    const joined = (op: "or" | "add", none: false | 0): Expression =>
      balanced([literal(none), ...missing], (a, b) => call(op, [a, b]));
    const condition =
      fewest === names.length
        ? call("not", [joined("or", false)])
        : call("le", [joined("add", 0), literal(names.length - fewest)]);
    return filter(frame, condition);
  });
}
