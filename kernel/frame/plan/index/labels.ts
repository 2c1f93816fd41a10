// Index labels as plain values that compare exactly as the labels sort.
import { bytesOf } from "../../../base/bytes.ts";
import { digitsAt } from "../../../compute/decimal/arithmetic.ts";
import { concatBatches } from "../../../compute/select/concat.ts";
import { sliceColumn } from "../../../compute/select/slice.ts";
import { decodeDictionary } from "../../../compute/select/take.ts";
import type { Column } from "../../../values/column.ts";
import { type DataType, storageType } from "../../../values/types.ts";

/** A number, a count of ticks, unscaled digits, or text with a character for each of its UTF-8 bytes, which sorts by code point. */
export type SortKey = number | bigint | string;

export function canDivideBy(type: DataType): boolean {
  return (
    type.kind === "string" ||
    type.kind === "decimal" ||
    (type.kind !== "bool" && type.kind !== "null" && storageType(type) !== undefined)
  );
}

export function sortKeyReader(labels: Column): (row: number) => SortKey {
  if (labels.type.kind === "decimal") return (row) => digitsAt(labels, row);
  const { values, offsets } = decodeDictionary(labels);
  if (!offsets) return (row) => values[row];
  const bytes = bytesOf(values);
  return (row) => bytes.toString("latin1", offsets[row], offsets[row + 1]);
}

export function sortKeysOf(labels: Column): SortKey[] {
  const read = sortKeyReader(labels);
  return Array.from({ length: labels.length }, (_, row) => read(row));
}

/** Copies the columns into one. */
export function joinLabels(pieces: readonly Column[]): Column {
  return concatBatches(pieces.map((piece) => ({ length: piece.length, columns: [piece] }))).columns[0];
}

/** The divisions of several frames end to end, if each one's labels come after those of the one before. */
export function chainDivisions(all: readonly (Column | undefined)[]): Column | undefined {
  if (!all.every((divisions) => divisions !== undefined)) return undefined;
  const follows = (next: Column, at: number): boolean =>
    sortKeyReader(all[at])(all[at].length - 1) < sortKeyReader(next)(0);
  if (!all.slice(1).every(follows)) return undefined;
  return joinLabels(all.map((each, at) => (at === all.length - 1 ? each : sliceColumn(each, 0, each.length - 1))));
}
