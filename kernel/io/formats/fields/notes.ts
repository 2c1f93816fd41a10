// What the readers of CSV and JSON both tell the user.
import { counted } from "../../../base/tables.ts";
import { linesAt, type TextFile } from "./input.ts";

/** By the index of each file that has malformed rows: how many were left out, and where the first few are. */
export type SkippedRows = Record<number, { readonly count: number; readonly positions: readonly number[] }>;

export const LISTED_BAD_ROWS = 10;

export function addSkipped(total: SkippedRows, later: SkippedRows): SkippedRows {
  for (const [index, { count, positions }] of Object.entries(later)) {
    const before = total[+index] ?? { count: 0, positions: [] };
    total[+index] = {
      count: before.count + count,
      positions: [...before.positions, ...positions].slice(0, LISTED_BAD_ROWS),
    };
  }
  return total;
}

export async function noteSkipped(
  caller: string,
  files: readonly TextFile[],
  found: readonly { readonly skipped: SkippedRows }[],
): Promise<void> {
  const total = found.map(({ skipped }) => skipped).reduce(addSkipped, {});
  for (const file of files.filter(({ index }) => index in total)) {
    const { count, positions } = total[file.index];
    const lines = (await linesAt(file, positions)).join(", ") + (count > positions.length ? ", …" : ".");
    const where = `at line${count === 1 ? "" : "s"} ${lines}`;
    console.warn(`${caller}, ${file.path}: skipped ${counted(count, "malformed row")}, ${where}`);
  }
}
