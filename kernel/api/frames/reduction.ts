import { DaskError } from "../../base/errors.ts";
import {
  call,
  column,
  type Expression,
  type FunctionName,
  type Literal,
  type NamedExpression,
} from "../../frame/expr/expression.ts";
import { Aggregate, WHOLE_FRAME } from "../../frame/plan/aggregate.ts";
import { resolve, whenResolvable } from "../../frame/plan/align.ts";
import { scalarOf } from "../../frame/plan/broadcast.ts";
import { whenKnown } from "../../frame/plan/deferred.ts";
import type { FrameExpr } from "../../frame/plan/frame-expr.ts";
import { operate } from "../../frame/plan/operate.ts";
import { withColumns } from "../../frame/plan/reshape.ts";
import { defineOperators, type Operators } from "../operators.ts";
import { FRAME_ASSEMBLIES } from "./assemblies.ts";
import { ColumnExpression, expressionOf } from "./column-expression.ts";
import { frameOperandOf } from "./dataframe.ts";
import type { AnyValue } from "./frame.ts";
import { FrameCollection } from "./frame-collection.ts";
import { Series } from "./series.ts";

export interface Reduction<Result> extends Operators<
  Literal | Reduction<unknown>,
  Reduction<Result extends number ? AnyValue : Result>
> {}

/** A lazy reduction of a series, which computes to one value, or of a frame, to a value for each column. */
export class Reduction<Result> extends FrameCollection<Result> {
  static {
    defineOperators(this);
  }

  /** @internal */
  protected readonly title = "Reduction";

  /** @internal */
  protected readonly assembledBy;

  /**
   * @param expr A frame of one row.
   * @param field The only one of its fields, for a reduction to one value.
   * @internal
   */
  constructor(
    expr: FrameExpr,
    /** @internal */ readonly field: string | undefined,
  ) {
    super(expr);
    this.assembledBy = FRAME_ASSEMBLIES[field === undefined ? "row" : "scalar"];
  }

  /** @internal */
  static of<Result>(frame: FrameExpr, outputs: readonly NamedExpression[], shape: "scalar" | "row"): Reduction<Result> {
    const expr = whenKnown([frame], (known) => new Aggregate(known, WHOLE_FRAME, outputs));
    return new Reduction(expr, shape === "scalar" ? outputs[0][0] : undefined);
  }

  /**
   * The value as an operand of a column.
   * @internal
   */
  get expression(): Expression {
    if (this.field !== undefined) return scalarOf(this.expr, this.field);
    throw new DaskError('A reduction of a frame has a value for each column. Reduce one, as in df.col("x").mean().');
  }

  /** @internal */
  applyOperator(name: FunctionName, operands: readonly unknown[]): unknown {
    const [{ field }, [, ...others]] = [this, operands];
    const [other] = others;
    if (other instanceof Series || other instanceof ColumnExpression) return other.applyOperator(name, operands);
    if (field === undefined) return this.over(operate(this.expr, name, ...others.map(frameOperandOf)));
    const expression = call(name, [column(field), ...others.map(expressionOf)]);
    return this.over(
      whenResolvable(this.expr, [expression], (row, [source]) => {
        const resolved = resolve(row, source);
        return withColumns(resolved.frame, [[field, resolved.expression]]);
      }),
    );
  }

  /** @internal */
  protected over(expr: FrameExpr): Reduction<Result> {
    return new Reduction(expr, this.field);
  }
}
