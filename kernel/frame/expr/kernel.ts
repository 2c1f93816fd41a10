// A kernel is a column function that does not run on tiles. It is made once for a task, and called for each batch.
import { DaskError } from "../../base/errors.ts";
import { decodeDictionary, take } from "../../compute/select/take.ts";
import { bothValid } from "../../compute/select/validity.ts";
import type { Allocate } from "../../values/allocate.ts";
import type { Batch, Column } from "../../values/column.ts";
import { allocate as allocateFresh } from "../../values/numeric-types.ts";
import type { DataType } from "../../values/types.ts";
import type { Bound } from "./bound.ts";

/** A literal argument is a column of one row. The result may be one too, if all the arguments are. */
export type Kernel = (args: readonly Column[], length: number) => Column;

export interface KernelSetting<Option = unknown> {
  readonly type: DataType;
  readonly option: Option;
  readonly allocate: Allocate;
  /** Disposes of a resource when the task ends. */
  readonly use: <T extends Disposable>(resource: T) => T;
  /** Prepares an expression of other rows than the batch's, such as the items of its lists. */
  readonly compile: (expression: Bound) => (batch: Batch) => Column;
}

/** A function of each row of a column that is not dictionary-encoded. */
export type PlainFunction = (column: Column, allocate: Allocate) => Column;

/** A dictionary with more entries than this for each row that has used it is not worth computing whole. */
const MOST_ENTRIES_A_ROW = 8;

/** A column of one row, as often as needed. Its text becomes a dictionary, and is not copied. */
export function repeated(column: Column, length: number, allocate: Allocate): Column {
  if (column.length === length) return column;
  const { type, validity, dictionary } = column;
  const zeros = (allocate("int32", length) as Int32Array).fill(0);
  if (type.kind !== "string" || validity || dictionary) return take(column, zeros, allocate);
  return { type, length, values: zeros, dictionary: column };
}

/** Computes dictionary-encoded text once for each entry of its dictionary. Results that are text keep the codes. */
export function byEntry({ allocate }: KernelSetting, compute: PlainFunction): Kernel {
  /** Its results are null if an entry fails. */
  let known: { readonly dictionary: Column; rows: number; results?: Column | null } | undefined;
  const ofEntries = (dictionary: Column): Column | null => {
    try {
      return compute(dictionary, allocateFresh);
    } catch (error) {
      // The entry at fault may be one that no row has.
      if (error instanceof DaskError) return null;
      throw error;
    }
  };
  return ([column]) => {
    const { dictionary, length, validity, values } = column;
    if (!dictionary) return compute(column, allocate);
    if (known?.dictionary !== dictionary) known = { dictionary, rows: 0 };
    known.rows += length;
    const isWorthIt = dictionary.length > 0 && dictionary.length <= MOST_ENTRIES_A_ROW * known.rows;
    if (isWorthIt && known.results === undefined) known.results = ofEntries(dictionary);
    const { results } = known;
    if (!results) return compute(decodeDictionary(column, allocate), allocate);
    const { type } = results;
    if (type.kind === "string" && !results.validity) return { type, length, validity, values, dictionary: results };
    const taken = take(results, (values as Int32Array).subarray(0, length), allocate);
    return { ...taken, validity: bothValid(taken.validity, validity, length, allocate) };
  };
}
