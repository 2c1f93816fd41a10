// Gives each distinct combination of key values an id, counting from 0 in order of first appearance.
import type { Allocate } from "../../values/allocate.ts";
import type { Batch, Column } from "../../values/column.ts";
import { itemSize, type NumericType } from "../../values/numeric-types.ts";
import { type DataType, isLongDecimal, storageType } from "../../values/types.ts";
import { castColumn, wideType } from "../elementwise/cast.ts";
import type { Arena } from "../runtime/arena.ts";
import { textInput, validityInput, valuesInput } from "../runtime/column-inputs.ts";
import { SPAN } from "../runtime/tiles.ts";
import { decodeDictionary } from "../select/take.ts";
import { type HashKernels, KEY_KINDS } from "./kernels.ts";
import { keyWords } from "./key-words.ts";

/** A key is 16 bytes, and an id 4. */
const TUPLE_SIZE = 4;
const FEW_KEYS = 16;

/** What a key costs in a table. */
const KEY_BYTES = 56;

/** Copying in a dictionary with more entries than this would cost more than decoding the rows. */
const MOST_ENTRIES_A_ROW = 16;

/** A key table, and the place for the ids of one span. */
class Table {
  readonly address: number;
  readonly ids: number;

  constructor(
    readonly arena: Arena<HashKernels>,
    span: number,
    expected: number,
  ) {
    this.address = arena.exports.newKeyTable(arena.id, expected);
    this.ids = arena.alloc(4 * span);
  }
}

class ColumnTable extends Table {
  readonly #dictionaryCopy = this.arena.child();
  #dictionary: Column | undefined;
  #entries: [offsets: number, bytes: number] = [0, 0];

  intern(column: Column, start: number, count: number, scratch: Arena): void {
    scratch.clear();
    const { dictionary } = column;
    const kind = kindOf(column);
    const validity = validityInput(scratch, column, start, count);
    const [offsets, bytes] = dictionary
      ? this.#use(dictionary)
      : kind === "text"
        ? textInput(scratch, column, start, count)
        : [0, 0];
    const values = kind === "text" ? 0 : valuesInput(scratch, column, start, count);
    this.arena.exports.internColumn(
      this.address,
      KEY_KINDS.indexOf(kind),
      offsets,
      bytes,
      values,
      validity,
      count,
      this.ids,
    );
  }

  #use(dictionary: Column): [offsets: number, bytes: number] {
    if (dictionary !== this.#dictionary) {
      this.#dictionary = dictionary;
      this.#dictionaryCopy.clear();
      this.#entries = textInput(this.#dictionaryCopy, dictionary, 0, dictionary.length);
      this.arena.exports.useDictionary(this.address, dictionary.length);
    }
    return this.#entries;
  }
}

class TupleTable extends Table {
  readonly #parts: number;
  readonly #partCount: number;

  constructor(arena: Arena<HashKernels>, parts: readonly Table[], span: number, expected: number) {
    super(arena, span, expected);
    this.#partCount = parts.length;
    this.#parts = arena.copyIn(Uint32Array.from(parts.flatMap((part) => [part.ids, part.address])));
  }

  intern(count: number): void {
    this.arena.exports.internTuples(this.address, this.#parts, this.#partCount, count, this.ids);
  }
}

export interface Numbered {
  readonly ids: Int32Array;
  /** The rows at which the ids that are new first appear. */
  readonly firstRows: Int32Array;
}

/** Takes keys of every type that has an order. */
export class GroupTable {
  readonly #arena: Arena<HashKernels>;
  readonly #columns: ColumnTable[];
  readonly #tuples: TupleTable[] = [];
  readonly #last: Table;
  readonly #scratch: Arena;
  readonly #span: number;
  /** Memory for the first rows of a span. */
  readonly #listed: number;
  #ids = new Int32Array(0);

  /** @param expected About how many distinct keys there will be, if that is known. */
  constructor(parent: Arena, types: readonly DataType[], expected = 0) {
    const arena = parent.child<HashKernels>();
    const keyCount = types.length + types.filter(isLongDecimal).length;
    this.#arena = arena;
    this.#scratch = arena.child();
    // Every key column keeps the ids of a span.
    this.#span = keyCount <= FEW_KEYS ? SPAN : SPAN / 64;
    this.#listed = arena.alloc(4 * this.#span + 4);
    this.#columns = Array.from(
      { length: keyCount },
      () => new ColumnTable(arena, this.#span, keyCount === 1 ? expected : 0),
    );
    let tables: Table[] = this.#columns;
    while (tables.length > 1) {
      const tuples = new TupleTable(
        arena,
        tables.slice(0, TUPLE_SIZE),
        this.#span,
        tables.length <= TUPLE_SIZE ? expected : 0,
      );
      this.#tuples.push(tuples);
      tables = [tuples, ...tables.slice(TUPLE_SIZE)];
    }
    this.#last = tables[0];
  }

  /** The number of ids given out. */
  get count(): number {
    return this.#arena.exports.countKeys(this.#last.address);
  }

  /** About how much memory its tables take. */
  get byteLength(): number {
    const { exports } = this.#arena;
    return KEY_BYTES * this.#tables.reduce((keys, { address }) => keys + exports.countKeys(address), 0);
  }

  get #tables(): Table[] {
    return [...this.#columns, ...this.#tuples];
  }

  /** From now on, a new key's id is -1. */
  seal(): void {
    for (const { arena, address } of this.#tables) arena.exports.sealKeyTable(address);
  }

  /** Gives the rows their ids a span at a time. `visit` gets the address of the span's int32 ids. */
  intern(keys: readonly Column[], visit?: (ids: number, start: number, count: number) => void): void {
    const columns = keys.flatMap((key) => (isLongDecimal(key.type) ? keyWords(key) : [asKey(key)]));
    for (let start = 0; start < keys[0].length; start += this.#span) {
      const count = Math.min(this.#span, keys[0].length - start);
      this.#columns.forEach((table, at) => table.intern(columns[at], start, count, this.#scratch));
      for (const table of this.#tuples) table.intern(count);
      visit?.(this.#last.ids, start, count);
    }
  }

  /** Within `visit`: the span's rows at which the ids from `known` on first appear. It is a view of the arena. */
  firstRowsIn(start: number, count: number, known: number): Int32Array {
    const arena = this.#arena;
    const found =
      known < this.count ? arena.exports.listFirstRows(this.#last.ids, count, known, start, this.#listed) : 0;
    return arena.view("int32", this.#listed, found) as Int32Array;
  }

  /** The id of each row. Without `allocate`, they are valid until the next call. */
  idsOf({ length, columns }: Batch, allocate?: Allocate, visit?: (start: number, count: number) => void): Int32Array {
    if (!allocate && this.#ids.length < length) this.#ids = new Int32Array(length);
    const ids = (allocate?.("int32", length) ?? this.#ids.subarray(0, length)) as Int32Array;
    this.intern(columns, (address, start, count) => {
      this.#arena.copyOut(address, ids.subarray(start, start + count));
      visit?.(start, count);
    });
    return ids;
  }

  number(batch: Batch, allocate: Allocate): Numbered {
    const known = this.count;
    const firstRows = allocate("int32", batch.length) as Int32Array;
    let found = 0;
    const ids = this.idsOf(batch, allocate, (start, count) => {
      firstRows.set(this.firstRowsIn(start, count, known + found), found);
      found = this.count - known;
    });
    return { ids, firstRows: firstRows.subarray(0, found) };
  }
}

function kindOf({ type, values, offsets, dictionary }: Column): (typeof KEY_KINDS)[number] {
  if (dictionary) return "dictionary";
  if (offsets) return "text";
  if (type.kind === "float64") return "float64";
  return values.BYTES_PER_ELEMENT === 4 ? "int32" : "int64";
}

/** The primitives take text, float64, and integers of 4 or 8 bytes. */
function asKey(column: Column): Column {
  if (column.dictionary && column.dictionary.length > MOST_ENTRIES_A_ROW * column.length)
    return decodeDictionary(column);
  const storage: NumericType | undefined = storageType(column.type);
  const isTaken = storage === undefined || (itemSize(storage) >= 4 && storage !== "float32");
  return isTaken ? column : castColumn(column, { kind: wideType(column.type) });
}
