// Copies columns end to end into memory of their own.
import { bytesOf, copyBytes } from "../base/bytes.ts";
import { itemSize, type NumericType, type TypedArray, viewAs } from "../simd/numeric-types.ts";
import { appendBits, bitmapBytes } from "./bits.ts";
import type { Batch, Column } from "./column.ts";
import { checkExtent, decodeDictionary } from "./take.ts";
import { type DataType, storageType } from "./types.ts";

/** Bytes that keep their contents as they grow. */
class Growing {
  bytes = Buffer.alloc(0);

  reserve(length: number): Buffer {
    if (length <= this.bytes.length) return this.bytes;
    const grown = Buffer.allocUnsafeSlow(Math.max(length, Math.min(2 * this.bytes.length, 2 ** 31)));
    grown.set(this.bytes);
    return (this.bytes = grown);
  }

  view(type: NumericType, length: number): TypedArray {
    return viewAs(type, this.reserve(length * itemSize(type)).buffer, 0, length);
  }
}

export class ColumnBuilder {
  readonly #type: DataType;
  readonly #storage: NumericType;
  readonly #children: ColumnBuilder[] | undefined;
  readonly #offsets: Growing | undefined;
  readonly #values = new Growing();
  readonly #validity = new Growing();
  #length = 0;
  /** The items in `#values`, or in a list's child. */
  #extent = 0;
  #hasMissing = false;

  constructor(type: DataType) {
    this.#type = type;
    this.#storage = type.kind === "decimal" ? "int64" : (storageType(type) ?? "uint8");
    if (type.kind === "list") this.#children = [new ColumnBuilder(type.item)];
    if (type.kind === "struct") this.#children = type.fields.map((field) => new ColumnBuilder(field.type));
    if (type.kind === "string" || type.kind === "binary" || type.kind === "list") this.#offsets = new Growing();
  }

  get byteLength(): number {
    const own = this.#extent * itemSize(this.#storage);
    return (this.#children ?? []).reduce((total, child) => total + child.byteLength, own);
  }

  append(source: Column): void {
    if (source.length === 0) return;
    const { length, validity, values, offsets, children } = decodeDictionary(source);
    const bitmap = bitmapBytes(this.#length + length);
    if (validity && !this.#hasMissing) this.#validity.reserve(bitmap).fill(255);
    this.#hasMissing ||= validity !== undefined;
    if (this.#hasMissing) appendBits(this.#validity.reserve(bitmap), this.#length, validity, length);

    if (offsets) this.#appendOffsets(offsets, length);
    const items = offsets ? offsets[length] : this.#type.kind === "decimal" ? 2 * length : length;
    if (children) children.forEach((child, at) => this.#children?.[at].append(child));
    else if (this.#type.kind === "bool")
      appendBits(this.#values.reserve(bitmap), this.#length, values as Uint8Array, length);
    else {
      const width = itemSize(this.#storage);
      const target = this.#values.reserve((this.#extent + items) * width);
      copyBytes(target, this.#extent * width, bytesOf(values).subarray(0, items * width));
    }
    this.#extent += items;
    this.#length += length;
  }

  #appendOffsets(offsets: Int32Array, length: number): void {
    checkExtent(this.#extent + offsets[length]);
    const [start, base] = [this.#length, this.#extent];
    const ends = this.#offsets?.view("int32", start + length + 1) as Int32Array;
    for (let row = 1; row <= length; row++) ends[start + row] = base + offsets[row];
  }

  /** The rows so far. They are valid until more are appended after a `clear`. */
  finish(): Column {
    const length = this.#length;
    const items = this.#children ? 0 : this.#type.kind === "bool" ? bitmapBytes(length) : this.#extent;
    const offsets = this.#offsets?.view("int32", length + 1) as Int32Array | undefined;
    return {
      type: this.#type,
      length,
      validity: this.#hasMissing ? (this.#validity.view("uint8", bitmapBytes(length)) as Uint8Array) : undefined,
      values: this.#values.view(this.#storage, items),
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

export class BatchBuilder {
  length = 0;
  readonly #columns: ColumnBuilder[];

  constructor(types: readonly DataType[]) {
    this.#columns = types.map((type) => new ColumnBuilder(type));
  }

  get byteLength(): number {
    return this.#columns.reduce((total, column) => total + column.byteLength, 0);
  }

  append(batch: Batch): void {
    this.#columns.forEach((column, at) => column.append(batch.columns[at]));
    this.length += batch.length;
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
export function concatBatches(batches: readonly Batch[], types = batches[0].columns.map(({ type }) => type)): Batch {
  const builder = new BatchBuilder(types);
  for (const batch of batches) builder.append(batch);
  return builder.finish();
}

/** Copies borrowed batches. Text stays coded, and batches that shared a dictionary still do. */
export function copyBatches(batches: readonly Batch[]): Batch[] {
  const dictionaries = new Map<Column, Column>();
  const copy = (column: Column): Column => {
    const { validity, values, offsets, children, dictionary } = column;
    if (dictionary && !dictionaries.has(dictionary)) dictionaries.set(dictionary, copy(dictionary));
    return {
      ...column,
      validity: validity && copyArray(validity),
      values: copyArray(values),
      offsets: offsets && copyArray(offsets),
      children: children?.map(copy),
      dictionary: dictionary && dictionaries.get(dictionary),
    };
  };
  return batches.map(({ length, columns }) => ({ length, columns: columns.map(copy) }));
}

/** A Buffer's own `slice` would not copy. */
function copyArray<T extends TypedArray>(array: T): T {
  return (Buffer.isBuffer(array) ? new Uint8Array(array) : array.slice()) as T;
}
