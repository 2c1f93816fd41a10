// Any frame or array as a frame of points: x, y, group and value. Plots then reduce that with ordinary group-bys.
import { blockCount, type Box, boxOf } from "../array/plan/chunks.ts";
import type { ArrayExpr } from "../array/plan/expr.ts";
import { DaskError, quote } from "../base/errors.ts";
import { checkStop } from "../base/stop.ts";
import { readerOf } from "../compute/convert/to-values.ts";
import { castColumn } from "../compute/elementwise/cast.ts";
import { isValid, markNaNsMissing } from "../compute/select/validity.ts";
import type { Partition } from "../frame/exec/partition.ts";
import { FrameExpr } from "../frame/plan/frame-expr.ts";
import { fieldIndex, makeSchema } from "../frame/plan/schema.ts";
import { Unary } from "../frame/plan/unary.ts";
import { type Layer, taskLayer } from "../graph/layer.ts";
import { defineOperation } from "../graph/operation.ts";
import { Stream } from "../graph/stream.ts";
import type { Expr } from "../plan/expr.ts";
import type { Batch, Column } from "../values/column.ts";
import { isNumericType, type TypedArray } from "../values/numeric-types.ts";
import { nanosPerTick } from "../values/time.ts";
import { type DataType, FLOAT64, type Schema, typeName } from "../values/types.ts";

const CHANNELS = ["x", "y", "group", "value"] as const;

/** A column as numbers or as it is, a constant, or the row's number. Times become milliseconds. */
export type Channel = { readonly column: string; readonly isNumber: boolean } | number | "row";

/** One point for each row. */
export type Trace = Readonly<Record<(typeof CHANNELS)[number], Channel>>;

const BATCH_ROWS = 65_536;

function numbers(length: number, valueAt: (row: number) => number): Column {
  const values = new Float64Array(length);
  for (let row = 0; row < length; row++) values[row] = valueAt(row);
  return markNaNsMissing({ type: FLOAT64, length, values });
}

function asNumbers(name: string, column: Column): Column {
  const { type, length } = column;
  if (isNumericType(type.kind) || type.kind === "null") return castColumn(column, FLOAT64);
  if (!["date", "timestamp", "duration", "decimal"].includes(type.kind)) {
    throw new DaskError(`Column ${quote(name)} holds ${typeName(type)}, and this plot needs numbers or times.`);
  }
  const scale = type.kind === "decimal" ? 1 : Number(nanosPerTick(type)) / 1e6;
  const read = type.kind === "decimal" ? readerOf(column) : (row: number) => column.values[row];
  return numbers(length, (row) => (isValid(column, row) ? Number(read(row)) * scale : NaN));
}

const FRAME_POINTS = defineOperation<{ schema: Schema; traces: readonly Trace[] }, number>(
  "report.frame-points",
  ({ params: { schema, traces }, arg: firstRow, inputs }) =>
    new Stream<Batch>((sink) => {
      let start = firstRow;
      return (inputs[0] as Partition).drain(({ length, columns }) => {
        checkStop();
        const columnOf = (channel: Channel): Column => {
          if (channel === "row") return numbers(length, (row) => start + row);
          if (typeof channel === "number") return numbers(length, () => channel);
          const column = columns[fieldIndex(schema, channel.column) as number];
          return channel.isNumber ? asNumbers(channel.column, column) : column;
        };
        const wantsMore = traces.every((trace) =>
          sink({ length, columns: CHANNELS.map((name) => columnOf(trace[name])) }),
        );
        start += length;
        return wantsMore;
      });
    }),
);

export class FramePoints extends Unary {
  readonly name = "points";
  readonly schema: Schema;
  protected override readonly dependsOnOrder = true;

  /** @param inputLengths Those of the input's partitions, if rows are to be numbered. */
  constructor(
    input: FrameExpr,
    private readonly traces: readonly Trace[],
    private readonly inputLengths: readonly number[] = [],
  ) {
    super(input, [traces, inputLengths]);
    const typeOf = (channel: Channel): DataType =>
      typeof channel === "object" && !channel.isNumber
        ? input.schema.fields[fieldIndex(input.schema, channel.column) as number].type
        : FLOAT64;
    this.schema = makeSchema(
      CHANNELS.map((name) => ({ name, type: typeOf(traces[0][name]) })),
      0,
    );
  }

  override needs(): string[] {
    return this.traces.flatMap((trace) =>
      Object.values(trace).flatMap((channel) => (typeof channel === "object" ? channel.column : [])),
    );
  }

  lower(inputs: readonly Layer[]): Layer {
    let rows = 0;
    const starts = this.inputLengths.map((length) => (rows += length) - length);
    const params = { schema: this.inputs[0].schema, traces: this.traces };
    const arg = (partition: number): number => starts[partition] ?? 0;
    return taskLayer({ name: this.name, size: inputs[0].size, inputs, operation: FRAME_POINTS, params, arg });
  }
}

/** Which of an item's coordinates, or its value, each channel takes. A vector has one column. */
export type ArrayTrace = Readonly<Record<(typeof CHANNELS)[number], "row" | "column" | "item" | 0>>;

const ARRAY_POINTS = defineOperation<ArrayTrace, Box>(
  "report.array-points",
  ({ params: trace, arg: { start, shape }, inputs }) =>
    new Stream<Batch>((sink) => {
      const items = inputs[0] as TypedArray;
      const [[top, left = 0], [, width = 1]] = [start, shape];
      for (let first = 0; first < items.length; first += BATCH_ROWS) {
        checkStop();
        const length = Math.min(BATCH_ROWS, items.length - first);
        const readers = {
          row: (at: number) => top + Math.floor((first + at) / width),
          column: (at: number) => left + ((first + at) % width),
          item: (at: number) => Number(items[first + at]),
          0: () => 0,
        };
        if (!sink({ length, columns: CHANNELS.map((name) => numbers(length, readers[trace[name]])) })) return;
      }
    }),
);

export class ArrayPoints extends FrameExpr {
  readonly name = "points";
  readonly schema = makeSchema(
    CHANNELS.map((name) => ({ name, type: FLOAT64 })),
    0,
  );

  constructor(
    private readonly array: ArrayExpr,
    private readonly trace: ArrayTrace,
  ) {
    super([array]);
  }

  override get npartitions(): number {
    return blockCount(this.array.chunks);
  }

  override needs(): string[] {
    return [];
  }

  withInputs([array]: readonly Expr[]): FrameExpr {
    return new ArrayPoints(array as ArrayExpr, this.trace);
  }

  lower(inputs: readonly Layer[]): Layer {
    const arg = (block: number): Box => boxOf(this.array.chunks, block);
    const { name, trace: params } = this;
    return taskLayer({ name, size: inputs[0].size, inputs, operation: ARRAY_POINTS, params, arg });
  }
}
