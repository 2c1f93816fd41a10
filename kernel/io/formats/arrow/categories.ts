// One dictionary for all the batches of a category column, as a file must have it.
import { bytesOf } from "../../../base/bytes.ts";
import { columnFromList } from "../../../compute/convert/from-values.ts";
import { encodeDictionary } from "../../../compute/hash/categories.ts";
import { ColumnBuilder } from "../../../compute/select/column-builder.ts";
import { isValid } from "../../../compute/select/validity.ts";
import type { Column } from "../../../values/column.ts";
import { type DataType, STRING } from "../../../values/types.ts";

const UNSEEN = -1;

/** It has only the values that occur, in the order in which they first do, unless the category has an order. */
export class Categories {
  readonly #values = new ColumnBuilder({ kind: "string" });
  readonly #codes = new Map<string, number>();
  /** Our code for each entry of the last batch's own dictionary, which the next is likely to share. */
  #last: { dictionary: Column; codes: Int32Array } | undefined;

  constructor(readonly type: DataType) {
    if (type.kind === "ordered") this.#values.append(columnFromList(type.categories, STRING));
  }

  get dictionary(): Column {
    return this.#values.finish();
  }

  /** Gives a column of int32 codes. */
  code(column: Column): Column {
    if (this.type.kind === "ordered") return column;
    const encoded = column.dictionary ? column : encodeDictionary(column);
    const [dictionary, theirs] = [encoded.dictionary as Column, encoded.values as Int32Array];
    if (this.#last?.dictionary !== dictionary) {
      this.#last = { dictionary, codes: new Int32Array(dictionary.length).fill(UNSEEN) };
    }
    const ours = this.#last.codes;
    const values = new Int32Array(column.length);
    for (let row = 0; row < values.length; row++) {
      if (!isValid(column, row)) continue;
      const entry = theirs[row];
      if (ours[entry] === UNSEEN) ours[entry] = this.#codeOf(dictionary, entry);
      values[row] = ours[entry];
    }
    return { type: { kind: "int32" }, length: column.length, validity: column.validity, values };
  }

  #codeOf(dictionary: Column, entry: number): number {
    const offsets = dictionary.offsets as Int32Array;
    const key = bytesOf(dictionary.values).toString("latin1", offsets[entry], offsets[entry + 1]);
    if (!this.#codes.has(key)) {
      this.#codes.set(key, this.#codes.size);
      this.#values.append(dictionary, Int32Array.of(entry));
    }
    return this.#codes.get(key) as number;
  }
}
