import { MIB } from "../base/sizes.ts";
import type { Column } from "./column.ts";
import { ColumnBuilder } from "./column-builder.ts";
import { decodeDictionary } from "./take.ts";
import type { DataType } from "./types.ts";

const CODE: DataType = { kind: "int32" };

/** A dictionary goes wherever a piece of its column does, so a larger one would cost more than it saves. */
const LARGEST_DICTIONARY = MIB;

const FEW_ENTRIES = 1024;

/** Dictionaries are borrowed, like their batches. Builders share one copy of each, which is then stored once. */
const copies = new WeakMap<Column, Column>();

function joined(dictionaries: readonly Column[]): Column {
  const builder = new ColumnBuilder(dictionaries[0].type);
  for (const dictionary of dictionaries) builder.append(dictionary);
  return builder.finish();
}

function sizeOf({ length, values }: Column): number {
  return values.length + 4 * length;
}

export function suitsDictionary(text: Column): boolean {
  return sizeOf(text) <= LARGEST_DICTIONARY;
}

/** Builds a text column that stays coded for as long as all its rows come so. Dictionaries are put end to end. */
export class CodedBuilder {
  readonly #type: DataType;
  readonly #codes = new ColumnBuilder(CODE);
  readonly #text: ColumnBuilder;
  /** The first code of each dictionary so far. */
  readonly #bases = new Map<Column, number>();
  #entries = 0;
  #addedBytes = 0;

  constructor(type: DataType) {
    this.#type = type;
    this.#text = new ColumnBuilder(type);
  }

  /** The first dictionary is left out, since it is shared. */
  get byteLength(): number {
    return this.#codes.byteLength + this.#addedBytes + this.#text.byteLength;
  }

  append(source: Column, rows?: Int32Array): void {
    const { dictionary } = source;
    if ((rows ?? source).length === 0) return;
    if (!dictionary?.length || this.#text.length > 0 || !this.#canTake(dictionary, (rows ?? source).length)) {
      this.#spellOut();
      return this.#text.append(source, rows);
    }
    const [start, base] = [this.#codes.length, this.#baseOf(dictionary)];
    this.#codes.append(source, rows);
    if (base === 0) return;
    const codes = this.#codes.finish().values as Int32Array;
    for (let row = start; row < codes.length; row++) codes[row] += base;
  }

  appendBlank(): void {
    (this.#codes.length > 0 ? this.#codes : this.#text).appendBlank();
  }

  /** A further dictionary is copied again whenever the column is finished, so it must not outweigh the rows. */
  #canTake(dictionary: Column, rows: number): boolean {
    if (this.#bases.has(copies.get(dictionary) as Column)) return true;
    if (!suitsDictionary(dictionary)) return false;
    return (
      this.#bases.size === 0 || this.#entries + dictionary.length <= Math.max(FEW_ENTRIES, this.#codes.length + rows)
    );
  }

  #baseOf(dictionary: Column): number {
    if (!copies.has(dictionary)) copies.set(dictionary, joined([dictionary]));
    const copy = copies.get(dictionary) as Column;
    if (!this.#bases.has(copy)) {
      if (this.#bases.size > 0) this.#addedBytes += sizeOf(copy);
      this.#bases.set(copy, this.#entries);
      this.#entries += copy.length;
    }
    return this.#bases.get(copy) as number;
  }

  #coded(): Column {
    const dictionaries = [...this.#bases.keys()];
    const dictionary = dictionaries.length === 1 ? dictionaries[0] : joined(dictionaries);
    return { ...this.#codes.finish(), type: this.#type, dictionary };
  }

  #spellOut(): void {
    if (this.#codes.length === 0) return;
    const text = decodeDictionary(this.#coded());
    this.clear();
    this.#text.append(text);
  }

  finish(): Column {
    if (this.#bases.size > 1 && this.#entries > this.#codes.length) this.#spellOut();
    return this.#codes.length > 0 ? this.#coded() : this.#text.finish();
  }

  clear(): void {
    this.#codes.clear();
    this.#text.clear();
    this.#bases.clear();
    this.#entries = this.#addedBytes = 0;
  }
}
