// The operations of a whole frame that are formulas of its columns.
import { DaskError } from "../../base/errors.ts";
import { isNumericType } from "../../simd/numeric-types.ts";
import type { Schema } from "../../values/types.ts";
import { resolve } from "../align.ts";
import { bind } from "../formula/bind.ts";
import { call, column, type Formula, formulaText, literal, type NamedFormula } from "../formula/formula.ts";
import type { FrameExpr } from "../frame-expr.ts";
import { whenKnown, whenTyped } from "../nodes/deferred.ts";
import { filter, withColumns } from "../reshape.ts";
import { columnNames } from "../schema.ts";

export interface DropnaOptions {
  /** The columns to look at. By default, all. */
  readonly subset?: readonly string[];
  /** Whether a row goes if "any" of them is missing, as by default, or only if "all" are. */
  readonly how?: "any" | "all";
  /** Keeps the rows that have at least so many values. */
  readonly thresh?: number;
}

/** Replaces each column by a formula of it. */
export function mapColumns(input: FrameExpr, make: (values: Formula, schema: Schema) => Formula): FrameExpr {
  return whenTyped([input], (known) => {
    let frame = known;
    const outputs = columnNames(known.schema).map((name): NamedFormula => {
      const resolved = resolve(frame, make(column(name), known.schema));
      frame = resolved.frame;
      return [name, resolved.formula];
    });
    return withColumns(frame, outputs);
  });
}

/** Fills the columns that can hold the value. Numbers do not fill bools, nor bools numbers. */
export function fillAll(input: FrameExpr, value: Formula): FrameExpr {
  return whenTyped([input], (frame) => {
    const filled = (values: Formula): Formula => call("fillna", [values, value]);
    const canHold = (values: Formula): boolean => {
      const [own, given] = [values, value].map((formula) => bind(formula, frame.schema).type.kind);
      if (isNumericType(own) && isNumericType(given)) return (own === "bool") === (given === "bool");
      try {
        return Boolean(bind(filled(values), frame.schema));
      } catch (error) {
        if (error instanceof DaskError) return false;
        throw error;
      }
    };
    if (!columnNames(frame.schema).map(column).some(canHold))
      throw new DaskError(`No column can hold ${formulaText(value)}.`);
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
    const condition =
      fewest === names.length
        ? call("not", [balanced("or", [literal(false), ...missing])])
        : call("le", [
            balanced("add", [literal(0), ...missing.map((flag) => call("astype", [flag], "int32"))]),
            literal(names.length - fewest),
          ]);
    return filter(frame, condition);
  });
}

function balanced(op: "or" | "add", terms: readonly Formula[]): Formula {
  const half = terms.length >> 1;
  return half === 0 ? terms[0] : call(op, [balanced(op, terms.slice(0, half)), balanced(op, terms.slice(half))]);
}
