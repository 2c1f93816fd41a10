import { DaskError } from "../../base/errors.ts";
import { STANDS_FOR_VALUES } from "../../base/opaque.ts";
import { type View, VIEW } from "../../base/views.ts";
import {
  call,
  column,
  type Expression,
  expressionText,
  type FunctionName,
  type Literal,
  literal,
} from "../../frame/expr/expression.ts";
import { Collection } from "../collection.ts";
import { Viewed } from "../viewed.ts";
import { type ColumnMethods, defineColumnMethods } from "./column-methods.ts";
import { definePairReducers, defineReducers, type PairReducers, type Reducer, type Reducers } from "./reducers.ts";
import { type Windowed, windowExpression } from "./window-methods.ts";
import { Reduction } from "./reduction.ts";

export type ColumnOperand = ColumnExpression | Literal | Reduction<unknown>;

export interface ColumnExpression
  extends
    ColumnMethods<ColumnOperand, ColumnExpression>,
    Reducers<ColumnExpression>,
    PairReducers<ColumnExpression, ColumnExpression> {}

/** A computation on the columns of whichever frame it is handed to. */
export class ColumnExpression extends Viewed {
  static {
    defineColumnMethods(this);
    defineReducers(this);
    definePairReducers(this, (self, other, reducer) => self.reduce((values) => reducer(values, expressionOf(other))));
  }

  /**
   * @param source A choice is made from its cases when it is first needed. A #private field could not travel to workers.
   * @internal
   */
  constructor(/** @internal */ private source: Expression | Case) {
    super();
  }

  /** @internal */
  get expression(): Expression {
    return "kind" in this.source ? this.source : (this.source = choiceOf(this.source, literal(null)));
  }

  /** @internal */
  applyOperator(name: FunctionName, operands: readonly unknown[], option?: unknown): ColumnExpression {
    return new ColumnExpression(call(name, operands.map(expressionOf), option));
  }

  /** @internal */
  applyWindow(make: Windowed): ColumnExpression {
    return new ColumnExpression(windowExpression(make, this.expression));
  }

  /** @internal */
  reduce(reducer: Reducer): ColumnExpression {
    return new ColumnExpression(reducer(this.expression));
  }

  /** @internal */
  override get [STANDS_FOR_VALUES](): boolean {
    return true;
  }

  /** @internal */
  [VIEW](): View {
    return { kind: "text", text: expressionText(this.expression) };
  }
}

/** The last case of a choice. Cases are linked, so that adding one copies none. */
interface Case {
  readonly condition: Expression;
  readonly value: Expression;
  readonly earlier?: Case;
}

function choiceOf(last: Case, fallback: Expression): Expression {
  let choice = fallback;
  for (let each: Case | undefined = last; each; each = each.earlier)
    choice = call("where", [each.condition, each.value, choice]);
  return choice;
}

/** A choice that `when` began. Rows that meet no condition are missing, unless `otherwise` says. */
export class When extends ColumnExpression {
  /** @internal */
  constructor(/** @internal */ private readonly lastCase: Case) {
    super(lastCase);
  }

  when(condition: ColumnExpression, value: ColumnOperand): When {
    return new When({ condition: expressionOf(condition), value: expressionOf(value), earlier: this.lastCase });
  }

  otherwise(value: ColumnOperand): ColumnExpression {
    return new ColumnExpression(choiceOf(this.lastCase, expressionOf(value)));
  }
}

/** @internal */
export function expressionOf(operand: unknown): Expression {
  if (operand instanceof ColumnExpression) return operand.expression;
  if (operand instanceof Reduction) return operand.expression;
  if (operand instanceof Collection) {
    throw new DaskError('A lazy value cannot be used here. Use col("name") for a column, or compute the value first.');
  }
  return literal(operand);
}

/** The column of that name. */
export function col(name: string): ColumnExpression {
  return new ColumnExpression(column(name));
}

/** The same value in every row. */
export function lit(value: Literal): ColumnExpression {
  return new ColumnExpression(literal(value));
}

/** `when(a, x).when(b, y).otherwise(z)` gives each row the value of the first condition that it meets. */
export function when(condition: ColumnExpression, value: ColumnOperand): When {
  return new When({ condition: expressionOf(condition), value: expressionOf(value) });
}
