// Columns as the messages of a file. Their buffers are written as they are, unless they are to be compressed.
import { bytesOf, copyBytes } from "../../../base/bytes.ts";
import { encodeLz4Frame } from "../../../compute/codecs/lz4.ts";
import { encodeZstd } from "../../../compute/codecs/zstd.ts";
import { decimal128Values } from "../../../compute/decimal/arithmetic.ts";
import { Arena } from "../../../compute/runtime/arena.ts";
import { bitmapBytes, countBits } from "../../../compute/select/bits.ts";
import { ColumnBuilder } from "../../../compute/select/column-builder.ts";
import { decodeDictionary, rowRange, take } from "../../../compute/select/take.ts";
import { fillMissing } from "../../../compute/select/validity.ts";
import type { Column } from "../../../values/column.ts";
import { ALIGNMENT, encodeBatch } from "./encode-metadata.ts";
import type { Block } from "./messages.ts";
import { CompressionType } from "./metadata.ts";

const CODECS = { none: undefined, lz4: CompressionType.LZ4_FRAME, zstd: CompressionType.ZSTD } as const;

export type Codec = keyof typeof CODECS;

const PADDING = new Uint8Array(ALIGNMENT);

export class MessageWriter implements Disposable {
  readonly #scratch = new Arena();
  readonly #allocate = this.#scratch.allocate;
  #written = 0;
  #nodes: { length: number; missing: number }[] = [];
  #buffers: Uint8Array[] = [];

  constructor(
    readonly codec: Codec,
    readonly write: (bytes: Uint8Array) => void,
  ) {}

  /** With an id, the only column is that dictionary's values. The block's start counts from this writer's first byte. */
  add(length: number, columns: readonly Column[], dictionaryId?: number): Block {
    this.#scratch.clear();
    [this.#nodes, this.#buffers] = [[], []];
    for (const column of columns) this.#addColumn(column);
    const buffers = this.#buffers.map((buffer) => this.#compressed(buffer));
    let bodyBytes = 0;
    const ranges = buffers.map((buffer) => {
      const start = bodyBytes;
      bodyBytes += buffer.length + paddingAfter(buffer);
      return { start, length: buffer.length };
    });
    const layout = { length, nodes: this.#nodes, buffers: ranges, bodyBytes, codec: CODECS[this.codec] };
    const metadata = encodeBatch(layout, dictionaryId);
    for (const bytes of [metadata, ...buffers]) {
      if (bytes.length > 0) this.write(bytes);
      if (paddingAfter(bytes) > 0) this.write(PADDING.subarray(0, paddingAfter(bytes)));
    }
    const start = this.#written;
    this.#written += metadata.length + bodyBytes;
    return { start, metadataBytes: metadata.length, bodyBytes };
  }

  [Symbol.dispose](): void {
    this.#scratch[Symbol.dispose]();
  }

  #addColumn(given: Column): void {
    const { type, length, validity } = given;
    const missing = validity ? length - countBits(validity, length) : 0;
    this.#nodes.push({ length, missing: type.kind === "null" ? length : missing });
    if (type.kind === "null") return;
    const plain = decodeDictionary(given, this.#allocate);
    const column = missing > 0 ? this.#blanked(plain) : plain;
    const { offsets, children = [] } = column;
    this.#buffers.push((validity ?? PADDING).subarray(0, missing > 0 ? bitmapBytes(length) : 0));
    if (offsets) this.#buffers.push(bytesOf(offsets.subarray(0, length + 1)));
    if (type.kind === "list" || type.kind === "struct") return children.forEach((child) => this.#addColumn(child));
    const values = type.kind === "decimal" ? decimal128Values(column, this.#allocate) : column.values;
    const items = type.kind === "bool" ? bitmapBytes(length) : type.kind === "decimal" ? 2 * length : length;
    this.#buffers.push(bytesOf(values.subarray(0, offsets ? offsets[length] : items)));
  }

  /** What lies under a missing value may be the very value that the user masked, so it is not written. */
  #blanked(column: Column): Column {
    const { type, length, validity, offsets } = column;
    const rows = rowRange(0, length, this.#allocate);
    if (offsets) return take(column, rows, this.#allocate, validity);
    const withBlank = new ColumnBuilder(type, this.#scratch);
    withBlank.append(column);
    withBlank.appendBlank();
    return take(withBlank.finish(), fillMissing(rows, validity, length), this.#allocate);
  }

  #compressed(buffer: Uint8Array): Uint8Array {
    if (this.codec === "none" || buffer.length === 0) return buffer;
    const stored = bytesOf(this.#scratch.workspace(8 + Math.ceil(1.01 * buffer.length) + 128));
    let end = stored.writeBigInt64LE(BigInt(buffer.length));
    const append = (bytes: Uint8Array): void => {
      copyBytes(stored, end, bytes);
      end += bytes.length;
    };
    if (this.codec === "zstd") append(encodeZstd(buffer));
    else encodeLz4Frame(buffer, append);
    return stored.subarray(0, end);
  }
}

function paddingAfter({ length }: Uint8Array): number {
  return -length & (ALIGNMENT - 1);
}
