// Passes over a file's rows from its start, which is the one way to be sure where they begin. No value is parsed.
import { defineOperation } from "../../../graph/operation.ts";
import type { SkippedRows } from "../fields/notes.ts";
import { type CsvFile, RowReader } from "./rows.ts";

export interface Walk {
  /** For each cut, the start of the first row at or after it, or else the file's end. */
  readonly borders: readonly number[];
  readonly skipped: SkippedRows;
  /** Where the first row starts that was filled with missing values. */
  readonly firstShortRow?: number;
}

export const WALK_CSV = defineOperation<{ skipsBad: boolean }, { file: CsvFile; cuts: readonly number[] }>(
  "walk-csv",
  ({ params, arg }) => findBorders(arg.file, arg.cuts, params.skipsBad),
);

/** @param cuts Ascending positions. */
async function findBorders(file: CsvFile, cuts: readonly number[], skipsBad: boolean): Promise<Walk> {
  using reader = new RowReader(skipsBad);
  const borders: number[] = [];
  let firstShortRow: number | undefined;
  for await (const _ of reader.windows(file, file.start, file.end)) {
    firstShortRow ??= reader.firstShortRow;
    const lastStart = reader.rows > 0 ? reader.positionOf(reader.rows - 1) : -1;
    for (let row = 0; borders.length < cuts.length && cuts[borders.length] <= lastStart;) {
      if (reader.positionOf(row) >= cuts[borders.length]) borders.push(reader.positionOf(row));
      else row++;
    }
  }
  return { borders: cuts.map((_, at) => borders[at] ?? file.end), skipped: reader.skipped, firstShortRow };
}

/** Cuts the files short after so many rows. What follows those rows may be anything. */
export async function limitRows(files: readonly CsvFile[], nrows: number, skipsBad: boolean): Promise<CsvFile[]> {
  using reader = new RowReader(skipsBad);
  let left = nrows;
  if (left === 0) return [{ ...files[0], end: files[0].start }];
  for (const [index, file] of files.entries()) {
    for await (const _ of reader.windows(file, file.start, file.end)) {
      if (reader.rows >= left) return [...files.slice(0, index), { ...file, end: reader.endOf(left - 1, file) }];
      left -= reader.rows;
    }
  }
  return [...files];
}
