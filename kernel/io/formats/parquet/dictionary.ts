// Decides whether a column chunk is stored as codes, and finds them. Most of parquet-wasm's time to write goes into this.
import { labelsOf } from "../../../compute/convert/ordered.ts";
import { GroupTable } from "../../../compute/hash/group-table.ts";
import { Arena } from "../../../compute/runtime/arena.ts";
import { sliceColumn } from "../../../compute/select/slice.ts";
import { decodeDictionary, take } from "../../../compute/select/take.ts";
import type { Allocate } from "../../../values/allocate.ts";
import type { Column } from "../../../values/column.ts";
import { viewAs } from "../../../values/numeric-types.ts";

export interface DictionaryEncoded {
  /** Each distinct value once. */
  readonly entries: Column;
  readonly codes: Int32Array;
}

/** A dictionary pays when its entries stand for at least this many rows each. */
const ROWS_AN_ENTRY = 3;
const SLICE_ROWS = 65_536;

/** An ordered category is always encoded against all its categories, since nothing else in a file gives their order. */
export function encodeByRank(values: Column): DictionaryEncoded {
  const { dictionary, values: codes } = labelsOf(values);
  return { entries: dictionary as Column, codes: codes as Int32Array };
}

/** @param values None of them is missing. */
export function encodeIfItPays(values: Column, allocate: Allocate): DictionaryEncoded | undefined {
  const { length } = values;
  const mostEntries = length / ROWS_AN_ENTRY;
  // If a dictionary only just pays, a trial of this length has about two dozen repeats.
  const trialRows = Math.ceil(4 * Math.sqrt(length));
  const keys = exactKeys(values);
  const codes = allocate("int32", length) as Int32Array;
  using arena = new Arena();
  const groupTable = new GroupTable(arena, [keys.type]);
  const firstRows = allocate("int32", length) as Int32Array;
  let known = 0;
  for (let done = 0; done < length;) {
    const end = Math.min(length, done + (done === 0 ? trialRows : SLICE_ROWS));
    groupTable.intern([sliceColumn(keys, done, end)], (ids, start, count) => {
      codes.set(arena.view("int32", ids, count) as Int32Array, done + start);
      firstRows.set(groupTable.firstRowsIn(done + start, count, known), known);
      known = groupTable.count;
    });
    // Among n draws from d equally likely values, at most about n² / 2d are repeats.
    const likelyEntries = Math.min(groupTable.count * (length / end), (end * end) / (2 * (end - groupTable.count)));
    if (groupTable.count > mostEntries || (done === 0 && likelyEntries > mostEntries)) return undefined;
    done = end;
  }
  if (known === 0) return undefined;
  const entries = take(values, firstRows.subarray(0, known), allocate);
  return { entries: decodeDictionary(entries, allocate), codes };
}

/** Numbers are encoded by their bits, so that 0 and -0 stay apart. */
function exactKeys(column: Column): Column {
  const { type, values, length } = column;
  if (type.kind === "string" || type.kind === "binary") return column;
  const kind = values.BYTES_PER_ELEMENT === 4 ? "int32" : "int64";
  return { type: { kind }, length, values: viewAs(kind, values.buffer, values.byteOffset, length) };
}
