// Copies batches end to end into memory of their own.
import { lastingCopy } from "../../memory/lasting.ts";
import type { Batch, Column } from "../../values/column.ts";
import { typeOfData } from "../../values/ndarray.ts";
import type { NumericType, TypedArray } from "../../values/numeric-types.ts";
import type { DataType } from "../../values/types.ts";
import type { Arena } from "../runtime/arena.ts";
import { allocateBits } from "./bits.ts";
import { ColumnBuilder } from "./column-builder.ts";
import { DictionaryBuilder } from "./dictionary-builder.ts";

export { ColumnBuilder };

export class BatchBuilder {
  length = 0;
  readonly #columns: (ColumnBuilder | DictionaryBuilder)[];

  /** @param keepsCodes Whether text that comes as dictionary codes may stay so. */
  constructor(types: readonly DataType[], keepsCodes = false, arena?: Arena) {
    this.#columns = types.map((type) =>
      keepsCodes && type.kind === "string" ? new DictionaryBuilder(type, arena) : new ColumnBuilder(type, arena),
    );
  }

  get byteLength(): number {
    return this.#columns.reduce((total, column) => total + column.byteLength, 0);
  }

  /** Adds the given rows of the batch, or all of them. */
  append(batch: Batch, rows?: Int32Array): void {
    this.#columns.forEach((column, at) => column.append(batch.columns[at], rows));
    this.length += (rows ?? batch).length;
  }

  finish(): Batch {
    return { length: this.length, columns: this.#columns.map((column) => column.finish()) };
  }

  clear(): void {
    this.length = 0;
    for (const column of this.#columns) column.clear();
  }
}

/** @param types Needed only if there may be no batch. */
export function concatBatches(
  batches: readonly Batch[],
  types: readonly DataType[] = batches[0].columns.map(({ type }) => type),
): Batch {
  const builder = new BatchBuilder(types);
  for (const batch of batches) builder.append(batch);
  return builder.finish();
}

/** Makes a function that copies borrowed batches. Dictionary-encoded text stays so, and shared dictionaries stay shared. */
export function batchCopier(): (batch: Batch) => Batch {
  const dictionaries = new WeakMap<Column, Column>();
  const copy = (column: Column): Column => {
    const { validity, values, offsets, children, dictionary } = column;
    if (dictionary && !dictionaries.has(dictionary)) dictionaries.set(dictionary, copy(dictionary));
    return {
      ...column,
      validity: validity && lastingCopy(validity),
      values: lastingCopy(values),
      offsets: offsets && lastingCopy(offsets),
      children: children?.map(copy),
      dictionary: dictionary && dictionaries.get(dictionary),
    };
  };
  return ({ length, columns }) => ({ length, columns: columns.map(copy) });
}

export function copyBatches(batches: readonly Batch[]): Batch[] {
  return batches.map(batchCopier());
}

/** The array, or a copy of it if it is not in this thread's memory. */
export function localArray<T extends TypedArray>(arena: Arena, array: T): T {
  return arena.view(typeOfData(array) as NumericType, arena.input(array), array.length) as T;
}

/**
 * The batch with its arrays in this thread's memory, for one that kernels will read again and again.
 * @param withDictionaries Those then lose their identity, by which what was computed from them is found.
 */
export function inArena(arena: Arena, { length, columns }: Batch, withDictionaries = false): Batch {
  const localize = (column: Column): Column => ({
    ...column,
    validity: column.validity && localArray(arena, column.validity),
    values: localArray(arena, column.values),
    offsets: column.offsets && localArray(arena, column.offsets),
    children: column.children?.map(localize),
    dictionary: withDictionaries && column.dictionary ? localize(column.dictionary) : column.dictionary,
  });
  return { length, columns: columns.map(localize) };
}

/** Rows in which every value is missing. */
export function missingRows(types: readonly DataType[], length: number): Batch {
  const validity = allocateBits(length);
  const missing = (type: DataType): Column => {
    const builder = new ColumnBuilder(type);
    builder.appendBlank(length);
    return { ...builder.finish(), validity };
  };
  return { length, columns: types.map(missing) };
}
