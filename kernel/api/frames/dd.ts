// The ways to make a frame.
import type { Table } from "apache-arrow";
import { checkCount, checkOptions, DaskError } from "../../base/errors.ts";
import { batchOfLists, sourceOfRows } from "../../frame/memory-source.ts";
import { Scan } from "../../frame/nodes/scan.ts";
import { select } from "../../frame/reshape.ts";
import { fieldNames } from "../../frame/schema.ts";
import type { FrameSource } from "../../frame/source.ts";
import { type CsvOptions, openCsv } from "../../io/csv/source.ts";
import { openParquet } from "../../io/parquet/source.ts";
import type { Paths } from "../../io/storage.ts";
import { fromArrowTable } from "../../values/arrow.ts";
import type { Batch } from "../../values/column.ts";
import { concatBatches } from "../../values/concat.ts";
import type { Row as PlainRow } from "../../values/convert.ts";
import { pluck } from "../../values/from-values.ts";
import { DataFrame } from "./dataframe.ts";
import type { AnyRow } from "./frame.ts";

export interface ReadOptions {
  /** The columns to keep, in this order. */
  readonly columns?: readonly string[];
}

export interface PartitionOptions {
  /** 1 unless given. */
  readonly npartitions?: number;
}

/** Opens CSV files and guesses their types from a sample. Rows are read when a result needs them. */
export async function readCsv<Row = AnyRow>(
  paths: Paths,
  options: CsvOptions & ReadOptions = {},
): Promise<DataFrame<Row>> {
  return frameOf(await openCsv(paths, options), options);
}

/** Opens Parquet files, or a folder of them. Only the columns that a result needs are decoded. */
export async function readParquet<Row = AnyRow>(paths: Paths, options: ReadOptions = {}): Promise<DataFrame<Row>> {
  checkOptions("readParquet", options, ["columns"]);
  return frameOf(await openParquet(paths), options);
}

/** A key that a record lacks is a missing value. */
export function fromRecords<Row extends object>(
  records: readonly Row[],
  options: PartitionOptions = {},
): DataFrame<Row> {
  if (!Array.isArray(records) || records.some((record) => typeof record !== "object" || record === null)) {
    throw new DaskError("fromRecords takes a list of objects, one for each row.");
  }
  const keys = new Set<string>();
  for (const record of records as PlainRow[]) for (const key of Object.keys(record)) keys.add(key);
  const names = [...keys];
  const lists = names.map((name) => pluck(records as PlainRow[], name));
  return inMemory("fromRecords", names, batchOfLists(names, lists, records.length), options);
}

/** Takes a list or typed array for each column. */
export function fromColumns<Row = AnyRow>(
  columns: Readonly<Record<string, ArrayLike<unknown>>>,
  options: PartitionOptions = {},
): DataFrame<Row> {
  const [names, lists] = [Object.keys(columns), Object.values(columns)];
  return inMemory("fromColumns", names, batchOfLists(names, lists, lists[0]?.length ?? 0), options);
}

export function fromArrow<Row = AnyRow>(table: Table, options: PartitionOptions = {}): DataFrame<Row> {
  const { schema, batches } = fromArrowTable(table);
  return inMemory(
    "fromArrow",
    fieldNames(schema),
    concatBatches(
      batches,
      schema.fields.map(({ type }) => type),
    ),
    options,
  );
}

function inMemory<Row>(
  caller: string,
  names: readonly string[],
  rows: Batch,
  options: PartitionOptions,
): DataFrame<Row> {
  checkOptions(caller, options, ["npartitions"]);
  return frameOf(sourceOfRows(names, rows, checkCount("npartitions", options.npartitions ?? 1, 1)), {});
}

function frameOf<Row>(source: FrameSource, { columns }: ReadOptions): DataFrame<Row> {
  const scan = new Scan(source);
  return new DataFrame(columns ? select(scan, [columns].flat()) : scan);
}
