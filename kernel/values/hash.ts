import { borrowOrderingMachine, type OrderingMachine } from "../simd/ordering.ts";
import type { Allocate } from "./allocate.ts";
import type { Batch, Column } from "./column.ts";
import { keyWords } from "./key-words.ts";
import { Staging } from "./staging.ts";
import { decodeDictionary } from "./take.ts";
import { gatherItems } from "./gather.ts";

/** A number below `size` for each row, the same for rows whose keys are equal or missing alike. */
export function hashRows({ length, columns }: Batch, size: number, allocate: Allocate): Int32Array {
  using machine = borrowOrderingMachine();
  const staging = new Staging(machine);
  const hashes = machine.alloc(8 * length);
  machine.bytes.fill(0, hashes, hashes + 8 * length);
  for (const column of columns.flatMap(keyWords)) {
    const validity = staging.validity(column, 0, length);
    machine.exports.mixWords(
      wordsOf(machine, staging, column),
      validity,
      column.type.kind === "float64",
      length,
      hashes,
    );
  }
  machine.exports.scaleHashes(hashes, length, size, hashes);
  const destinations = allocate("int32", length) as Int32Array;
  destinations.set(machine.view("int32", hashes, length) as Int32Array);
  return destinations;
}

/** The address of a word for each row. */
function wordsOf(machine: OrderingMachine, staging: Staging, column: Column): number {
  const { length, dictionary } = column;
  if (!dictionary && !column.offsets) return staging.values(column, 0, length);
  const words = machine.alloc(8 * length);
  if (dictionary && dictionary.length > 0 && dictionary.length < length) {
    const entries = machine.view("int64", wordsOf(machine, staging, dictionary), dictionary.length);
    gatherItems(
      { values: entries },
      (column.values as Int32Array).subarray(0, length),
      machine.view("int64", words, length),
      8,
    );
  } else machine.exports.digestTexts(...staging.text(decodeDictionary(column), 0, length), length, words);
  return words;
}
