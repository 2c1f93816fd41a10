import { DaskError, refuseOptions } from "../../../base/errors.ts";
import { columnFromList } from "../../../compute/convert/from-values.ts";
import { castColumnExactly } from "../../../compute/elementwise/cast.ts";
import { concatBatches } from "../../../compute/select/concat.ts";
import { type Layer, taskLayer } from "../../../graph/layer.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { type StoredStream, Stream } from "../../../graph/stream.ts";
import type { Batch } from "../../../values/column.ts";
import { isNumericType } from "../../../values/numeric-types.ts";
import { type DataType, type Field, type Schema, STRING } from "../../../values/types.ts";
import { valueCounts } from "../../exec/aggregate/distinct.ts";
import { aggregate, call, column, type Expression, type NamedExpression } from "../../expr/expression.ts";
import { Aggregate, WHOLE_FRAME } from "../aggregate.ts";
import { whenTyped } from "../deferred.ts";
import { FrameExpr } from "../frame-expr.ts";
import { columnNames, makeSchema, UNNAMED } from "../schema.ts";

interface TableSpec {
  readonly labels: readonly string[];
  readonly type: DataType;
}

/** Takes one row of each input, and cuts all their values into columns with a row for each label. */
export const TABULATE = defineOperation<TableSpec>("frame.tabulate", ({ params: { labels, type }, inputs }) => {
  const rows = (inputs as StoredStream<Batch>[]).flatMap((input) => input.parts().filter(({ length }) => length > 0));
  const cells = rows
    .flatMap(({ columns }) => columns)
    .map((cell) => ({ length: 1, columns: [cell.type.kind === type.kind ? cell : castColumnExactly(cell, type)] }));
  const columns = [columnFromList(labels, STRING)];
  for (let at = 0; at < cells.length; at += labels.length)
    columns.push(...concatBatches(cells.slice(at, at + labels.length)).columns);
  return Stream.of([{ length: labels.length, columns }]);
});

class Tabulate extends FrameExpr {
  readonly name = "describe";
  readonly schema: Schema;

  constructor(
    inputs: readonly FrameExpr[],
    readonly labels: readonly string[],
    readonly names: readonly string[],
  ) {
    // A column with no value so far may turn out to be text, which is described apart from numbers.
    super(
      inputs,
      inputs[0].inputs[0].schema.fields.some(({ type, guessed }) => type.kind === "null" && guessed),
    );
    const { type } = inputs[0].schema.fields[0];
    this.schema = makeSchema([{ name: UNNAMED, type: STRING }, ...names.map((name) => ({ name, type }))], 1);
  }

  withInputs(inputs: readonly FrameExpr[]): Tabulate {
    return new Tabulate(inputs, this.labels, this.names);
  }

  lower(inputs: readonly Layer[]): Layer {
    const reads = (): { input: number; index: number }[] => inputs.map((_, input) => ({ input, index: 0 }));
    const params = { labels: this.labels, type: this.schema.fields[1].type };
    return taskLayer({ name: this.name, size: 1, inputs, reads, operation: TABULATE, params });
  }
}

function rowOf(frame: FrameExpr, expressions: readonly Expression[]): FrameExpr {
  return new Aggregate(
    frame,
    WHOLE_FRAME,
    expressions.map((expression, at): NamedExpression => [String(at), expression]),
  );
}

const asFloat = (expression: Expression): Expression => call("astype", [expression], "float64");

function ofNumbers(frame: FrameExpr, fields: readonly Field[], percentiles: readonly number[]): FrameExpr {
  const shares = [...new Set(percentiles)].sort((a, b) => a - b);
  const labels = ["count", "mean", "std", "min", ...shares.map((q) => `${Number((100 * q).toPrecision(12))}%`), "max"];
  const statisticsOf = ({ name, type }: Field): Expression[] => {
    // Long integers stay as they are, so that a result which float64 would round is an error.
    const args = [type.kind === "int64" || type.kind === "uint64" ? column(name) : asFloat(column(name))];
    const leading = (["mean", "std", "min"] as const).map((reduction) => aggregate(reduction, args));
    const quantiles = shares.map((q) => aggregate("quantile", args, q));
    return [asFloat(aggregate("count", args)), ...leading, ...quantiles, aggregate("max", args)];
  };
  return new Tabulate(
    [rowOf(frame, fields.flatMap(statisticsOf))],
    labels,
    fields.map(({ name }) => name),
  );
}

/** A column has one type, so the counts are text too. */
function ofOthers(frame: FrameExpr, names: readonly string[]): FrameExpr {
  const rows = names.map((name) => {
    const counts = valueCounts(frame, name);
    const count = [column(columnNames(counts.schema)[0])];
    const expressions = [
      aggregate("sum", count),
      aggregate("size", []),
      aggregate("first", [column(name)]),
      aggregate("first", count),
    ];
    return rowOf(
      counts,
      expressions.map((expression) => call("astype", [expression], "string")),
    );
  });
  return new Tabulate(rows, ["count", "unique", "top", "freq"], names);
}

/** Of the columns of numbers, or if there is none, of the others. */
export function describe(input: FrameExpr, percentiles?: readonly number[]): FrameExpr {
  return whenTyped([input], (frame) => {
    const fields = frame.schema.fields.slice(frame.schema.indexLevels);
    if (fields.length === 0) throw new DaskError("There is no column to describe.");
    const isNumber = ({ type: { kind } }: Field): boolean =>
      (isNumericType(kind) && kind !== "bool") || ["decimal", "null", "unknown"].includes(kind);
    const numbers = fields.filter(isNumber);
    if (numbers.length > 0) return ofNumbers(frame, numbers, percentiles ?? [0.25, 0.5, 0.75]);
    refuseOptions("describe", { percentiles }, ["percentiles"], "a column of numbers");
    return ofOthers(frame, columnNames(frame.schema));
  });
}
