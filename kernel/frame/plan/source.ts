import type { Layer } from "../../graph/layer.ts";
import type { Guess } from "../../plan/expr.ts";
import type { Column } from "../../values/column.ts";
import type { Schema } from "../../values/types.ts";
import type { Expression } from "../expr/expression.ts";

/** A rough size in memory, for choosing between plans. No answer may depend on it. */
export interface Estimate {
  readonly rows: number;
  readonly bytes: number;
}

/** What is known of how a frame's rows lie in its partitions. */
export interface Layout {
  readonly npartitions: number;
  /** The exact number of rows in each partition. */
  readonly lengths?: readonly number[];
  /** Whether there is one index level and the rows are in its ascending order, missing labels last. */
  readonly isSorted?: boolean;
  /**
   * For a sorted frame with no missing label: `npartitions + 1` labels. Partition `i` holds those from division `i` up to
   * but not including the next. The last partition includes its end.
   */
  readonly divisions?: Column;
  readonly estimate?: Estimate;
}

/** What a source knows of a column without reading it. It may rest on a sample, so no answer may depend on it. */
export interface ColumnStatistics {
  /** Two rows: the least and the greatest value. Those of a category are plain text. */
  readonly bounds?: Column;
  readonly missing?: number;
  /** Given where values repeat often. */
  readonly distinct?: number;
}

/** Where a frame's rows come from. */
export interface FrameSource extends Layout {
  /** In Dask's style, such as "read-csv". */
  readonly name: string;
  /** The files, for summaries and plans. */
  readonly detail: string;
  /** What is known now. It changes when `guess` learns a fact. */
  readonly schema: Schema;
  readonly guess?: Guess;
  /** Whether a fact may add fields to the schema, besides widening their types. */
  readonly mayGainColumns?: boolean;
  /** @param field A position in the schema. */
  statistics?(field: number): ColumnStatistics | undefined;
  /** Whether `scan` gives no row that fails this condition, so that no filter need follow it. */
  applies?(condition: Expression): boolean;
  /**
   * A layer with a `Stream<Batch>` for each partition, holding only these fields of the schema.
   * @param fields Positions in the schema, ascending. With none, the batches still have their lengths.
   * @param conditions Conjuncts that cannot fail, on any columns of the schema. The source may leave out each row for
   * which one is not true. A runtime filter is no more than that, even if the source `applies` it.
   * @param runs If given, the reader does not care where partitions end, and the source may give up to so many even ones.
   */
  scan(fields: readonly number[], conditions: readonly Expression[], runs?: number): Layer;
}
