// Tells the user of what was read in a way that they may not expect.
import { basename } from "node:path";
import { quote } from "../../../base/errors.ts";
import { KIB } from "../../../base/sizes.ts";
import { describeDoubt } from "../fields/candidate-types.ts";
import { excerptAt, isPlain, linesAt, readBytes } from "../fields/input.ts";
import type { ColumnState } from "./column-types.ts";
import type { Layout } from "./layout.ts";
import type { CsvFile } from "./rows.ts";
import type { Walk } from "./walk.ts";

function note(where: string, message: string): void {
  console.warn(`readCsv, ${where}: ${message}`);
}

/** Files of one dataset are mostly alike, so one remark of each kind stands for all. */
export async function noteLayout(layouts: readonly Layout[]): Promise<void> {
  const layout = layouts.find(({ remark }) => remark !== undefined);
  if (layout?.remark) note(basename(layout.file.path), layout.remark);
  const ragged = layouts.find(({ firstShortRow }) => firstShortRow !== undefined);
  if (ragged) await noteShortRow(ragged.file, ragged.firstShortRow as number);
}

/** Tells of short rows that a walk has met, unless the first lines of some file had one too. */
export async function noteShortRows(files: readonly CsvFile[], walks: readonly Walk[]): Promise<void> {
  const at = walks.findIndex(({ firstShortRow }) => firstShortRow !== undefined);
  if (at < 0 || files.some(({ dialect }) => dialect.hasShortRows)) return;
  await noteShortRow(files[at], walks[at].firstShortRow as number);
}

async function noteShortRow(file: CsvFile, position: number): Promise<void> {
  const [line] = await linesAt(file, [position]);
  const first = `line ${line}, ${quote(await excerptAt(file, position))}`;
  note(
    basename(file.path),
    `rows with fewer than ${file.width} fields are filled with missing values. The first is ${first}.`,
  );
}

/** @param kept For some columns of text, a word in them that pandas takes for a missing value. */
export function noteKeptWords(where: string, kept: ReadonlyMap<string, string>): void {
  if (kept.size === 0) return;
  const [[name, word]] = kept;
  const subject = `${quote(word)} is read as text in the column ${quote(name)}${kept.size > 1 ? " and others" : ""}`;
  note(
    where,
    `${subject}, since it may be a name. If it stands for a missing value, give { naValues: [${quote(word)}] }.`,
  );
}

export async function noteTotals(file: CsvFile): Promise<void> {
  if (!isPlain(file)) return;
  const from = Math.max(0, file.end - KIB);
  const tail = (await readBytes(file, from, file.end - from)).toString();
  if (!/[\r\n]"?(grand )?totals?:?"?[,;\t|][^\r\n]*[\s,;|]*$/i.test(tail)) return;
  note(basename(file.path), "the last row looks like totals, and is read as data. Filter it out, or set nrows.");
}

/** Says why a column that looked like numbers or dates is text, if that is news. */
export function noteText(where: string, before: ColumnState, after: ColumnState, misfit?: string): void {
  if (after.dtype !== undefined) return;
  const subject = `the column ${quote(after.name)} is text, because`;
  if (after.doubt && after.doubt.file !== before.doubt?.file) {
    return note(where, `${subject} ${describeDoubt(after.doubt.rivals)}`);
  }
  if (after.candidate.parser !== "text" || misfit === undefined) return;
  note(where, `${subject} ${explainMisfit(after.name, misfit)}`);
}

function explainMisfit(name: string, misfit: string): string {
  const [, mark] = /^"?\d\d?([/.-])\d\d?\1\d\d(?!\d)/.exec(misfit) ?? [];
  let advice = "If that is no value, list it in naValues or pass over its line with skipRows; dtypes sets a type.";
  if (mark) {
    advice = `To read years of two digits, give their order, as in { dateFormat: "%m${mark}%d${mark}%y" }.`;
  } else if (/^"?[-+]?[\d.]+(e[-+]?\d+)?"?$/i.test(misfit) && /\d{15}|e/i.test(misfit)) {
    advice = `It may be an id, or lose digits as a float. To read it as one, give { dtypes: { ${quote(name)}: "float64" } }.`;
  } else if (/[$£¥€]|^"?\([\d.,]+\)"?$/.test(misfit)) {
    advice = `To read amounts, with brackets for negative ones, give { dtypes: { ${quote(name)}: "float64" } }.`;
  }
  return `of ${quote(misfit)}. ${advice}`;
}
