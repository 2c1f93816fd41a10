// Finds the frame whose rows a series, or several, can be computed from.
import { DaskError } from "../base/errors.ts";
import { column, columnsIn, type Formula, formulaText, isColumn } from "./formula/formula.ts";
import type { FrameExpr } from "./frame-expr.ts";
import { Filter } from "./nodes/filter.ts";
import { MapRows, type RowFunction } from "./nodes/map-rows.ts";
import { Project } from "./nodes/project.ts";
import { fieldNames, HIDDEN } from "./schema.ts";

/** A formula of the rows of one frame. */
export interface FrameColumn {
  readonly frame: FrameExpr;
  readonly formula: Formula;
}

/** What a column can be computed from. A bare formula reads whichever frame it is given to. */
export type ColumnSource = Formula | FrameColumn | RowFunction;

let hiddenNames = 0;

export function hiddenName(): string {
  return `${HIDDEN}${hiddenNames++}`;
}

/** The source as a formula of the rows of `frame`, to which hidden columns may have to be added. */
export function resolve(frame: FrameExpr, source: ColumnSource, mayHaveFewerRows = true): FrameColumn {
  if ("kind" in source) return { frame, formula: source };
  if ("fn" in source) {
    const name = hiddenName();
    return { frame: new MapRows(frame, name, source), formula: column(name) };
  }
  const { formula } = source;
  if (passesOn(frame, source.frame, [...columnsIn(formula)], mayHaveFewerRows)) return { frame, formula };
  if (passesOn(source.frame, frame, fieldNames(frame.schema), false)) return source;
  if (source.frame instanceof MapRows && source.frame.mapping.of !== undefined) {
    // A function's column can be computed again on any frame that has what the function reads.
    const { inputs, column: name, mapping } = source.frame;
    let base = frame;
    for (const needed of columnsIn(formula).add(mapping.of as string)) {
      if (needed !== name) base = resolve(base, { frame: inputs[0], formula: column(needed) }, mayHaveFewerRows).frame;
    }
    return { frame: source.frame.withInputs([base]), formula };
  }
  throw new DaskError(
    `The series ${formulaText(formula)} belongs to another frame, or to one whose rows or columns have since changed. ` +
      'Use col("name") for a column of the frame at hand.',
  );
}

/** Whether `frame` comes from `ancestor` row by row, with the named columns as they were. */
function passesOn(frame: FrameExpr, ancestor: FrameExpr, names: readonly string[], mayFilter: boolean): boolean {
  for (let node = frame; node !== ancestor; [node] = node.inputs) {
    if (!keeps(node, names, mayFilter)) return false;
  }
  return true;
}

function keeps(node: FrameExpr, names: readonly string[], mayFilter: boolean): boolean {
  if (node instanceof Filter) return mayFilter && names.every((name) => node.kept.has(name));
  if (!(node instanceof Project)) return node.onlyAddsColumns;
  const kept = new Set(node.outputs.flatMap(([name, formula]) => (isColumn(formula, name) ? [name] : [])));
  return names.every((name) => kept.has(name));
}
