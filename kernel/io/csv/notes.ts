// Tells the user of what was read in a way that they may not expect.
import { basename } from "node:path";
import { quote } from "../../base/errors.ts";
import { formatCount, KIB } from "../../base/sizes.ts";
import { isPlain, readBytes } from "./input.ts";
import type { Layout } from "./layout.ts";
import { describeDoubt, rivalsAmong } from "./readings.ts";
import type { CsvFile } from "./rows.ts";
import type { ColumnState } from "./scan.ts";
import type { Walk } from "./walk.ts";

function note(where: string, message: string): void {
  console.warn(`readCsv, ${where}: ${message}`);
}

/** Files of one dataset are mostly alike, so one remark stands for all. */
export function noteLayout(layouts: readonly Layout[]): void {
  const layout = layouts.find(({ remark }) => remark !== undefined);
  if (layout?.remark) note(basename(layout.file.path), layout.remark);
}

export async function noteTotals(file: CsvFile): Promise<void> {
  if (!isPlain(file)) return;
  const from = Math.max(0, file.end - KIB);
  const tail = (await readBytes(file, from, file.end - from)).toString();
  if (!/[\r\n]"?(grand )?totals?:?"?[,;\t|][^\r\n]*$/i.test(tail)) return;
  note(basename(file.path), "the last row looks like totals, and is read as data. Filter it out, or set nrows.");
}

export function noteSkipped(file: CsvFile, { skippedCount, skippedLines }: Walk): void {
  if (skippedCount === 0) return;
  const plural = skippedCount === 1 ? "" : "s";
  const lines = `line${plural} ${skippedLines.join(", ")}${skippedCount > skippedLines.length ? ", …" : "."}`;
  note(file.path, `skipped ${formatCount(skippedCount)} malformed row${plural}, at ${lines}`);
}

/** Says why a column that looked like numbers or dates is text, if that is news. */
export function noteText(where: string, before: ColumnState, after: ColumnState, misfit?: string): void {
  if (after.dtype !== undefined) return;
  const subject = `the column ${quote(after.name)} is text, because`;
  const rivals = rivalsAmong(after.fits);
  if (rivals.length > 0 && rivalsAmong(before.fits)[0] !== rivals[0])
    return note(where, `${subject} ${describeDoubt(rivals)}`);
  if (after.fits.length > 0 || misfit === undefined) return;
  const advice = "If that is no value, list it in naValues or pass over its line with skipRows; dtypes sets a type.";
  note(where, `${subject} of ${quote(misfit)}. ${advice}`);
}
