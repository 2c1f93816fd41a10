// Whether a column's NA is a missing value, or a code such as Namibia's or North America's. The sample decides that, or
// for a column that has no value there, the survey that finds its values. So no block size can change the answer.
import type { Dialect } from "./rows.ts";

/** The kinds of field that some rows of a column have, as bits. */
export const Seen = { bareNa: 1, quotedNa: 2, bareNone: 4, code: 8, otherValue: 16 } as const;

/** What one file shows of a column. */
export interface SeenWords {
  readonly seen: number;
  readonly dialect: Dialect;
}

/** Where all text has quotes, a bare NA is missing in any column, and only a quoted one is in doubt. */
export function hasDoubtfulNa({ seen, dialect }: SeenWords): boolean {
  return (seen & (dialect.quotesText ? Seen.quotedNa : Seen.bareNa)) !== 0;
}

/** Whether the values are all short capitals. A writer that quotes NA to make text of it means no text by a bare one. */
export function holdsCodes(files: readonly SeenWords[]): boolean {
  const isAgainst = ({ seen, dialect }: SeenWords): boolean =>
    (seen & (Seen.otherValue | (dialect.quotesMarkText ? Seen.quotedNa : 0))) !== 0;
  return files.some(({ seen }) => seen & Seen.code) && !files.some(isAgainst);
}

/** A bare word that pandas takes for a missing value, and that a column of text keeps. */
export function keptWordIn(files: readonly SeenWords[], keepsNa: boolean): string | undefined {
  const seen = files.reduce((all, { seen, dialect }) => (dialect.quotesText ? all : all | seen), 0);
  return keepsNa && seen & Seen.bareNa ? "NA" : seen & Seen.bareNone ? "None" : undefined;
}
