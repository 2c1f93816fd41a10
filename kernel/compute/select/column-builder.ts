import { bytesOf, copyBytes } from "../../base/bytes.ts";
import type { Column } from "../../values/column.ts";
import { itemSize, type NumericType, type TypedArray, viewAs } from "../../values/numeric-types.ts";
import { type DataType, isLongDecimal, storageType } from "../../values/types.ts";
import { type Arena, withScratch } from "../runtime/arena.ts";
import { appendBits, bitmapBytes } from "./bits.ts";
import { checkExtent, gatherBits, gatherItems, gatherLists, gatherText } from "./gather.ts";
import { addToEach } from "./rows.ts";
import { take } from "./take.ts";

const NO_BYTES = Buffer.allocUnsafeSlow(0);

/** Bytes that keep their contents as they grow: in an arena, or else in memory of their own. */
class Growing {
  bytes: Buffer = NO_BYTES;

  constructor(private readonly arena: Arena | undefined) {}

  reserve(length: number): Buffer {
    const { arena, bytes } = this;
    if (length <= bytes.length) return bytes;
    const size = Math.max(length, Math.min(2 * bytes.length, 2 ** 31));
    if (arena)
      return (this.bytes = bytesOf(arena.view("uint8", arena.grow(bytes.byteOffset, bytes.length, size), size)));
    this.bytes = Buffer.allocUnsafeSlow(size);
    this.bytes.set(bytes);
    return this.bytes;
  }

  view(type: NumericType, length: number): TypedArray {
    const { buffer, byteOffset } = this.reserve(length * itemSize(type));
    return viewAs(type, buffer, byteOffset, length);
  }
}

/** Copies rows of columns end to end. Dictionary-encoded text is decoded, unless the builder is of int32, when it takes the codes. */
export class ColumnBuilder {
  readonly #type: DataType;
  readonly #storage: NumericType;
  /** The bytes of a row, where rows have a whole number of them. */
  readonly #width: number;
  readonly #children: ColumnBuilder[] | undefined;
  readonly #offsets: Growing | undefined;
  readonly #values: Growing;
  readonly #validity: Growing;
  #length = 0;
  /** The last offset. */
  #extent = 0;
  #hasMissing = false;

  constructor(type: DataType, arena?: Arena) {
    [this.#values, this.#validity] = [new Growing(arena), new Growing(arena)];
    this.#type = type;
    this.#storage = isLongDecimal(type) ? "int64" : (storageType(type) ?? "uint8");
    this.#width = isLongDecimal(type) ? 16 : itemSize(this.#storage);
    if (type.kind === "list") this.#children = [new ColumnBuilder(type.item, arena)];
    if (type.kind === "struct") this.#children = type.fields.map((field) => new ColumnBuilder(field.type, arena));
    if (type.kind === "string" || type.kind === "binary" || type.kind === "list") this.#offsets = new Growing(arena);
  }

  get length(): number {
    return this.#length;
  }

  get byteLength(): number {
    const own = this.#valueBytes + (this.#offsets ? 4 * this.#length : 0);
    return (this.#children ?? []).reduce((total, child) => total + child.byteLength, own);
  }

  get #valueBytes(): number {
    if (this.#children) return 0;
    if (this.#offsets) return this.#extent;
    return this.#type.kind === "bool" ? bitmapBytes(this.#length) : this.#length * this.#width;
  }

  /** Adds the given rows of the column, or all of them. */
  append(source: Column, rows?: Int32Array): void {
    const { length } = rows ?? source;
    if (length === 0) return;
    const { validity, values, children, dictionary } = source;
    if (validity && !this.#hasMissing) this.#validity.reserve(bitmapBytes(this.#length)).fill(255);
    this.#hasMissing ||= validity !== undefined;
    if (this.#hasMissing) this.#appendBits(this.#validity, validity, length, rows);

    if (this.#offsets && dictionary)
      withScratch((allocate) => this.#decode(rows ? take(source, rows, allocate) : source, dictionary));
    else if (this.#offsets) this.#appendRanges(source, length, rows);
    else if (children) children.forEach((child, at) => this.#children?.[at].append(child, rows));
    else if (this.#type.kind === "bool") this.#appendBits(this.#values, values as Uint8Array, length, rows);
    else {
      const [start, bytes] = [this.#valueBytes, length * this.#width];
      const target = this.#values.reserve(start + bytes);
      if (rows) gatherItems(source, rows, target.subarray(start, start + bytes), this.#width);
      else copyBytes(target, start, bytesOf(values).subarray(0, bytes));
    }
    this.#length += length;
  }

  /** Adds zeros, or empty texts or lists, which are not marked as missing. */
  appendBlank(count = 1): void {
    if (this.#hasMissing) this.#appendBits(this.#validity, undefined, count);
    if (this.#offsets) this.#nextEnds(count).fill(this.#extent);
    else this.#children?.forEach((child) => child.appendBlank(count));
    const start = this.#valueBytes;
    this.#length += count;
    this.#values.reserve(this.#valueBytes).fill(0, start, this.#valueBytes);
  }

  #appendBits(target: Growing, bits: Uint8Array | undefined, length: number, rows?: Int32Array): void {
    const bitmap = target.reserve(bitmapBytes(this.#length + length));
    if (bits && rows) gatherBits(bits, rows, bitmap, this.#length);
    else appendBits(bitmap, this.#length, bits, length);
  }

  /** The last offset, and space for more. */
  #nextEnds(count: number): Int32Array {
    const offsets = this.#offsets?.view("int32", this.#length + count + 1) as Int32Array;
    return offsets.subarray(this.#length).fill(this.#extent, 0, 1);
  }

  #decode({ values, length }: Column, dictionary: Column): void {
    if (dictionary.length > 0) this.#appendRanges(dictionary, length, (values as Int32Array).subarray(0, length));
    else this.#nextEnds(length).fill(this.#extent);
  }

  #appendRanges(source: Column, length: number, rows?: Int32Array): void {
    const [offsets, ends, start] = [source.offsets as Int32Array, this.#nextEnds(length), this.#extent];
    const [items] = source.children ?? [];
    if (!rows) {
      const end = checkExtent(start + offsets[length]);
      addToEach(offsets.subarray(0, length + 1), start, ends);
      if (items) this.#children?.[0].append(items);
      else copyBytes(this.#values.reserve(end), start, source.values.subarray(0, offsets[length]));
    } else if (items) {
      withScratch((allocate) => this.#children?.[0].append(items, gatherLists(offsets, rows, ends, allocate)));
    } else gatherText(source, rows, ends, (extent) => this.#values.reserve(extent));
    this.#extent = ends[length];
  }

  /** The rows so far. They are valid until more are appended: in an arena at once, and otherwise after a `clear`. */
  finish(): Column {
    const length = this.#length;
    const offsets = this.#offsets?.view("int32", length + 1) as Int32Array | undefined;
    return {
      type: this.#type,
      length,
      validity: this.#hasMissing ? (this.#validity.view("uint8", bitmapBytes(length)) as Uint8Array) : undefined,
      values: this.#values.view(this.#storage, this.#valueBytes / itemSize(this.#storage)),
      offsets: offsets?.fill(0, 0, 1),
      children: this.#children?.map((child) => child.finish()),
    };
  }

  clear(): void {
    this.#length = this.#extent = 0;
    this.#hasMissing = false;
    this.#children?.forEach((child) => child.clear());
  }
}
