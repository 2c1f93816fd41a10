import { type TypedArray, wordsOf } from "../../values/numeric-types.ts";
import type { Arena } from "./arena.ts";

/** Up to this many bytes, a loop over words costs less than a view and a native call. */
const SHORT_COPY = 96;

/** A kernel writes whole strides of this many bytes. */
const STRIDE = 64;

/** Memory in an arena that is used again and again, and moves only to grow. */
export class Reusable {
  address = 0;
  #size = -1;

  constructor(readonly arena: Arena) {}

  /** Returns the address. If the memory must grow, all that it held past `keptBytes` is lost. */
  reserve(bytes: number, keptBytes = 0): number {
    if (bytes <= this.#size) return this.address;
    this.#size = this.#size < 0 ? bytes : Math.ceil(bytes * 1.25);
    if (keptBytes > 0) return (this.address = this.arena.grow(this.address, keptBytes, this.#size));
    this.arena.free(this.address);
    return (this.address = this.arena.alloc(this.#size));
  }
}

/** An array that kernels take a stretch at a time: in place if it is in this thread's memory, and else through a buffer. */
export class Operand<Values extends TypedArray = TypedArray> {
  /** Where the array lies, if that is in this thread's memory. */
  readonly address: number | undefined;
  readonly #arena: Arena;
  readonly #spare: Reusable;
  readonly #size: number;
  /** Looking up an array's buffer costs as much as copying a kilobyte. */
  readonly #buffer: ArrayBufferLike;
  readonly #offset: number;
  #words: Int32Array | undefined;

  constructor(
    arena: Arena,
    readonly values: Values,
  ) {
    this.#arena = arena;
    this.#spare = new Reusable(arena);
    this.#size = values.BYTES_PER_ELEMENT;
    this.#buffer = values.buffer;
    this.#offset = values.byteOffset;
    this.address = arena.addressOf(values);
  }

  /** The address at which a kernel can read these values, until the next call. It is even, as element-wise ones need. */
  read(first: number, count: number): number {
    return this.#inPlace(first) ?? this.copy(first, count);
  }

  /** The address of a copy of these values, which a kernel may change, until the next call. */
  copy(first: number, count: number): number {
    const address = this.#spare.reserve(count * this.#size);
    this.load(address, first, count);
    return address;
  }

  /** The address to which a kernel can write these values, before they are given to `store`. */
  target(first: number, count: number): number {
    const bytes = count * this.#size;
    return (bytes % STRIDE === 0 ? this.#inPlace(first) : undefined) ?? this.#spare.reserve(bytes);
  }

  /** Copies values to an address that is aligned for them. */
  load(address: number, first: number, count: number): void {
    const [start, bytes] = [first * this.#size, count * this.#size];
    if (this.address !== undefined) this.#arena.runtime.exports.copy(address, this.address + start, bytes);
    else if (bytes > SHORT_COPY || this.#size < 4) this.#arena.copyIn(this.#bytesAt(start, bytes), address);
    else copyWords(this.#arena.words, address / 4, (this.#words ??= wordsOf(this.values)), start / 4, bytes / 4);
  }

  /** Copies values from an address, unless that is their place already. */
  store(address: number, first: number, count: number): void {
    const [start, bytes] = [first * this.#size, count * this.#size];
    if (this.address !== undefined) {
      if (address !== this.address + start) this.#arena.runtime.exports.copy(this.address + start, address, bytes);
    } else if (bytes > SHORT_COPY || this.#size < 4) this.#arena.copyOut(address, this.#bytesAt(start, bytes));
    else copyWords((this.#words ??= wordsOf(this.values)), start / 4, this.#arena.words, address / 4, bytes / 4);
  }

  #inPlace(first: number): number | undefined {
    if (this.address === undefined) return undefined;
    const address = this.address + first * this.#size;
    return (address & 1) === 0 ? address : undefined;
  }

  #bytesAt(start: number, length: number): Uint8Array {
    return new Uint8Array(this.#buffer, this.#offset + start, length);
  }
}

function copyWords(target: Int32Array, at: number, source: Int32Array, from: number, length: number): void {
  for (let word = 0; word < length; word++) target[at + word] = source[from + word];
}
