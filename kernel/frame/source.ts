import type { Layer } from "../graph/layer.ts";
import type { Guess } from "../plan/expr.ts";
import type { Schema } from "../values/types.ts";

/** Where a frame's rows come from. */
export interface FrameSource {
  /** In Dask's style, such as "read-csv". */
  readonly name: string;
  /** The files, for summaries and plans. */
  readonly detail: string;
  /** What is known now. It changes when `guess` learns a fact. */
  readonly schema: Schema;
  readonly npartitions: number;
  readonly guess?: Guess;
  /**
   * A layer with a `Stream<Batch>` for each partition, holding only these fields of the schema.
   * @param fields Positions in the schema, ascending. With none, the batches still have their lengths.
   */
  scan(fields: readonly number[]): Layer;
}
