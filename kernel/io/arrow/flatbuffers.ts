// As much of FlatBuffers as Arrow's metadata needs. A table's fields go by their numbers.

/** Reads a table. Whatever lies outside the bytes throws a RangeError. */
export class Table {
  readonly #bytes: Buffer;
  readonly #at: number;

  private constructor(bytes: Buffer, at: number) {
    this.#bytes = bytes;
    this.#at = at;
  }

  static root(bytes: Buffer): Table {
    return new Table(bytes, bytes.readUInt32LE(0));
  }

  /** The size of all the metadata that the table is in. */
  get allBytes(): number {
    return this.#bytes.length;
  }

  integer(field: number, bytes: 1 | 2 | 4 | 8, otherwise = 0): number {
    const at = this.#find(field);
    if (at === undefined) return otherwise;
    return bytes === 8 ? Number(this.#bytes.readBigInt64LE(at)) : this.#bytes.readIntLE(at, bytes);
  }

  table(field: number): Table | undefined {
    const at = this.#find(field);
    return at === undefined ? undefined : new Table(this.#bytes, this.#follow(at));
  }

  tables(field: number): Table[] {
    const { start, count } = this.#vector(field, 4);
    return Array.from({ length: count }, (_, i) => new Table(this.#bytes, this.#follow(start + 4 * i)));
  }

  string(field: number): string {
    const { start, count } = this.#vector(field, 1);
    return this.#bytes.toString("utf8", start, start + count);
  }

  /** A vector of structs of `width` 64-bit integers each, as one list. Those that are padded have no upper half. */
  integers(field: number, width: number, padded = -1): number[] {
    const { start, count } = this.#vector(field, 8 * width);
    const values = new Array<number>(count * width);
    for (let i = 0, at = start; i < values.length; i++, at += 8) {
      values[i] = this.#bytes.readUInt32LE(at) + (i % width === padded ? 0 : 2 ** 32 * this.#bytes.readInt32LE(at + 4));
    }
    return values;
  }

  #find(field: number): number | undefined {
    const directory = this.#at - this.#bytes.readInt32LE(this.#at);
    const entry = 4 + 2 * field;
    const offset = entry < this.#bytes.readUInt16LE(directory) ? this.#bytes.readUInt16LE(directory + entry) : 0;
    return offset === 0 ? undefined : this.#at + offset;
  }

  #follow(at: number): number {
    return at + this.#bytes.readUInt32LE(at);
  }

  #vector(field: number, itemBytes: number): { start: number; count: number } {
    const at = this.#find(field);
    if (at === undefined) return { start: 0, count: 0 };
    const start = this.#follow(at) + 4;
    const count = this.#bytes.readUInt32LE(start - 4);
    if (start + count * itemBytes > this.#bytes.length) throw new RangeError("a list runs past its metadata");
    return { start, count };
  }
}

/** A table to write. Every number gets 8 bytes, of which a reader takes as many as it expects. */
export type Fields = readonly Value[];

type Value =
  | number
  | string
  | undefined
  | { readonly table: Fields }
  | { readonly tables: readonly Fields[] }
  | { readonly integers: readonly number[]; readonly width: number };

/** The result's length is a multiple of 8. */
export function encodeTable(root: Fields): Buffer {
  const writer = new Writer();
  writer.point(writer.reserve(4), writer.table(root));
  return writer.finish();
}

/** Writes front to back: an offset must point forwards, so what a table refers to comes after it. */
class Writer {
  #bytes = Buffer.alloc(1024);
  #length = 0;

  /** Zeroed room, which begins `before` bytes ahead of a multiple of 8. */
  reserve(bytes: number, before = 0): number {
    const start = Math.ceil((this.#length + before) / 8) * 8 - before;
    this.#length = start + bytes;
    if (this.#length > this.#bytes.length) this.#bytes = Buffer.concat([this.#bytes], 2 * this.#length);
    return start;
  }

  point(from: number, to: number): void {
    this.#bytes.writeUInt32LE(to - from, from);
  }

  table(fields: Fields): number {
    const directory = this.reserve(4 + 2 * fields.length);
    const start = this.reserve(8 + 8 * fields.length);
    this.#bytes.writeUInt16LE(4 + 2 * fields.length, directory);
    this.#bytes.writeUInt16LE(8 + 8 * fields.length, directory + 2);
    this.#bytes.writeInt32LE(start - directory, start);
    fields.forEach((value, field) => {
      if (value === undefined) return;
      const slot = start + 8 + 8 * field;
      this.#bytes.writeUInt16LE(slot - start, directory + 4 + 2 * field);
      if (typeof value === "number") this.#bytes.writeBigInt64LE(BigInt(value), slot);
      else this.point(slot, this.#referred(value));
    });
    return start;
  }

  finish(): Buffer {
    const end = this.reserve(0);
    return this.#bytes.subarray(0, end);
  }

  #referred(value: Exclude<Value, number | undefined>): number {
    if (typeof value === "string") {
      const length = Buffer.byteLength(value);
      const start = this.#vector(length, length + 1);
      this.#bytes.write(value, start + 4);
      return start;
    }
    if ("table" in value) return this.table(value.table);
    if ("tables" in value) {
      const start = this.#vector(value.tables.length, 4 * value.tables.length);
      value.tables.forEach((fields, i) => this.point(start + 4 + 4 * i, this.table(fields)));
      return start;
    }
    const start = this.#vector(value.integers.length / value.width, 8 * value.integers.length);
    value.integers.forEach((integer, i) => this.#bytes.writeBigInt64LE(BigInt(integer), start + 4 + 8 * i));
    return start;
  }

  #vector(count: number, bytes: number): number {
    const start = this.reserve(4 + bytes, 4);
    this.#bytes.writeUInt32LE(count, start);
    return start;
  }
}
