// Finds the frame whose rows a series, or several, can be computed from.
import { liftWindows } from "../exec/window/lift.ts";
import { column, columnsIn, type Formula, isColumn, type NamedFormula } from "../expr/expression.ts";
import { scalarsIn, withRows, withScalars } from "./broadcast.ts";
import { whenKnown } from "./deferred.ts";
import { Filter } from "./filter.ts";
import type { FrameExpr } from "./frame-expr.ts";
import { type Alignment, alignOnIndex } from "./index/aligned.ts";
import { MapRows, type RowFunction } from "./map-rows.ts";
import { addColumns, Project } from "./project.ts";
import { fieldIndex, fieldNames, hasKnownColumns, HIDDEN } from "./schema.ts";
import { Zip } from "./zip.ts";

/** A formula of the rows of one frame. */
export interface FrameColumn {
  readonly frame: FrameExpr;
  readonly formula: Formula;
}

export interface FrameColumns {
  readonly frame: FrameExpr;
  readonly formulas: readonly Formula[];
}

/** What a column can be computed from. A bare formula reads whichever frame it is given to. */
export type ColumnSource = Formula | FrameColumn | RowFunction;

/** Each step of a series checks its whole formula, so a larger one becomes a column, and a loop stays linear. */
const MOST_TERMS = 128;

let hiddenNames = 0;

export function hiddenName(): string {
  return `${HIDDEN}${hiddenNames++}`;
}

/** `whenKnown` for a frame and for every frame that the sources rest on. */
export function whenResolvable(
  frame: FrameExpr,
  sources: readonly ColumnSource[],
  build: (frame: FrameExpr, sources: readonly ColumnSource[]) => FrameExpr,
): FrameExpr {
  const others = framesOf(sources);
  return whenKnown([frame, ...others], (known, ...knownOthers) => {
    const now = new Map(others.map((other, at) => [other, knownOthers[at]]));
    const moved = (source: ColumnSource): ColumnSource =>
      "kind" in source
        ? withRows(source, now)
        : "fn" in source
          ? source
          : { ...source, frame: now.get(source.frame) as FrameExpr };
    return build(known, sources.map(moved));
  });
}

function framesOf(sources: readonly ColumnSource[]): FrameExpr[] {
  const of = (source: ColumnSource): FrameExpr[] =>
    "kind" in source ? scalarsIn(source).map(({ row }) => row) : "fn" in source ? [] : [source.frame];
  return [...new Set(sources.flatMap(of))];
}

/** Makes a series at once if the columns are known. Otherwise the series is a hidden column of a deferred frame. */
export function derive(
  frame: FrameExpr,
  sources: readonly ColumnSource[],
  make: (frame: FrameExpr, sources: readonly ColumnSource[]) => FrameColumn,
): FrameColumn {
  if ([frame, ...framesOf(sources)].every(({ schema }) => hasKnownColumns(schema))) return make(frame, sources);
  const name = hiddenName();
  const deferred = whenResolvable(frame, sources, (...known) => {
    const made = make(...known);
    return addColumns(made.frame, [[name, made.formula]]);
  });
  return { frame: deferred, formula: column(name) };
}

/** A series that is one formula of several sources. */
export function combine(
  base: FrameExpr,
  sources: readonly ColumnSource[],
  make: (operands: readonly Formula[]) => Formula,
  how: Alignment,
): FrameColumn {
  return derive(base, sources, (frame, known) => {
    let formulas: Formula[] = [];
    for (const source of known) {
      if ("frame" in source) {
        const other = { frame: source.frame, formulas: [source.formula] };
        // Rows that only the other side has are missing here, and must not be filled in by a formula computed later.
        if (how === "outer" && !withSameRows(frame, other)) ({ frame, formulas } = materialized(frame, formulas));
        const attached = attach(frame, other, how);
        frame = attached.frame;
        formulas.push(attached.formulas[0]);
      } else {
        const resolved = resolve(frame, source);
        frame = resolved.frame;
        formulas.push(resolved.formula);
      }
    }
    const result = resolve(frame, make(formulas));
    if (result.formula.size <= MOST_TERMS) return result;
    const kept = materialized(result.frame, [result.formula]);
    return { frame: kept.frame, formula: kept.formulas[0] };
  });
}

function materialized(frame: FrameExpr, formulas: readonly Formula[]): { frame: FrameExpr; formulas: Formula[] } {
  const added: NamedFormula[] = [];
  const plain = formulas.map((formula) => {
    if (formula.kind === "column" || formula.kind === "literal") return formula;
    added.push([hiddenName(), formula]);
    return column(added[added.length - 1][0]);
  });
  return { frame: added.length > 0 ? addColumns(frame, added) : frame, formulas: plain };
}

/** The source as a formula of the rows of `frame`, to which hidden columns may have to be added. */
export function resolve(frame: FrameExpr, source: ColumnSource): FrameColumn {
  if ("kind" in source) return liftWindows({ frame: withScalars(frame, [source]), formula: source }, hiddenName);
  if ("fn" in source) {
    const name = hiddenName();
    return { frame: new MapRows(frame, name, source), formula: column(name) };
  }
  const { formula } = source;
  if (passesOn(frame, source.frame, [...columnsIn(formula)], true)) return { frame, formula };
  if (source.frame instanceof MapRows && !passesOn(source.frame, frame, fieldNames(frame.schema), false)) {
    // A repeatable function of one column can be computed again on any frame that has that column.
    const { inputs, column: name, mapping } = source.frame;
    const read =
      mapping.of === undefined ? [] : [...columnsIn(formula).add(mapping.of)].filter((each) => each !== name);
    const canReplay = read.length > 0 && fieldIndex(frame.schema, name) === undefined;
    if (canReplay && passesOn(frame, inputs[0], read, true) && !source.frame.cache.isNeeded)
      return { frame: source.frame.replayedOn(frame), formula };
  }
  const attached = attach(frame, { frame: source.frame, formulas: [formula] }, "left");
  return { frame: attached.frame, formula: attached.formulas[0] };
}

/** A frame with every field of `frame`, and the other's formulas as formulas of that. */
export function attach(frame: FrameExpr, other: FrameColumns, how: Alignment): FrameColumns {
  const same = withSameRows(frame, other);
  if (same) return same;
  const hidden = other.formulas.map((formula): NamedFormula => [hiddenName(), formula]);
  return { frame: alignOnIndex(frame, other.frame, hidden, how), formulas: hidden.map(([name]) => column(name)) };
}

/** For frames that come row for row from one frame. Their labels need not be looked at. */
function withSameRows(frame: FrameExpr, other: FrameColumns): FrameColumns | undefined {
  const read = new Set<string>();
  for (const formula of other.formulas) columnsIn(formula, read);
  if (passesOn(frame, other.frame, [...read], false)) return { frame, formulas: other.formulas };
  if (passesOn(other.frame, frame, fieldNames(frame.schema), false)) return other;
  if (originOfRows(frame) !== originOfRows(other.frame)) return undefined;
  const hidden = other.formulas.map((formula): NamedFormula => [hiddenName(), formula]);
  return { frame: new Zip(frame, new Project(other.frame, hidden, 0)), formulas: hidden.map(([name]) => column(name)) };
}

/** The earliest frame that has the same rows and labels in the same places. */
export function originOfRows(frame: FrameExpr): FrameExpr {
  while (frame.keepsRows && frame.keepsLabels) [frame] = frame.inputs;
  return frame;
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
  const isKept = (name: string): boolean =>
    fieldIndex(node.schema, name) !== undefined && isColumn(node.formulaOf(name), name);
  return node.keepsLabels && names.every(isKept);
}
