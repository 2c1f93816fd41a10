// The ways to make a frame.
import type { Table } from "apache-arrow";
import { DaskError } from "../../base/errors.ts";
import { fromArrowTable } from "../../compute/convert/arrow-import.ts";
import { listsOfRecords } from "../../compute/convert/records.ts";
import type { Row as PlainRow } from "../../compute/convert/to-values.ts";
import { arrayToFrame } from "../../convert/array-to-frame.ts";
import { FromValues } from "../../convert/values-to-frame.ts";
import { ReturnedSchema, type SchemaOptions } from "../../frame/exec/functions/returned.ts";
import { concatRows } from "../../frame/plan/concat.ts";
import { whenKnown } from "../../frame/plan/deferred.ts";
import { checkPartitions } from "../../frame/plan/index/repartition.ts";
import { batchOfLists, sourceOfRows } from "../../frame/plan/memory-source.ts";
import { concatColumns } from "../../frame/plan/operate.ts";
import { timeseries, type TimeseriesOptions } from "../../frame/plan/timeseries.ts";
import type { Batch } from "../../values/column.ts";
import type { Field } from "../../values/types.ts";
import { type ArrayLike as Arrayish, exprOf } from "../arrays/dask-array.ts";
import { Delayed } from "../delayed.ts";
import { frameOf, type ReadOptions } from "../files/frames.ts";
import { listOf } from "./arguments.ts";
import { DataFrame } from "./dataframe.ts";
import { lazy, lazyFrame } from "./eager.ts";
import type { AnyRow, AnyValue, ComputedSeries, Frame } from "./frame.ts";
import { Series } from "./series.ts";
import { ResultCache } from "../../plan/cache.ts";
import { functionsBehind } from "../../delayed/nodes.ts";
import type { FrameExpr } from "../../frame/plan/frame-expr.ts";
import { cachingOfFrame } from "../../frame/exec/functions/caching.ts";

export { readCsv, readJson } from "../files/csv.ts";
export { readArrow } from "../files/arrow.ts";
export { readParquet } from "../files/parquet.ts";
export type { ReadOptions } from "../files/frames.ts";

export { toDatetime } from "./to-datetime.ts";

export { merge, mergeAsof } from "./join-methods.ts";

export interface PartitionOptions {
  /** 1 unless given. */
  readonly npartitions?: number;
}

/** A key that a record lacks is a missing value. */
export function fromRecords<Row extends object>(
  records: readonly Row[],
  options: PartitionOptions = {},
): DataFrame<Row> {
  if (records.some((record) => typeof record !== "object" || record === null)) {
    throw new DaskError("fromRecords takes a list of objects, one for each row.");
  }
  return fromLists(listsOfRecords(records as PlainRow[]), records.length, options);
}

/** Takes a list or typed array for each column. */
export function fromColumns<Row = AnyRow>(
  columns: Readonly<Record<string, ArrayLike<unknown>>>,
  options: PartitionOptions = {},
): DataFrame<Row> {
  const lists = Object.entries(columns);
  return fromLists(new Map(lists), lists[0]?.[1]?.length ?? 0, options);
}

export function fromArrow<Row = AnyRow>(table: Table, options: PartitionOptions = {}): DataFrame<Row> {
  if (!Array.isArray(table?.batches)) throw new DaskError("fromArrow takes a Table of apache-arrow.");
  const { schema, batches } = fromArrowTable(table);
  return inMemory(schema.fields, batches, options);
}

/** Takes an array of one or two dimensions. Its columns are named "0", "1" and so on unless `columns` says otherwise. */
export function fromArray<Row = AnyRow>(array: Arrayish, options: ReadOptions = {}): DataFrame<Row> {
  return new DataFrame(
    arrayToFrame(exprOf(array), options.columns === undefined ? undefined : listOf(options.columns)),
  );
}

/** Makes a partition of each delayed value or future, which gives a frame, records or columns. */
export function fromDelayed<Row = AnyRow>(
  values: Delayed | readonly Delayed[],
  options: SchemaOptions = {},
): DataFrame<Row> {
  const list = [values].flat();
  if (list.length === 0 || !list.every((value) => value instanceof Delayed)) {
    throw new DaskError("fromDelayed takes a list of at least one delayed value or future.");
  }
  const exprs = list.map(({ expr }) => expr);
  const isByBlock = options.schema !== undefined;
  const cache = new ResultCache(functionsBehind(exprs), (frame: FrameExpr) => cachingOfFrame(frame, isByBlock));
  return new DataFrame(new FromValues(exprs, { kind: "delayed", returned: new ReturnedSchema(options.schema), cache }));
}

type AnyFrame<Row = AnyValue> = DataFrame<Row> | Frame<Row>;

type AnySeries<Value = AnyValue> = Series<Value> | ComputedSeries<Value>;

/** Puts frames one after another or, with `axis: 1`, side by side by label. A column that a frame lacks is missing there. */
export function concat<Value>(list: readonly AnySeries<Value>[], options?: { readonly axis?: 0 }): Series<Value>;
export function concat<Row>(list: readonly AnyFrame<Row>[], options?: { readonly axis?: 0 }): DataFrame<Row>;
export function concat(list: readonly (AnyFrame | AnySeries)[], options?: { readonly axis?: 0 | 1 }): DataFrame;
export function concat(list: readonly unknown[], options: { readonly axis?: 0 | 1 } = {}): DataFrame | Series<unknown> {
  const { axis = 0 } = options;
  if (list.length === 0) throw new DaskError("concat takes a list of at least one frame or series.");
  const parts = list.map(lazy).map((part) => (part instanceof Series ? part : lazyFrame(part as AnyFrame)));
  if (axis === 0 && parts.every((part) => part instanceof Series)) {
    const [{ name }] = parts;
    return Series.of<unknown>(
      whenKnown(
        parts.map((part) => part.rename(name).expr),
        (...known) => concatRows(known),
      ),
      name,
    );
  }
  const exprs = parts.map(({ expr }) => expr);
  return new DataFrame(whenKnown(exprs, (...known) => (axis === 0 ? concatRows : concatColumns)(known)));
}

export const demo = {
  /** Made-up rows at even times, with the columns `name`, `id`, `x` and `y`. */
  timeseries(
    options: TimeseriesOptions = {},
  ): DataFrame<{ timestamp: Date; name: string; id: number; x: number; y: number }> {
    return frameOf(timeseries(options), {});
  },
};

function fromLists<Row>(
  lists: ReadonlyMap<string, ArrayLike<unknown>>,
  length: number,
  options: PartitionOptions,
): DataFrame<Row> {
  const names = [...lists.keys()];
  const rows = batchOfLists(names, [...lists.values()], length);
  const fields = rows.columns.map(({ type }, at) => ({ name: names[at], type }));
  return inMemory(fields, [rows], options);
}

function inMemory<Row>(fields: readonly Field[], batches: readonly Batch[], options: PartitionOptions): DataFrame<Row> {
  return frameOf(sourceOfRows(fields, batches, checkPartitions(options.npartitions ?? 1)), {});
}
