// Dictionaries are borrowed, like their batches. A thread keeps one copy of each, which is then stored and hashed once.
import { bytesOf } from "../../base/bytes.ts";
import { MIB } from "../../base/sizes.ts";
import type { Column } from "../../values/column.ts";
import { ColumnBuilder } from "./column-builder.ts";

/** A dictionary goes wherever a piece of its column does, so a larger one would cost more than it saves. */
const LARGEST_DICTIONARY = MIB;

const MOST_RECENT = 16;

const copies = new WeakMap<Column, Column>();
const recent: WeakRef<Column>[] = [];

export function dictionarySize({ length, values }: Column): number {
  return values.length + 4 * length;
}

export function suitsDictionary(text: Column): boolean {
  return dictionarySize(text) <= LARGEST_DICTIONARY;
}

export function joinDictionaries(dictionaries: readonly Column[]): Column {
  const builder = new ColumnBuilder(dictionaries[0].type);
  for (const dictionary of dictionaries) builder.append(dictionary);
  return builder.finish();
}

/** A lasting copy. Dictionaries with the same entries mostly get the same one. */
export function keptDictionary(dictionary: Column): Column {
  let copy = copies.get(dictionary);
  copy ??= recent.map((each) => each.deref()).find((each) => each && isSame(each, dictionary));
  if (!copy) {
    copy = joinDictionaries([dictionary]);
    copies.set(copy, copy);
    if (recent.unshift(new WeakRef(copy)) > MOST_RECENT) recent.pop();
  }
  copies.set(dictionary, copy);
  return copy;
}

function isSame(a: Column, b: Column): boolean {
  const ends = ({ offsets, length }: Column): Int32Array => (offsets as Int32Array).subarray(0, length + 1);
  const text = (column: Column): Buffer => bytesOf(column.values).subarray(0, ends(column)[column.length]);
  return (
    a.length === b.length &&
    a.type.kind === b.type.kind &&
    bytesOf(ends(a)).equals(bytesOf(ends(b))) &&
    text(a).equals(text(b))
  );
}
