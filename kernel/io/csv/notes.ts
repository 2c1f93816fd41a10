// Tells the user of what was read in a way that they may not expect.
import { basename } from "node:path";
import { quote } from "../../base/errors.ts";
import { KIB } from "../../base/sizes.ts";
import { isPlain, readBytes } from "../fields/input.ts";
import { describeDoubt, rivalsAmong } from "../fields/readings.ts";
import { describeSkipped, type Skipped } from "../fields/windows.ts";
import type { Layout } from "./layout.ts";
import type { CsvFile } from "./rows.ts";
import type { ColumnState } from "./scan.ts";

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
  if (!/[\r\n]"?(grand )?totals?:?"?[,;\t|][^\r\n]*[\s,;|]*$/i.test(tail)) return;
  note(basename(file.path), "the last row looks like totals, and is read as data. Filter it out, or set nrows.");
}

export async function noteSkipped(file: CsvFile, skipped: Skipped): Promise<void> {
  if (skipped.count > 0) note(file.path, await describeSkipped(file, skipped));
}

/** Says why a column that looked like numbers or dates is text, if that is news. */
export function noteText(where: string, before: ColumnState, after: ColumnState, misfit?: string): void {
  if (after.dtype !== undefined) return;
  const subject = `the column ${quote(after.name)} is text, because`;
  const rivals = rivalsAmong(after.fits);
  if (rivals.length > 0 && rivalsAmong(before.fits)[0] !== rivals[0])
    return note(where, `${subject} ${describeDoubt(rivals)}`);
  if (after.fits.length > 0 || misfit === undefined) return;
  note(where, `${subject} ${explainMisfit(after.name, misfit)}`);
}

function explainMisfit(name: string, misfit: string): string {
  const [, mark] = /^"?\d\d?([/.-])\d\d?\1\d\d(?!\d)/.exec(misfit) ?? [];
  let advice = "If that is no value, list it in naValues or pass over its line with skipRows; dtypes sets a type.";
  if (mark) {
    advice = `To read years of two digits, give their order, as in { dateFormat: "%m${mark}%d${mark}%y" }.`;
  } else if (/[$£¥€]|^"?\([\d.,]+\)"?$/.test(misfit)) {
    advice = `To read amounts, with brackets for negative ones, give { dtypes: { ${quote(name)}: "float64" } }.`;
  }
  return `of ${quote(misfit)}. ${advice}`;
}
