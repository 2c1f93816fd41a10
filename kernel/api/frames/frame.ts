// Computed frames and series.
import type { Table } from "apache-arrow";
import { DaskError } from "../../base/errors.ts";
import { STANDS_FOR_VALUES } from "../../base/opaque.ts";
import { type View, VIEW } from "../../base/views.ts";
import { toArrowTable } from "../../compute/convert/arrow-export.ts";
import { listOfColumn, recordsOf } from "../../compute/convert/to-values.ts";
import type { AsofOptions } from "../../frame/exec/join/merge-asof.ts";
import type { MergeOptions } from "../../frame/exec/join/merge.ts";
import { pickColumns } from "../../frame/exec/partition.ts";
import { isRowNumbers, nameForIndex, withIndexNamed } from "../../frame/plan/index/unnamed.ts";
import {
  columnNames,
  dtypesOf,
  fieldIndex,
  fieldNames,
  isAllBool,
  pickFields,
  recordKeys,
} from "../../frame/plan/schema.ts";
import { tableView } from "../../report/frames.ts";
import { type Batch, totalLength } from "../../values/column.ts";
import { isoText } from "../../values/dates.ts";
import type { Schema } from "../../values/types.ts";
import type { ArrowMethods } from "../files/arrow.ts";
import { Viewed } from "../viewed.ts";
import type { ColumnExpression } from "./column-expression.ts";
import type { Assignment, DataFrame } from "./dataframe.ts";
import { type EagerMethods, evaluated, lazyFrame } from "./eager.ts";
import type { Series } from "./series.ts";

/** A row whose columns the compiler does not know. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- so that `row.price * 2` compiles for a file's rows
export type AnyRow = Record<string, any>;

export type AnyValue = AnyRow[string];

abstract class Rows extends Viewed {
  /** @internal */
  constructor(
    /** @internal */ readonly schema: Schema,
    /** @internal */ readonly batches: readonly Batch[],
  ) {
    super();
  }

  /** The label of each row: a value, or a list of them for several index levels. `null` if there is no index. */
  get index(): AnyValue[] | null {
    const levels = Array.from({ length: this.schema.indexLevels }, (_, at) => listOfColumn(this.batches, at));
    return levels.length > 1 ? levels[0].map((_, row) => levels.map((level) => level[row])) : (levels[0] ?? null);
  }

  /** @internal */
  override get [STANDS_FOR_VALUES](): boolean {
    return isAllBool(this.schema);
  }

  /** @internal */
  [VIEW](): View {
    return tableView(this.schema, this.batches);
  }
}

type TypedByRow = "col" | "select" | "filter" | "assign" | "merge" | "mergeAsof" | "head" | "tail";

export interface Frame<Row> extends EagerMethods<DataFrame, TypedByRow | "columns" | "dtypes" | "index" | "toArrow"> {
  select<Name extends keyof Row & string>(names: Name | readonly Name[]): Frame<Pick<Row, Name>>;
  filter(condition: ColumnExpression | ComputedSeries | ((row: Row) => unknown)): Frame<Row>;
  assign<Name extends string>(columns: Record<Name, Assignment<Row>>): Frame<Omit<Row, Name> & Record<Name, AnyValue>>;
  merge<Other>(other: DataFrame<Other> | Frame<Other>, options?: MergeOptions): Frame;
  mergeAsof<Other>(other: DataFrame<Other> | Frame<Other>, options: AsofOptions): Frame;
  head(n?: number): Frame<Row>;
  tail(n?: number): Frame<Row>;
}

/** A table in memory, as `DataFrame.compute()` gives it. It has a lazy frame's methods, which here compute at once. */
export class Frame<Row = AnyRow> extends Rows {
  get numRows(): number {
    return totalLength(this.batches);
  }

  get shape(): [rows: number, columns: number] {
    return [this.numRows, this.columns.length];
  }

  get columns(): string[] {
    return columnNames(this.schema);
  }

  get dtypes(): Record<string, string> {
    return dtypesOf(this.schema);
  }

  col<Name extends keyof Row & string>(name: Name): ComputedSeries<Row[Name]> {
    const { schema, batches } = this;
    const [at, { indexLevels }] = [fieldIndex(schema, name) ?? -1, schema];
    if (at < indexLevels) return evaluated(lazyFrame(this).col(name as never)) as ComputedSeries<Row[Name]>;
    // A plain column needs no plan, which matters to a function that is applied to each of many groups.
    const picked = [...new Array(indexLevels).keys(), at];
    return new ComputedSeries(
      pickFields(schema, picked),
      batches.map((batch) => pickColumns(batch, picked)),
    );
  }

  /** An object for each row. Named index levels come first. */
  toRecords(): Row[] {
    return recordsOf(recordKeys(this.schema), this.batches) as Row[];
  }

  /** A list for each column and named index level. */
  toColumns(): { [Name in keyof Row]: Row[Name][] } {
    const entries = recordKeys(this.schema).flatMap((name, at) =>
      name === undefined ? [] : [[name, listOfColumn(this.batches, at)]],
    );
    return Object.fromEntries(entries) as { [Name in keyof Row]: Row[Name][] };
  }

  /** An apache-arrow table, with the index, unless it numbers the rows, as its first columns. Given a path, it writes files instead. */
  toArrow(): Table;
  toArrow(...args: Parameters<ArrowMethods["toArrow"]>): Promise<void>;
  toArrow(...args: [] | Parameters<ArrowMethods["toArrow"]>): Table | Promise<void> {
    if (args.length !== 0) return lazyFrame(this).toArrow(...args);
    const named = this.schema.fields.flatMap((field, at) => (isRowNumbers(field) ? [] : [at]));
    return toArrowTable(
      withIndexNamed(pickFields(this.schema, named), nameForIndex(fieldNames(this.schema))),
      this.batches.map((batch) => pickColumns(batch, named)),
    );
  }
}

export interface ComputedSeries<Value> extends EagerMethods<Series, "name" | "index" | "head" | "tail"> {
  head(n?: number): ComputedSeries<Value>;
  tail(n?: number): ComputedSeries<Value>;
}

/** One column in memory, as `Series.compute()` gives it. */
export class ComputedSeries<Value = AnyValue> extends Rows {
  get name(): string {
    return columnNames(this.schema)[0];
  }

  get length(): number {
    return totalLength(this.batches);
  }

  toList(): Value[] {
    return listOfColumn(this.batches, this.schema.indexLevels) as Value[];
  }

  /** Maps each label, as text, to its value. A date's text is ISO, and the levels of a label are joined by commas. */
  toObject(): Record<string, Value> {
    const labels = this.index?.map(labelText);
    const entries = new Map(this.toList().map((value, row) => [labels?.[row] ?? String(row), value]));
    if (entries.size < this.length) throw new DaskError("Two rows have the same label. Use index and toList().");
    return Object.fromEntries(entries);
  }
}

/** A value for each column of a frame, as `df.max()` computes to. The values may differ in type. */
export class ColumnValues<Value = AnyValue> extends ComputedSeries<Value> {
  override get index(): string[] {
    return columnNames(this.schema);
  }

  override get name(): string {
    return "";
  }

  override get length(): number {
    return this.schema.fields.length;
  }

  override toList(): Value[] {
    return this.schema.fields.map((_, at) => listOfColumn(this.batches, at)[0] as Value);
  }
}

function labelText(label: unknown): string {
  if (Array.isArray(label)) return label.map(labelText).join(",");
  return label instanceof Date ? isoText(label) : String(label);
}
