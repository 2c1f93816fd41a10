// Where runs of equal values begin, found by comparing neighbours and with no table.
import type { Column } from "../../values/column.ts";
import { keyWords } from "../hash/key-words.ts";
import { getBit } from "../select/bits.ts";
import { decodeDictionary } from "../select/take.ts";

/**
 * Sets the flag of each row that differs from the one before it, and leaves the others. Missing values are equal.
 * @param column Of a type that has an order.
 */
export function markChanges(column: Column, flags: Uint8Array): void {
  const { length, validity } = column;
  const differs = validity ? new Uint8Array(length) : flags;
  for (const { values, offsets } of keyWords(decodeDictionary(column))) {
    if (offsets) markTexts(values as Uint8Array, offsets, length, differs);
    else if (values instanceof Float64Array) markFloats(values, length, differs);
    else markWords(new Int32Array(values.buffer, values.byteOffset, 2 * length), length, differs);
  }
  for (let row = 1; validity && row < length; row++) {
    const isPresent = getBit(validity, row);
    flags[row] |= (isPresent ^ getBit(validity, row - 1)) | (isPresent & differs[row]);
  }
}

function markFloats(values: Float64Array, length: number, flags: Uint8Array): void {
  for (let row = 1; row < length; row++) if (values[row] !== values[row - 1]) flags[row] = 1;
}

function markWords(words: Int32Array, length: number, flags: Uint8Array): void {
  for (let row = 1; row < length; row++) {
    if (words[2 * row] !== words[2 * row - 2] || words[2 * row + 1] !== words[2 * row - 1]) flags[row] = 1;
  }
}

function markTexts(bytes: Uint8Array, offsets: Int32Array, length: number, flags: Uint8Array): void {
  for (let row = 1; row < length; row++) {
    const start = offsets[row];
    const size = start - offsets[row - 1];
    let left = offsets[row + 1] - start === size ? size : -1;
    while (left > 0 && bytes[start + left - 1] === bytes[start - size + left - 1]) left--;
    if (left !== 0) flags[row] = 1;
  }
}
