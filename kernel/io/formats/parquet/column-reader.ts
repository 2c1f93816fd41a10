// A column of a row group is read in two steps: the pages of some rows are fetched, and then any of those rows are decoded.
import { firstWhere } from "../../../base/search.ts";
import { addToEach } from "../../../compute/select/rows.ts";
import { take } from "../../../compute/select/take.ts";
import type { Column } from "../../../values/column.ts";
import type { FileReader } from "../../storage/storage.ts";
import type { StoredColumn } from "./columns.ts";
import type { PageArena } from "./kernels.ts";
import type { Pages } from "./pages.ts";

/** Some rows of a row group: `length` from row `first`, or if there is a selection vector, `first` plus each of `rows`. */
export interface Selection {
  readonly first: number;
  readonly length: number;
  readonly rows?: Int32Array;
}

export interface ColumnChunks {
  readonly reader: FileReader;
  readonly column: StoredColumn;
  readonly leaves: readonly Pages[];
  /** The rows of the row group, and where those that the task reads end. */
  readonly rows: number;
  readonly end: number;
  /** About how many bytes of the column a batch may have. */
  readonly budget: number;
}

export interface ColumnReader extends Disposable {
  /** Gets some of these rows ready, from the first on, and tells where they end. Earlier rows are then out of reach. */
  fetch(start: number, end: number): Promise<number>;
  /**
   * At least one of the rows that are ready, valid until the arena is cleared or any reader fetches. Each read starts
   * no earlier than the one before.
   */
  read(selection: Selection, arena: PageArena): Column;
}

/** For a column that is made in runs of consecutive rows. */
export function selectedFrom(
  run: (start: number, length: number) => Column,
  { first, length, rows }: Selection,
  { allocate }: PageArena,
): Column {
  if (!rows) return run(first, length);
  const positions = addToEach(rows, -rows[0], allocate("int32", length) as Int32Array);
  return take(run(first + rows[0], positions[length - 1] + 1), positions, allocate);
}

/** How many of the ascending numbers are less than `limit`. */
export function countBelow(numbers: Int32Array, limit: number): number {
  return firstWhere(numbers.length, (at) => numbers[at] >= limit);
}
