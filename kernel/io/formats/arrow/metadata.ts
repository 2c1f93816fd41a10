// Arrow's metadata, through the classes that apache-arrow generates from the format. They are small, so a worker
// need not load the whole package.
import { ByteBuffer, type Encoding } from "flatbuffers";
import { damaged } from "../../../base/damage.ts";

export { Block as BlockTable } from "apache-arrow/fb/block";
export { BodyCompression } from "apache-arrow/fb/body-compression";
export { Buffer as BufferRange } from "apache-arrow/fb/buffer";
export { CompressionType } from "apache-arrow/fb/compression-type";
export { DictionaryBatch } from "apache-arrow/fb/dictionary-batch";
export { FieldNode } from "apache-arrow/fb/field-node";
export { Footer } from "apache-arrow/fb/footer";
export { Message as MessageTable } from "apache-arrow/fb/message";
export { MessageHeader } from "apache-arrow/fb/message-header";
export { MetadataVersion } from "apache-arrow/fb/metadata-version";
export { RecordBatch } from "apache-arrow/fb/record-batch";
export { Schema as SchemaTable } from "apache-arrow/fb/schema";

/** The library trusts its bytes: it reads zeros past their end, and follows any length or offset. */
export class CheckedBytes extends ByteBuffer {
  /** Tables may share children and names, so a few bytes could stand for any amount of work. */
  #remaining = 16 * this.capacity();

  override readInt32(offset: number): number {
    this.#check(offset, 4);
    return super.readInt32(offset);
  }

  override readUint16(offset: number): number {
    this.#check(offset, 2);
    return super.readUint16(offset);
  }

  override __vector_len(offset: number): number {
    const length = super.__vector_len(offset);
    this.#check(this.__vector(offset), 4 * length);
    return length;
  }

  override __indirect(offset: number): number {
    this.#spend(16);
    return super.__indirect(offset);
  }

  override __string(offset: number, encoding?: Encoding): string | Uint8Array {
    const length = super.__vector_len(offset);
    this.#check(this.__vector(offset), length);
    this.#spend(length);
    return super.__string(offset, encoding);
  }

  #check(start: number, length: number): void {
    if (start < 0 || length < 0 || start + length > this.capacity())
      throw damaged("its metadata points outside itself");
  }

  #spend(bytes: number): void {
    if ((this.#remaining -= bytes) < 0) throw damaged("its metadata repeats itself");
  }
}

export function required<T>(part: T | null | undefined): T {
  if (part === undefined || part === null) throw damaged("some of its metadata is lacking");
  return part;
}
