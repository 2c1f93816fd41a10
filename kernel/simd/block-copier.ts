import { bytesOf } from "../base/bytes.ts";
import type { Machine } from "./machine.ts";
import { type TypedArray, wordsOf } from "./numeric-types.ts";

/** Up to this many bytes, a loop over words costs less than a view and a native call. */
const SHORT_COPY = 96;

/**
 * Copies stretches of one block into a machine and out of it. It looks up the block's buffer once, since that costs as
 * much as copying a kilobyte. `fill` is a plain memcpy, as `copyBytes` explains.
 */
export class BlockCopier {
  readonly #machine: Machine<object>;
  readonly #bytes: Buffer;
  readonly #words: Int32Array | undefined;
  readonly #buffer: ArrayBufferLike;
  readonly #offset: number;
  readonly #size: number;

  constructor(machine: Machine<object>, block: TypedArray) {
    this.#machine = machine;
    this.#bytes = bytesOf(block);
    this.#buffer = block.buffer;
    this.#offset = block.byteOffset;
    this.#size = block.BYTES_PER_ELEMENT;
    this.#words = this.#size < 4 ? undefined : wordsOf(block);
  }

  /** Copies `count` values from position `first` on to an address that is aligned for them. */
  load(address: number, first: number, count: number): void {
    const start = first * this.#size;
    const length = count * this.#size;
    if (this.#words && length <= SHORT_COPY) {
      copyWords(this.#machine.words, address / 4, this.#words, start / 4, length / 4);
    } else if (length > 0) {
      this.#machine.bytes.fill(new Uint8Array(this.#buffer, this.#offset + start, length), address, address + length);
    }
  }

  /** The other way. */
  store(address: number, first: number, count: number): void {
    const start = first * this.#size;
    const length = count * this.#size;
    if (this.#words && length <= SHORT_COPY) {
      copyWords(this.#words, start / 4, this.#machine.words, address / 4, length / 4);
    } else if (length > 0) {
      this.#bytes.fill(new Uint8Array(this.#machine.buffer, address, length), start, start + length);
    }
  }
}

function copyWords(target: Int32Array, at: number, source: Int32Array, from: number, length: number): void {
  for (let word = 0; word < length; word++) target[at + word] = source[from + word];
}
