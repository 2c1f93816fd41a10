// A column of a row group is decoded a run of rows at a time.
import type { Column } from "../../../values/column.ts";
import type { FileReader } from "../../storage/storage.ts";
import type { Engine } from "./engine.ts";
import type { Element } from "./format.ts";
import type { PageArena } from "./kernels.ts";
import type { Pages } from "./pages.ts";

/** Consecutive rows of a column, decoded. */
export interface Run extends Disposable {
  readonly length: number;
  /** A view of some rows, valid until the next call, or until the engine next decodes. */
  column(start: number, length: number): Column;
}

/** What the columns of one task share. They take turns with it. */
export interface Tools {
  readonly reader: FileReader;
  readonly engine: Engine;
  arena(): PageArena;
}

export interface ColumnChunks {
  readonly elements: readonly Element[];
  readonly leaves: readonly Pages[];
  readonly rows: number;
  /** Which of those are wanted. The runs may reach past both. */
  readonly start: number;
  readonly end: number;
  readonly isText: boolean;
  /** A run stops at the first page border past about this many decoded bytes, if not before. */
  readonly largestRun: number;
}

export interface Runs {
  /** How many rows of the last run lie before `start`. It has more than that. */
  readonly skipped: number;
  /** The run before must have been disposed of. */
  next(): Promise<Run>;
}
