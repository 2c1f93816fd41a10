// Passes over a file's rows from its start, which is the one way to be sure where they begin. No value is parsed.
import { bothSkipped, NONE_SKIPPED, type Skipped, skippedIn } from "../fields/windows.ts";
import { csvArena } from "./kernels.ts";
import { badRowError, type CsvFile, RowReader } from "./rows.ts";

export interface Walk {
  /** For each cut, the start of the first row at or after it, or else the file's end. */
  readonly borders: readonly number[];
  readonly skipped: Skipped;
  /** Where the first row starts that was filled with missing values. */
  readonly firstShortRow?: number;
}

/** @param cuts Ascending positions. */
export async function findBorders(file: CsvFile, cuts: readonly number[], skipsBad: boolean): Promise<Walk> {
  using arena = csvArena();
  const reader = new RowReader(arena, skipsBad);
  const borders: number[] = [];
  let skipped = NONE_SKIPPED;
  let firstShortRow: number | undefined;
  for await (const _ of reader.windows(file, file.start, file.end)) {
    if (reader.badCount > 0 && !skipsBad) throw await badRowError(file, reader.badRows()[0]);
    skipped = bothSkipped(skipped, skippedIn(reader));
    firstShortRow ??= reader.firstShortRow;
    const lastStart = reader.rows > 0 ? reader.positionOf(reader.rows - 1) : -1;
    for (let row = 0; borders.length < cuts.length && cuts[borders.length] <= lastStart;) {
      if (reader.positionOf(row) >= cuts[borders.length]) borders.push(reader.positionOf(row));
      else row++;
    }
  }
  return { borders: cuts.map((_, at) => borders[at] ?? file.end), skipped, firstShortRow };
}

/** Cuts the files short after so many rows. What follows those rows may be anything. */
export async function limitRows(files: readonly CsvFile[], nrows: number, skipsBad: boolean): Promise<CsvFile[]> {
  using arena = csvArena();
  const reader = new RowReader(arena, skipsBad);
  let left = nrows;
  if (left === 0) return [{ ...files[0], end: files[0].start }];
  for (const [index, file] of files.entries()) {
    for await (const _ of reader.windows(file, file.start, file.end)) {
      if (reader.rows >= left) return [...files.slice(0, index), { ...file, end: reader.endOf(left - 1, file) }];
      if (reader.badCount > 0 && !skipsBad) throw await badRowError(file, reader.badRows()[0]);
      left -= reader.rows;
    }
  }
  return [...files];
}
