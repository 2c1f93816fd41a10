// The buffers of one record batch. Only those that are asked for are read.
import { bytesOf } from "../../../base/bytes.ts";
import { damaged, Unreadable } from "../../../base/damage.ts";
import { formatBytes, MIB } from "../../../base/sizes.ts";
import { decodeLz4Frame } from "../../../compute/codecs/lz4.ts";
import { decodeZstd } from "../../../compute/codecs/zstd.ts";
import type { Workspace } from "../../../memory/tree.ts";
import type { FileReader } from "../../storage/storage.ts";
import { NOT_COMPRESSED } from "./format.ts";
import type { Block } from "./messages.ts";
import { CompressionType, type RecordBatch, required } from "./metadata.ts";
import type { StoredField } from "./schema.ts";

/** A compressed buffer is decoded whole, beside its encoded bytes, in a WebAssembly memory. */
const LARGEST_DECODED = 1024 * MIB;

export interface Range {
  readonly start: number;
  readonly length: number;
}

export class Body {
  readonly isCompressed: boolean;

  readonly #bufferCount: number;
  /** How many buffers the view fields before each point into. */
  readonly #viewedBefore = [0];
  readonly #whole = new Map<number, Uint8Array>();

  /** @param lasting Memory that lasts as long as the body. */
  constructor(
    private readonly reader: FileReader,
    private readonly block: Block,
    private readonly batch: RecordBatch,
    private readonly lasting: Workspace,
  ) {
    this.isCompressed = batch.compression() !== null;

    this.#bufferCount = batch.buffersLength();
    for (let at = 0; at < batch.variadicBufferCountsLength(); at++) {
      const count = Number(batch.variadicBufferCounts(at));
      if (count < 0 || count > this.#bufferCount) throw damaged("a batch lacks buffers");
      this.#viewedBefore.push(this.#viewedBefore[this.#viewedBefore.length - 1] + count);
    }
  }

  nodeOf(field: StoredField): { length: number; hasMissing: boolean } {
    const node = required(field.node < this.batch.nodesLength() ? this.batch.nodes(field.node) : null);
    return { length: Number(node.length()), hasMissing: node.nullCount() !== 0n };
  }

  firstBuffer(field: StoredField): number {
    return field.buffer + required(this.#viewedBefore.at(field.views));
  }

  /** How many buffers a field of a view type points into. */
  viewedCount(field: StoredField): number {
    const count = required(this.#viewedBefore.at(field.views + 1)) - this.#viewedBefore[field.views];
    if (count < 0 || count > this.#bufferCount) throw damaged("a column has more buffers than its batch");
    return count;
  }

  /** Where the buffers of a field and its children are in the file. */
  rangeOf(field: StoredField, next: StoredField | undefined): Range {
    const [first, end] = [this.firstBuffer(field), next ? this.firstBuffer(next) : this.#bufferCount];
    let [start, stop] = [Infinity, 0];
    for (let buffer = first; buffer < end; buffer++) {
      const range = this.#locate(buffer);
      if (range.length > 0) [start, stop] = [Math.min(start, range.start), Math.max(stop, range.start + range.length)];
    }
    return stop > 0 ? { start, length: stop - start } : { start: 0, length: 0 };
  }

  /** Some bytes of a buffer, which must not be written to. Unless it is compressed, no others are read. */
  async slice(buffer: number, start: number, length: number, workspace: Workspace): Promise<Uint8Array> {
    const whole = this.isCompressed && length > 0 ? await this.whole(buffer) : undefined;
    const stored = this.#locate(buffer);
    if (length > 0 && start + length > (whole ?? stored).length) throw damaged("a buffer is shorter than its column");
    return whole ? whole.subarray(start, start + length) : this.#read(stored.start + start, length, workspace);
  }

  async whole(buffer: number): Promise<Uint8Array> {
    let bytes = this.#whole.get(buffer);
    if (!bytes) {
      const { start, length } = this.#locate(buffer);
      bytes = await this.#read(start, length, this.lasting);
      if (this.isCompressed && length > 0) bytes = await this.#decode(bytesOf(bytes));
      this.#whole.set(buffer, bytes);
    }
    return bytes;
  }

  #locate(buffer: number): Range {
    const range = required(buffer < this.#bufferCount ? this.batch.buffers(buffer) : null);
    const [offset, length] = [Number(range.offset()), Number(range.length())];
    const { start, metadataBytes, bodyBytes } = this.block;
    if (offset < 0 || length < 0 || offset + length > bodyBytes) throw damaged("a buffer lies outside its batch");
    return { start: start + metadataBytes + offset, length };
  }

  async #read(start: number, length: number, workspace: Workspace): Promise<Uint8Array> {
    const bytes = workspace(length);
    if (length > 0) await this.reader.read(bytes, start);
    return bytes;
  }

  async #decode(stored: Buffer): Promise<Uint8Array> {
    const [size, frame] = [Number(stored.readBigInt64LE(0)), stored.subarray(8)];
    if (size === NOT_COMPRESSED) return frame;
    if (size === 0) return frame.subarray(0, 0);
    if (size > LARGEST_DECODED) {
      throw new Unreadable(
        `A compressed buffer holds more than ${formatBytes(LARGEST_DECODED)}. Save it in smaller batches.`,
      );
    }
    if (this.batch.compression()?.codec() === CompressionType.LZ4_FRAME) {
      if (size < 0 || size > 255 * frame.length) throw damaged("a buffer is not as long as it says");
      const decoded = this.lasting(size);
      decodeLz4Frame(frame, decoded);
      return decoded;
    }
    const decoded = await decodeZstd(frame, size);
    if (decoded.length !== size) throw damaged("a buffer is not as long as it says");
    return decoded;
  }
}
