// Cuts a batch into runs of rows whose text fits the cache.
import { KIB } from "../../../base/sizes.ts";
import { checkStop } from "../../../base/stop.ts";
import { NO_VALUES } from "../../../compute/select/take.ts";
import type { Batch, Column } from "../../../values/column.ts";
import type { Run } from "./sheet.ts";
import { hasShortDictionary } from "./text.ts";

const TILE_BYTES = 192 * KIB;
/** A wide table needs some rows in a tile, since each column costs a few calls. */
const BYTES_PER_COLUMN = 4 * KIB;
const USUAL_CELL = 8;

/** A column whose children are the batch's columns. Formatters know their types already. */
export function asStruct({ length, columns }: Batch): Column {
  return { type: { kind: "unknown" }, length, values: NO_VALUES, children: columns };
}

export function visitTiles(batch: Batch, visit: (run: Run) => void): void {
  const { length, columns } = batch;
  const column = asStruct(batch);
  const budget = Math.max(TILE_BYTES, BYTES_PER_COLUMN * columns.length);
  let rows = Math.ceil(budget / (USUAL_CELL * (columns.length + 1)));
  for (let start = 0; start < length;) {
    checkStop();
    const end = Math.min(length, start + rows);
    const bytes = estimatedBytes(column, start, end);
    rows = Math.max(1, Math.floor(((end - start) * budget) / bytes));
    if (bytes > 2 * budget && end - start > 1) continue;
    visit({ column, start, end });
    start = end;
  }
}

/** Roughly the bytes that some rows take as text. */
function estimatedBytes(column: Column, start: number, end: number): number {
  const { values, offsets, children, dictionary } = column;
  let bytes = USUAL_CELL * (end - start);
  if (dictionary && !hasShortDictionary(column)) {
    const [codes, ends] = [values as Int32Array, dictionary.offsets as Int32Array];
    for (let row = start; row < end; row++) bytes += ends[codes[row] + 1] - ends[codes[row]];
  }
  const [from, to] = offsets ? [offsets[start], offsets[end]] : [start, end];
  if (!children) return offsets ? bytes + to - from : bytes;
  return children.reduce((total, child) => total + estimatedBytes(child, from, to), bytes);
}
