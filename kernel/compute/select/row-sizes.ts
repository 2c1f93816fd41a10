// The bytes of rows once they are decoded. A mean will not do for rows that may be repeated, since it hides a long one.
import type { Batch, Column } from "../../values/column.ts";
import { itemSize } from "../../values/numeric-types.ts";
import { isLongDecimal, storageType } from "../../values/types.ts";
import { withScratch } from "../runtime/arena.ts";
import { batchBytes } from "./batch-buffer.ts";
import { gatherItems } from "./gather.ts";
import { runKernel } from "./kernels.ts";
import { rowRange } from "./take.ts";

/** A part of a row that varies in size: so many bytes for each position in its range of `offsets`, or in its code's. */
interface Varying {
  readonly offsets: Int32Array;
  readonly unit: number;
  readonly codes?: Int32Array;
}

export class RowSizes {
  /** No row has more bytes. */
  readonly largest: number;
  readonly #fixed: number;
  readonly #varying: readonly Varying[];

  constructor({ columns }: Pick<Batch, "columns">) {
    this.#fixed = fixedBytes(columns);
    this.#varying = columns.flatMap(varyingParts);
    this.largest = this.#varying.reduce((total, part) => total + part.unit * longest(part.offsets), this.#fixed);
  }

  /** Row -1 counts as an empty one. */
  bytesOf(rows: Int32Array): number {
    return this.#varying.reduce(
      (total, { offsets, unit, codes }) => total + unit * runKernel("sumOfExtents", offsets, codes, rows, rows.length),
      this.#fixed * rows.length,
    );
  }
}

/** Entries up to this long make a batch of the usual length no larger than a task can decode. */
const SHORT_ENTRY = 256;

const longestEntries = new WeakMap<Column, number>();

/**
 * The bytes of the batch's own arrays, and of the text that its codes stand for where that may be far more.
 * @param withShortEntries Whether the text of other codes counts too, at the mean of their dictionary.
 */
export function decodedBytes(batch: Batch, withShortEntries = false): number {
  const textBytes = (column: Column): number => {
    const { length, dictionary } = column;
    if (!dictionary?.length) return 0;
    if (longestEntry(dictionary) <= SHORT_ENTRY)
      return withShortEntries ? (length * dictionary.values.length) / dictionary.length : 0;
    return withScratch((allocate) => new RowSizes({ columns: [column] }).bytesOf(rowRange(0, length, allocate)));
  };
  return batch.columns.reduce((total, column) => total + textBytes(column), batchBytes(batch));
}

function longestEntry(dictionary: Column): number {
  if (!longestEntries.has(dictionary)) longestEntries.set(dictionary, new RowSizes({ columns: [dictionary] }).largest);
  return longestEntries.get(dictionary) as number;
}

function longest(offsets: Int32Array): number {
  return runKernel("longestExtent", offsets, offsets.length - 1);
}

function fixedBytes(columns: readonly Column[]): number {
  const bytesOf = ({ type, children = [] }: Column): number => {
    if (type.kind === "struct") return fixedBytes(children);
    return isLongDecimal(type) ? 16 : itemSize(storageType(type) ?? "int32");
  };
  return columns.reduce((total, column) => total + bytesOf(column), 0);
}

function varyingParts({ length, values, offsets: all, children, dictionary }: Column): Varying[] {
  if (dictionary?.length) return varyingParts(dictionary).map((part) => ({ ...part, codes: values as Int32Array }));
  const parts = children?.flatMap(varyingParts) ?? [];
  if (!all) return parts;
  const offsets = all.subarray(0, length + 1);
  const ofLists = (part: Varying): Varying => {
    if (part.codes) return { offsets, unit: longest(part.offsets) };
    const composed = new Int32Array(offsets.length);
    gatherItems({ values: part.offsets }, offsets, composed, 4);
    return { offsets: composed, unit: part.unit };
  };
  return [{ offsets, unit: children ? fixedBytes(children) : 1 }, ...parts.map(ofLists)];
}
