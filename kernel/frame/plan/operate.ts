// Whole frames as operands, and side by side.
import { call, column, type Expression, type FunctionName, literal, type NamedExpression } from "../expr/expression.ts";
import { attach, resolve, whenResolvable } from "./align.ts";
import { scalarOf, withScalars } from "./broadcast.ts";
import { whenKnown } from "./deferred.ts";
import type { FrameExpr } from "./frame-expr.ts";
import { unchanged } from "./project.ts";
import { withColumns } from "./reshape.ts";
import { columnNames } from "./schema.ts";

/** One value for every column, or a frame whose columns are matched by name. A frame `isRow` if it is a reduction. */
export type FrameOperand = Expression | { readonly frame: FrameExpr; readonly isRow: boolean };

export function operate(frame: FrameExpr, op: FunctionName, operand?: FrameOperand): FrameExpr {
  if (operand && "frame" in operand) {
    return whenKnown([frame, operand.frame], (left, right) => betweenFrames(left, op, right, operand.isRow));
  }
  return whenResolvable(frame, operand ? [operand] : [], (known, [source]) => {
    const other = source && resolve(known, source);
    const outputs = columnNames(known.schema).map((name): NamedExpression => [
      name,
      call(op, other ? [column(name), other.expression] : [column(name)]),
    ]);
    return withColumns(other?.frame ?? known, outputs);
  });
}

/** As in pandas, a column that one side lacks is missing there, and the columns are then sorted. */
function betweenFrames(left: FrameExpr, op: FunctionName, right: FrameExpr, isRow: boolean): FrameExpr {
  const [own, others] = [columnNames(left.schema), columnNames(right.schema)];
  const scalars = isRow ? others.map((name) => scalarOf(right, name)) : undefined;
  const { frame, expressions } = scalars
    ? { frame: withScalars(left, scalars), expressions: scalars }
    : attach(left, { frame: right, expressions: others.map(column) }, "outer");
  const sides = [
    new Map(own.map((name) => [name, column(name)])),
    new Map(others.map((name, at) => [name, expressions[at]])),
  ];
  const isSame = own.length === others.length && own.every((name, at) => name === others[at]);
  const names = isSame ? own : [...new Set([...own, ...others])].sort();
  return withColumns(
    frame,
    names.map((name) => [
      name,
      call(
        op,
        sides.map((side) => side.get(name) ?? literal(null)),
      ),
    ]),
  );
}

/** The columns of all the frames, with the labels of any. */
export function concatColumns([first, ...others]: readonly FrameExpr[]): FrameExpr {
  return others.reduce((left, right) => {
    const names = columnNames(right.schema);
    const { frame, expressions } = attach(left, { frame: right, expressions: names.map(column) }, "outer");
    const added = names.map((name, at): NamedExpression => [name, expressions[at]]);
    return withColumns(frame, [...columnNames(left.schema).map(unchanged), ...added]);
  }, first);
}
