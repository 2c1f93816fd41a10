import type { Column } from "../../values/column.ts";
import { type DataType, INT32 } from "../../values/types.ts";
import type { Arena } from "../runtime/arena.ts";
import { ColumnBuilder } from "./column-builder.ts";
import { dictionarySize, joinDictionaries, keptDictionary, suitsDictionary } from "./dictionaries.ts";
import { addToEach } from "./rows.ts";
import { decodeDictionary } from "./take.ts";

const FEW_ENTRIES = 1024;

/** Builds a text column that stays dictionary-encoded for as long as all its rows come so. Dictionaries are put end to end. */
export class DictionaryBuilder {
  readonly #type: DataType;
  readonly #codes: ColumnBuilder;
  readonly #text: ColumnBuilder;
  /** The first code of each dictionary so far. */
  readonly #bases = new Map<Column, number>();
  #entries = 0;
  #addedBytes = 0;

  constructor(type: DataType, arena?: Arena) {
    this.#type = type;
    this.#codes = new ColumnBuilder(INT32, arena);
    this.#text = new ColumnBuilder(type, arena);
  }

  /** The first dictionary is left out, since it is shared. */
  get byteLength(): number {
    return this.#codes.byteLength + this.#addedBytes + this.#text.byteLength;
  }

  append(source: Column, rows?: Int32Array): void {
    const { dictionary } = source;
    if ((rows ?? source).length === 0) return;
    if (!dictionary?.length || this.#text.length > 0 || !this.#canTake(dictionary, (rows ?? source).length)) {
      this.#decode();
      return this.#text.append(source, rows);
    }
    const [start, base] = [this.#codes.length, this.#baseOf(dictionary)];
    this.#codes.append(source, rows);
    if (base === 0) return;
    const codes = (this.#codes.finish().values as Int32Array).subarray(start);
    addToEach(codes, base, codes);
  }

  /** A further dictionary is copied again whenever the column is finished, so it must be no larger than the rows. */
  #canTake(dictionary: Column, rows: number): boolean {
    if (!suitsDictionary(dictionary)) return false;
    if (this.#bases.has(keptDictionary(dictionary))) return true;
    return (
      this.#bases.size === 0 || this.#entries + dictionary.length <= Math.max(FEW_ENTRIES, this.#codes.length + rows)
    );
  }

  #baseOf(dictionary: Column): number {
    const copy = keptDictionary(dictionary);
    if (!this.#bases.has(copy)) {
      if (this.#bases.size > 0) this.#addedBytes += dictionarySize(copy);
      this.#bases.set(copy, this.#entries);
      this.#entries += copy.length;
    }
    return this.#bases.get(copy) as number;
  }

  #encoded(): Column {
    const dictionaries = [...this.#bases.keys()];
    const dictionary = dictionaries.length === 1 ? dictionaries[0] : joinDictionaries(dictionaries);
    return { ...this.#codes.finish(), type: this.#type, dictionary };
  }

  #decode(): void {
    if (this.#codes.length === 0) return;
    const text = decodeDictionary(this.#encoded());
    this.clear();
    this.#text.append(text);
  }

  finish(): Column {
    if (this.#bases.size > 1 && this.#entries > this.#codes.length) this.#decode();
    return this.#codes.length > 0 ? this.#encoded() : this.#text.finish();
  }

  clear(): void {
    this.#codes.clear();
    this.#text.clear();
    this.#bases.clear();
    this.#entries = this.#addedBytes = 0;
  }
}
