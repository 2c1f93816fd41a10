// A group-by of times by bin, with a row for each empty bin between the first and the last too.
import { DaskError, quote } from "../../../base/errors.ts";
import { withResource } from "../../../base/eventually.ts";
import { checkStop } from "../../../base/stop.ts";
import { castColumn } from "../../../compute/elementwise/cast.ts";
import { concatBatches } from "../../../compute/select/concat.ts";
import { takeRows } from "../../../compute/select/take.ts";
import { type Layer, taskLayer } from "../../../graph/layer.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { type Sink, type StoredStream, Stream } from "../../../graph/stream.ts";
import { CONCATENATE } from "../../../graph/task-runs.ts";
import type { Batch, Column } from "../../../values/column.ts";
import { nanosPerTick } from "../../../values/time.ts";
import { type DataType, INT64, type Schema } from "../../../values/types.ts";
import { bind, bindColumn } from "../../expr/bind.ts";
import type { Bound } from "../../expr/bound.ts";
import { Evaluator } from "../../expr/evaluator.ts";
import { aggregate, column, type NamedExpression } from "../../expr/expression.ts";
import { Aggregate, WHOLE_FRAME } from "../../plan/aggregate.ts";
import { scalarOf, withScalars } from "../../plan/broadcast.ts";
import { FrameExpr } from "../../plan/frame-expr.ts";
import { KeepsColumns } from "../../plan/unary.ts";
import { Project, unchanged } from "../../plan/project.ts";
import { columnNames, indexNames, makeSchema, UNNAMED } from "../../plan/schema.ts";
import type { Partition } from "../partition.ts";
import { typesOf } from "../shuffle/sizes.ts";
import { binsOf } from "./bins.ts";

export interface Resampling {
  readonly rule: string;
  /** The column of times. Unless given, they are the index. */
  readonly on?: string;
}

const FULL_ROWS = 65_536;
const MOST_STRIDES = 1_000_000_000n;

/** The frame indexed by the label of each row's bin. */
export function binned(frame: FrameExpr, { rule, on }: Resampling): FrameExpr {
  const [name = UNNAMED] = on === undefined ? indexNames(frame.schema) : [on];
  if (name === UNNAMED || (on === undefined && frame.schema.indexLevels > 1)) {
    throw new DaskError("resample needs an index of dates or timestamps. Use setIndex, or { on }.");
  }
  const bins = binsOf(rule, bindColumn(name, frame.schema).type);
  const origin = bins.origin?.(aggregate("min", [column(name)]));
  const label = bins.labelOf(
    column(name),
    origin ? scalarOf(new Aggregate(frame, WHOLE_FRAME, [[name, origin]]), name) : column(name),
  );
  const others = columnNames(frame.schema).filter((other) => other !== name);
  return new Project(withScalars(frame, [label]), [[name, label], ...others.map(unchanged)], 1);
}

/** @param rows What `binned` gave. */
export function resampled(rows: FrameExpr, rule: string, outputs: readonly NamedExpression[]): FrameExpr {
  const groups = new Aggregate(rows, { keys: indexNames(rows.schema), sort: true, dropna: true }, outputs);
  return new EmptyBins(groups, new Aggregate(new NoRows(rows), WHOLE_FRAME, outputs), rule);
}

interface FillParams {
  readonly types: readonly DataType[];
  /** Of a time and some label. */
  readonly label: Bound;
  /** In ticks. */
  readonly stride: bigint;
  readonly rule: string;
}

/** Its inputs are the bins that have rows, in order, and the results for no rows. */
export const FILL_BINS = defineOperation<FillParams>("frame.fill-bins", ({ params, inputs }) => {
  const [blank] = (inputs[1] as StoredStream<Batch>).parts();
  return new Stream<Batch>((sink) =>
    withResource(new Evaluator([params.label]), (evaluator) => {
      let last: bigint | undefined;
      return (inputs[0] as Partition).drain((bins) => {
        if (bins.length === 0) return true;
        const labels = ticksOf(bins.columns[0]);
        const start = last ?? labels[0] - 1n;
        const all = labelsUpTo(last ?? labels[0], labels[bins.length - 1], params, evaluator);
        last = labels[bins.length - 1];
        return emitBins(bins, blank, all, start, params.types, sink);
      });
    }),
  );
});

function ticksOf(times: Column): BigInt64Array {
  return castColumn(times, INT64).values.subarray(0, times.length) as BigInt64Array;
}

function timesOf(values: BigInt64Array, type: DataType): Column {
  return castColumn({ type: INT64, length: values.length, values }, type);
}

/** Every label from one to another, some more than once. */
function* labelsUpTo(first: bigint, last: bigint, params: FillParams, evaluator: Evaluator): Iterable<bigint> {
  const { types, stride, rule } = params;
  if ((last - first) / stride > MOST_STRIDES) {
    throw new DaskError(`resample(${quote(rule)}) would make too many bins. Filter the times, or use a longer rule.`);
  }
  for (let next = first; next < last;) {
    checkStop();
    const length = Math.min(FULL_ROWS, Number((last - next - 1n) / stride) + 1);
    const times = BigInt64Array.from({ length }, () => (next += stride) - stride);
    const columns = [times, new BigInt64Array(length).fill(first)].map((ticks) => timesOf(ticks, types[0]));
    yield* ticksOf(evaluator.evaluate({ length, columns })[0]);
  }
  yield last;
}

/** Hands on a row for each label after `start`: that of `bins` if it has one, and otherwise the blank one. */
function emitBins(
  bins: Batch,
  blank: Batch,
  labels: Iterable<bigint>,
  start: bigint,
  types: readonly DataType[],
  sink: Sink<Batch>,
): boolean {
  const present = ticksOf(bins.columns[0]);
  const source = concatBatches([{ length: bins.length, columns: bins.columns.slice(1) }, blank], types.slice(1));
  const [ticks, rows] = [new BigInt64Array(FULL_ROWS), new Int32Array(FULL_ROWS)];
  let [previous, next, length] = [start, 0, 0];
  const flush = (): boolean => {
    const columns = [
      timesOf(ticks.subarray(0, length), types[0]),
      ...takeRows(source, rows.subarray(0, length)).columns,
    ];
    const batch = { length, columns };
    length = 0;
    return batch.length === 0 || sink(batch);
  };
  const add = (label: bigint, row: number): boolean => {
    previous = ticks[length] = label;
    rows[length++] = row;
    return length < FULL_ROWS || flush();
  };
  for (const label of labels) {
    while (next < present.length && present[next] <= label) if (!add(present[next], next++)) return false;
    if (label > previous && !add(label, bins.length)) return false;
  }
  return flush();
}

class EmptyBins extends FrameExpr {
  readonly name = "empty-bins";
  readonly schema: Schema;

  constructor(
    bins: FrameExpr,
    blank: FrameExpr,
    private readonly rule: string,
  ) {
    super([bins, blank]);
    this.schema = bins.schema;
  }

  override get isSorted(): boolean {
    return true;
  }

  override describe(): string {
    return this.rule;
  }

  withInputs([bins, blank]: readonly FrameExpr[]): EmptyBins {
    return new EmptyBins(bins, blank, this.rule);
  }

  override needs(wanted: ReadonlySet<string>, input: number): string[] {
    const columns = columnNames(this.schema).filter((name) => wanted.has(name));
    return input === 0 ? [...indexNames(this.schema), ...columns] : columns;
  }

  /** An input that is shared may have more columns than the other. */
  override narrowed([bins, blank]: readonly FrameExpr[], wanted: ReadonlySet<string>): EmptyBins {
    const only = (input: FrameExpr, at: number): FrameExpr =>
      new Project(input, this.needs(wanted, at).map(unchanged), input.schema.indexLevels);
    return this.withInputs([bins, blank].map(only));
  }

  lower(inputs: readonly Layer[]): Layer {
    const { name, rule } = this;
    const types = typesOf(this.schema);
    if (types[0].kind === "null") return inputs[0];
    const bins = binsOf(rule, types[0]);
    const pair = makeSchema(
      ["time", "origin"].map((field) => ({ name: field, type: types[0] })),
      0,
    );
    const label = bind(bins.labelOf(column("time"), column("origin")), pair);
    const stride = bins.stride / nanosPerTick(types[0]) || 1n;
    return taskLayer({ name, size: 1, inputs, operation: FILL_BINS, params: { types, label, stride, rule } });
  }
}

/** The columns of a frame, which is never read. */
class NoRows extends KeepsColumns {
  readonly name = "no-rows";

  override get npartitions(): number {
    return 1;
  }

  lower(): Layer {
    return taskLayer({ name: this.name, size: 1, operation: CONCATENATE, params: undefined });
  }
}
