// Finds the frame whose rows a series, or several, can be computed from.
import { liftWindows } from "../exec/window/lift.ts";
import { column, columnsIn, type Expression, isColumn, type NamedExpression } from "../expr/expression.ts";
import { scalarsIn, withRows, withScalars } from "./broadcast.ts";
import { whenKnown } from "./deferred.ts";
import { Filter } from "./filter.ts";
import { type FrameColumn, type FrameExpr, originOfRows } from "./frame-expr.ts";
import { type Alignment, alignOnIndex } from "./index/aligned.ts";
import { MapRows, type RowFunction } from "./map-rows.ts";
import { addColumns, Project } from "./project.ts";
import { fieldIndex, fieldNames, hasKnownColumns, hiddenName } from "./schema.ts";
import { Zip } from "./zip.ts";

export type { FrameColumn };

export interface FrameColumns {
  readonly frame: FrameExpr;
  readonly expressions: readonly Expression[];
}

/** What a column can be computed from. A bare expression reads whichever frame it is given to. */
export type ColumnSource = Expression | FrameColumn | RowFunction;

/** Each step of a series checks its whole expression, so a larger one becomes a column, and a loop stays linear. */
const MOST_NODES = 128;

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
    return addColumns(made.frame, [[name, made.expression]]);
  });
  return { frame: deferred, expression: column(name) };
}

/** A series that is one expression of several sources. */
export function combine(
  base: FrameExpr,
  sources: readonly ColumnSource[],
  make: (operands: readonly Expression[]) => Expression,
  how: Alignment,
): FrameColumn {
  return derive(base, sources, (frame, known) => {
    let expressions: Expression[] = [];
    for (const source of known) {
      if ("frame" in source) {
        const other = { frame: source.frame, expressions: [source.expression] };
        // Rows that only the other side has are missing here, and must not be filled in by an expression computed later.
        if (how === "outer" && !withSameRows(frame, other)) ({ frame, expressions } = materialized(frame, expressions));
        const attached = attach(frame, other, how);
        frame = attached.frame;
        expressions.push(attached.expressions[0]);
      } else {
        const resolved = resolve(frame, source);
        frame = resolved.frame;
        expressions.push(resolved.expression);
      }
    }
    const result = resolve(frame, make(expressions));
    if (result.expression.size <= MOST_NODES) return result;
    const kept = materialized(result.frame, [result.expression]);
    return { frame: kept.frame, expression: kept.expressions[0] };
  });
}

function materialized(
  frame: FrameExpr,
  expressions: readonly Expression[],
): { frame: FrameExpr; expressions: Expression[] } {
  const added: NamedExpression[] = [];
  const plain = expressions.map((expression) => {
    if (expression.kind === "column" || expression.kind === "literal") return expression;
    added.push([hiddenName(), expression]);
    return column(added[added.length - 1][0]);
  });
  return { frame: added.length > 0 ? addColumns(frame, added) : frame, expressions: plain };
}

/** The source as an expression of the rows of `frame`, to which hidden columns may have to be added. */
export function resolve(frame: FrameExpr, source: ColumnSource): FrameColumn {
  if ("kind" in source) return liftWindows({ frame: withScalars(frame, [source]), expression: source }, hiddenName);
  if ("fn" in source) {
    const name = hiddenName();
    return { frame: new MapRows(frame, name, source), expression: column(name) };
  }
  const { expression } = source;
  if (passesOn(frame, source.frame, [...columnsIn(expression)], true)) return { frame, expression };
  if (source.frame instanceof MapRows && !passesOn(source.frame, frame, fieldNames(frame.schema), false)) {
    // A repeatable function of one column can be computed again on any frame that has that column.
    const { inputs, column: name, mapping } = source.frame;
    const read =
      mapping.of === undefined ? [] : [...columnsIn(expression).add(mapping.of)].filter((each) => each !== name);
    const canReplay = read.length > 0 && fieldIndex(frame.schema, name) === undefined;
    if (canReplay && passesOn(frame, inputs[0], read, true) && !source.frame.cache.isNeeded)
      return { frame: source.frame.replayedOn(frame), expression };
  }
  const attached = attach(frame, { frame: source.frame, expressions: [expression] }, "left");
  return { frame: attached.frame, expression: attached.expressions[0] };
}

/** A frame with every field of `frame`, and the other's expressions as expressions of that. */
export function attach(frame: FrameExpr, other: FrameColumns, how: Alignment): FrameColumns {
  const same = withSameRows(frame, other);
  if (same) return same;
  const hidden = other.expressions.map((expression): NamedExpression => [hiddenName(), expression]);
  return { frame: alignOnIndex(frame, other.frame, hidden, how), expressions: hidden.map(([name]) => column(name)) };
}

/** For frames that come row for row from one frame. Their labels need not be looked at. */
function withSameRows(frame: FrameExpr, other: FrameColumns): FrameColumns | undefined {
  const read = new Set<string>();
  for (const expression of other.expressions) columnsIn(expression, read);
  if (passesOn(frame, other.frame, [...read], false)) return { frame, expressions: other.expressions };
  if (passesOn(other.frame, frame, fieldNames(frame.schema), false)) return other;
  if (originOfRows(frame) !== originOfRows(other.frame)) return undefined;
  const hidden = other.expressions.map((expression): NamedExpression => [hiddenName(), expression]);
  return {
    frame: new Zip(frame, new Project(other.frame, hidden, 0)),
    expressions: hidden.map(([name]) => column(name)),
  };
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
    fieldIndex(node.schema, name) !== undefined && isColumn(node.expressionOf(name), name);
  return node.keepsLabels && names.every(isKept);
}
