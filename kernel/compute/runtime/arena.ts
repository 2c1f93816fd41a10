import { bytesOf, copyBytes } from "../../base/bytes.ts";
import { checkStop } from "../../base/stop.ts";
import type { Workspace } from "../../memory/tree.ts";
import type { Allocate } from "../../values/allocate.ts";
import { itemSize, type NumericType, type TypedArray, viewAs } from "../../values/numeric-types.ts";
import { type Allocations, currentRuntime, type Runtime } from "./runtime.ts";

/** The exports of kernels that take and give only numbers. */
export type Primitives<Name extends string> = Record<Name, (...args: number[]) => number>;

/** Frees what an arena still holds if it is dropped without being disposed of, as when its owner's constructor throws. */
const abandoned = new FinalizationRegistry<[WeakRef<Runtime>, id: number]>(([runtime, id]) =>
  close(runtime.deref(), id),
);

function close(runtime: Runtime | undefined, id: number): void {
  const allocations = runtime?.arenas.get(id);
  if (allocations) runtime?.freeAll(allocations);
  runtime?.arenas.delete(id);
}

let lastId = 0;

/**
 * Allocations in this thread's memory that are freed together, and the kernels that work on them. Allocations are not
 * cleared, start on a cache line, and end in 64 bytes of padding that a kernel may write to.
 */
export class Arena<Exports extends object = object> implements Disposable {
  readonly runtime: Runtime;
  readonly exports: Exports;
  readonly #id = (lastId = (lastId + 1) | 0);
  #allocations: Allocations | undefined;
  #children: Arena[] | undefined;

  constructor(runtime = currentRuntime(), exports: object = runtime.exports) {
    this.runtime = runtime;
    this.exports = exports as Exports;
  }

  /** An arena in the same memory, which can be cleared by itself and is disposed of with this one. */
  child<Own extends object = Exports>(): Arena<Own> {
    const child = new Arena<Own>(this.runtime, this.exports);
    (this.#children ??= []).push(child);
    return child;
  }

  /** Gives arrays that kernels can read and write in place. */
  readonly allocate: Allocate = (type, length) => this.view(type, this.alloc(length * itemSize(type)), length);
  readonly workspace: Workspace = (bytes) => this.allocate("uint8", bytes) as Uint8Array;

  /** What a kernel that allocates is given, so that its memory belongs to this arena. */
  get id(): number {
    this.#open();
    return this.#id;
  }

  /** The whole memory, as far as it reaches now. */
  get bytes(): Buffer {
    return this.runtime.bytes;
  }

  get words(): Int32Array {
    return this.runtime.words;
  }

  get buffer(): SharedArrayBuffer {
    return this.runtime.buffer;
  }

  alloc(bytes: number): number {
    return this.runtime.alloc(this.#open(), bytes);
  }

  /** Moves the first bytes of an allocation to a larger one, and returns its address. */
  grow(address: number, keptBytes: number, bytes: number): number {
    const grown = this.alloc(bytes);
    this.runtime.exports.copy(grown, address, keptBytes);
    this.free(address);
    return grown;
  }

  /** Frees one allocation ahead of the rest. */
  free(address: number): void {
    if (this.#allocations) this.runtime.free(this.#allocations, address);
  }

  view(type: NumericType, address: number, length: number): TypedArray {
    return viewAs(type, this.runtime.buffer, address, length);
  }

  /** Where the array lies, or nothing if that is not in this thread's memory. */
  addressOf(array: ArrayBufferView): number | undefined {
    return this.runtime.holds(array.buffer) ? array.byteOffset : undefined;
  }

  /** The address at which a kernel can read the array: its own, or that of a copy if it lies elsewhere. */
  input(array: ArrayBufferView): number {
    return this.addressOf(array) ?? this.copyIn(array);
  }

  /** Returns the address of a copy, which a kernel may also write to. All that enters the memory comes this way. */
  copyIn(array: ArrayBufferView, address = this.alloc(array.byteLength)): number {
    copyBytes(this.runtime.bytes, address, array);
    return address;
  }

  /**
   * Has a kernel fill the array: in place, or else by way of a copy.
   * @param array Ends where an allocation does, unless the kernel writes nothing past it.
   */
  output<T extends TypedArray>(array: T, write: (address: number) => void): T {
    const own = this.addressOf(array);
    const address = own ?? this.alloc(array.byteLength);
    write(address);
    if (own !== undefined) return array;
    this.copyOut(address, array);
    this.free(address);
    return array;
  }

  copyOut<T extends TypedArray>(address: number, array: T): T {
    copyBytes(bytesOf(array), 0, new Uint8Array(this.runtime.buffer, address, array.byteLength));
    return array;
  }

  /** Frees all, and leaves the arena ready for more. */
  clear(): void {
    if (this.#allocations) this.runtime.freeAll(this.#allocations);
  }

  [Symbol.dispose](): void {
    this.#children?.splice(0).forEach((child) => child[Symbol.dispose]());
    if (!this.#allocations) return;
    this.#allocations = undefined;
    abandoned.unregister(this);
    close(this.runtime, this.#id);
  }

  #open(): Allocations {
    if (this.#allocations) return this.#allocations;
    this.runtime.arenas.set(this.#id, (this.#allocations = new Map<number, number>()));
    abandoned.register(this, [this.runtime.weak, this.#id], this);
    return this.#allocations;
  }
}

/** Lends memory for the arrays of a batch, until `use` returns. */
export function withScratch<T>(use: (allocate: Allocate) => T): T {
  checkStop();
  using arena = new Arena();
  return use(arena.allocate);
}
