import type { Batch, Column } from "../../values/column.ts";
import { copyBatches } from "../../values/concat.ts";

/** Copies the borrowed batches of a stream for a user's function to own. Each dictionary is copied once. */
export function batchCopier(): (batch: Batch) => Batch {
  const dictionaries = new WeakMap<Column, Column>();
  const copyColumn = (column: Column): Column =>
    copyBatches([{ length: column.length, columns: [column] }])[0].columns[0];
  const copy = ({ dictionary, ...codes }: Column): Column => {
    if (dictionary && !dictionaries.has(dictionary)) dictionaries.set(dictionary, copyColumn(dictionary));
    return { ...copyColumn(codes), dictionary: dictionary && dictionaries.get(dictionary) };
  };
  return ({ length, columns }) => ({ length, columns: columns.map(copy) });
}
