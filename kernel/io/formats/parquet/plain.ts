// Makes columns of PLAIN values, as data pages, dictionaries and statistics have them.
import { isUtf8 } from "node:buffer";
import { DaskError } from "../../../base/errors.ts";
import { evenOffsets } from "../../../compute/convert/arrow-values.ts";
import { labelType } from "../../../compute/convert/ordered.ts";
import { typeCode } from "../../../compute/runtime/tiles.ts";
import { packBits } from "../../../compute/select/bits.ts";
import { markNaNsMissing } from "../../../compute/select/validity.ts";
import type { Column } from "../../../values/column.ts";
import { itemSize, type NumericType } from "../../../values/numeric-types.ts";
import { type DataType, isLongDecimal, storageType, typeName } from "../../../values/types.ts";
import { type Element, PHYSICAL } from "./format.ts";
import type { PageArena, Span } from "./kernels.ts";

/** Which of a page's values are wanted: `count` from number `first`, or if there are `rows`, `first` plus each of them. */
export interface Wanted {
  readonly first: number;
  /** The address of ascending int32 numbers, or 0. */
  readonly rows: number;
  readonly count: number;
}

export const LENGTH_BYTES = 4;

/** By physical type. A boolean has been widened to a byte. */
const SIZES = [1, 4, 8, 12, 4, 8];
const GATHERED = new Map(
  Array.from(["uint8", "uint16", "uint32", "uint64"] as const, (t) => [itemSize(t), typeCode(t)]),
);

export function tooShort(): Error {
  return new Error("a page does not hold the values that it claims");
}

/** The bytes of a value, unless they vary. */
export function plainSize({ type, typeLength }: Element): number | undefined {
  return type === PHYSICAL.fixedBytes ? typeLength : SIZES[type ?? -1];
}

/** A cursor for `decodeCodes` or `splitText`, at the first value. */
export function newCursor(arena: PageArena, start: number): number {
  const cursor = arena.alloc(16);
  arena.words.set([start, 0, start, 0], cursor / 4);
  return cursor;
}

export function gather(arena: PageArena, size: number, values: number, wanted: Wanted, out: number): void {
  const { first, rows, count } = wanted;
  const type = GATHERED.get(size);
  if (type === undefined) arena.exports.gatherSized(size, count, out, values + first * size, rows);
  else arena.exports.gather(type, count, out, values + first * size, rows);
}

/** How the values of one column become the items of its type. */
export class PlainDecoder {
  /** An INT96 time stays as its bytes, since only the frame's type tells its unit. */
  readonly type: DataType;
  /** The bytes of a value in a page. It is 0 if they vary, and the items are then offsets. */
  readonly size: number;
  readonly itemSize: number;
  readonly #storage: NumericType;
  readonly #isBigEndian: boolean;

  constructor(element: Element, stored: DataType) {
    const type = (this.type = element.type === PHYSICAL.int96 ? { kind: "binary" } : labelType(stored));
    const isBytes = type.kind === "binary" || type.kind === "string";
    this.size = plainSize(element) ?? 0;
    if (this.size < (element.type === PHYSICAL.bytes && isBytes ? 0 : 1)) throw new Error("its values have no size");
    this.#storage = isBytes || type.kind === "bool" ? "uint8" : (storageType(type) ?? "int64");
    this.itemSize = isBytes ? this.size || 4 : itemSize(this.#storage) * (isLongDecimal(type) ? 2 : 1);
    this.#isBigEndian = type.kind === "decimal" && element.type === PHYSICAL.fixedBytes;
    const isHalf = type.kind === "float32" && this.size === 2;
    const isResized = element.type === PHYSICAL.int32 && this.itemSize <= 8;
    if (this.size > 0 && this.size !== this.itemSize && !this.#isBigEndian && !isHalf && !isResized)
      throw new Error("its type does not suit the way that it is stored");
  }

  /** Writes the items of values of a fixed size. */
  writeItems(arena: PageArena, values: number, wanted: Wanted, out: number): void {
    const { size, itemSize, type } = this;
    const { first, rows, count } = wanted;
    const isSame = size === itemSize && !this.#isBigEndian;
    const from = !rows ? values + first * size : isSame ? out : arena.alloc(count * size);
    if (rows) gather(arena, size, values, wanted, from);
    if (isSame) {
      if (!rows) arena.runtime.exports.copy(out, from, count * size);
    } else if (this.#isBigEndian) {
      if (!arena.exports.reverseDecimals(from, size, count, out, itemSize))
        throw new DaskError(`A decimal has more digits than ${typeName(type)} can hold.`);
    } else if (type.kind === "float32") arena.exports.widenHalves(from, count, out);
    else arena.exports.resizeInt32s(from, count, out, itemSize);
    if (rows && !isSame) arena.free(from);
  }

  /** Adds values of any size to `text`, and writes their ends after the offset that `ends` follows. */
  writeText(arena: PageArena, cursor: number, end: number, wanted: Wanted, ends: number, text: number): void {
    const isCut = arena.exports.splitText(cursor, end, wanted.first, wanted.rows, wanted.count, ends - 4, text);
    if (isCut < 0) throw tooShort();
    if (isCut && this.type.kind === "string") throw notText();
  }

  /** Memory for so many items, after one that is zero. */
  static allocateItems(arena: PageArena, size: number, count: number): number {
    const address = arena.alloc(16 + size * count);
    arena.words.fill(0, address / 4, address / 4 + 4);
    return address + 16;
  }

  /** The column of the items that have been written. */
  column(arena: PageArena, items: number, length: number, text = 0, validity?: Uint8Array): Column {
    const { type, size, itemSize: bytes } = this;
    if (size === 0) {
      const offsets = arena.view("int32", items - 4, length + 1) as Int32Array;
      const values = arena.view("uint8", text, offsets[length]);
      if (type.kind === "string" && !isUtf8(values)) throw notText();
      return { type, length, validity, values, offsets };
    }
    const values = arena.view(this.#storage, items, (length * bytes) / itemSize(this.#storage));
    if (type.kind === "binary") return { type, length, validity, values, offsets: evenOffsets(length, size) };
    if (type.kind === "bool") return { type, length, validity, values: packBits(values as Uint8Array, arena.allocate) };
    return markNaNsMissing({ type, length, validity, values });
  }

  /** All of so many values. The column lies in the arena, and its items at the address that comes with it. */
  decode(arena: PageArena, { start, end }: Span, count: number): [Column, items: number] {
    if (end - start < count * (this.size || LENGTH_BYTES)) throw tooShort();
    const items = PlainDecoder.allocateItems(arena, this.itemSize, count);
    const text = this.size === 0 ? arena.alloc(end - start) : 0;
    const wanted = { first: 0, rows: 0, count };
    if (text) this.writeText(arena, newCursor(arena, start), end, wanted, items, text);
    else this.writeItems(arena, start, wanted, items);
    return [this.column(arena, items, count, text), items];
  }
}

function notText(): Error {
  return new Error("its text is not UTF-8");
}
