import type { Allocate } from "../../values/allocate.ts";
import type { Batch, Column } from "../../values/column.ts";
import { Arena } from "../runtime/arena.ts";
import { textInput, validityInput, valuesInput } from "../runtime/column-inputs.ts";
import { gatherItems } from "../select/gather.ts";
import { fillBytes } from "../select/rows.ts";
import { decodeDictionary } from "../select/take.ts";
import type { HashKernels } from "./kernels.ts";
import { keyWords } from "./key-words.ts";

/** A number below `size` for each row, the same for rows whose keys are equal or missing alike. */
export function hashRows(keys: Batch, size: number, allocate: Allocate): Int32Array {
  using arena = new Arena<HashKernels>();
  return arena.output(allocate("int32", keys.length) as Int32Array, (out) =>
    arena.exports.scaleHashes(hashesOf(arena, keys), keys.length, size, out),
  );
}

/** The address of a 64-bit hash for each row. */
export function hashesOf(arena: Arena<HashKernels>, { length, columns }: Batch): number {
  using scratch = new Arena<HashKernels>(arena.runtime);
  const hashes = fillBytes(arena.allocate("uint64", length), 0).byteOffset;
  for (const column of columns.flatMap((key) => keyWords(key, arena.allocate))) {
    scratch.clear();
    const validity = validityInput(scratch, column, 0, length);
    arena.exports.mixWords(wordsOf(scratch, column), validity, column.type.kind === "float64", length, hashes);
  }
  return hashes;
}

/** The address of a word for each row. */
function wordsOf(arena: Arena<HashKernels>, column: Column): number {
  const { length, dictionary } = column;
  if (!dictionary && !column.offsets) return valuesInput(arena, column, 0, length);
  const words = arena.alloc(8 * length);
  if (dictionary && dictionary.length > 0 && dictionary.length < length) {
    const entries = arena.view("int64", wordsOf(arena, dictionary), dictionary.length);
    gatherItems(
      { values: entries },
      (column.values as Int32Array).subarray(0, length),
      arena.view("int64", words, length),
      8,
    );
  } else
    arena.exports.digestTexts(...textInput(arena, decodeDictionary(column, arena.allocate), 0, length), length, words);
  return words;
}
