// Reads the structs of Arrow's C data interface where parquet-wasm leaves them, in its 32-bit memory.
import type { Schema as WasmSchema } from "parquet-wasm/node";
import type { ArrowArray } from "../../../compute/convert/arrow-columns.ts";
import type { ArrowField } from "../../../values/arrow-types.ts";

/** Byte offsets in the structs. Counts have 64 bits, of which the low 32 are enough. */
const SCHEMA = { format: 0, name: 4, flags: 16, childCount: 24, children: 32, dictionary: 36 };
const ARRAY = { length: 0, missing: 8, bufferCount: 24, childCount: 32, buffers: 40, children: 44 };
const DICTIONARY_ORDERED = 1;

export class ForeignMemory {
  readonly #bytes: Buffer;

  /** What this reads is valid until the memory next grows. */
  constructor(memory: WebAssembly.Memory) {
    this.#bytes = Buffer.from(memory.buffer);
  }

  field(address: number): ArrowField {
    const dictionary = this.#word(address + SCHEMA.dictionary);
    return {
      name: this.#text(this.#word(address + SCHEMA.name)),
      format: this.#text(this.#word(address + SCHEMA.format)),
      children: this.#addresses(address, SCHEMA.children, SCHEMA.childCount).map((child) => this.field(child)),
      dictionary: dictionary === 0 ? undefined : this.field(dictionary),
      isOrdered: (this.#word(address + SCHEMA.flags) & DICTIONARY_ORDERED) !== 0,
    };
  }

  /** The address of the only column of the record batch at `address`. */
  onlyChild(address: number): number {
    return this.#addresses(address, ARRAY.children, ARRAY.childCount)[0];
  }

  length(address: number): number {
    return this.#word(address + ARRAY.length);
  }

  /** parquet-wasm's arrays are never slices, so their offset is 0. */
  array(address: number): ArrowArray {
    const buffers = this.#addresses(address, ARRAY.buffers, ARRAY.bufferCount);
    const from = (start = 0): Uint8Array => new Uint8Array(this.#bytes.buffer, start);
    return {
      length: this.length(address),
      bitOffset: 0,
      validity: this.#word(address + ARRAY.missing) > 0 ? from(buffers[0]) : undefined,
      offsets: from(buffers[1]),
      values: from(buffers.at(-1)),
      children: this.#addresses(address, ARRAY.children, ARRAY.childCount).map((child) => this.array(child)),
    };
  }

  #word(address: number): number {
    return this.#bytes.readUInt32LE(address);
  }

  #text(address: number): string {
    return address === 0 ? "" : this.#bytes.toString("utf8", address, this.#bytes.indexOf(0, address));
  }

  #addresses(struct: number, list: number, count: number): number[] {
    const first = this.#word(struct + list);
    const addresses: number[] = [];
    for (let i = 0; i < this.#word(struct + count); i++) addresses.push(this.#word(first + 4 * i));
    return addresses;
  }
}

/** Reads a schema's fields, and frees it. */
export function takeFields(schema: WasmSchema, memory: WebAssembly.Memory): readonly ArrowField[] {
  using exported = schema.intoFFI();
  return new ForeignMemory(memory).field(exported.addr()).children;
}
