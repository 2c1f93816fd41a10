import type { DatetimeOptions } from "../../frame/expr/time/rules.ts";
import { checkArgument } from "./arguments.ts";
import { ColumnExpression } from "./column-expression.ts";
import { evaluated, lazy } from "./eager.ts";
import type { ComputedSeries } from "./frame.ts";
import { Series } from "./series.ts";

/** Makes timestamps of text or numbers. Text with an offset is converted to UTC. */
export function toDatetime(values: ColumnExpression, options?: DatetimeOptions): ColumnExpression;
export function toDatetime(values: Series, options?: DatetimeOptions): Series;
export function toDatetime(values: ComputedSeries, options?: DatetimeOptions): ComputedSeries;
export function toDatetime(values: unknown, options: DatetimeOptions = {}): unknown {
  const column = lazy(values) as Series | ColumnExpression;
  checkArgument(values, column instanceof Series || column instanceof ColumnExpression, 'a series or col("name")');
  const times = column.applyOperator("toDatetime", [column], { ...options });
  return column === values ? times : evaluated(times);
}
