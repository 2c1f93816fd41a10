// A thread's instance of the one WebAssembly module, and the heap from which its arenas allocate.
import { readFileSync } from "node:fs";
import { assetPath } from "../../base/assets.ts";
import { DaskError } from "../../base/errors.ts";
import { formatBytes, MIB } from "../../base/sizes.ts";
import { alignUp, FreeList } from "../../memory/free-list.ts";
import { collectGarbage } from "../../memory/garbage.ts";
import {
  bufferOf,
  extendMemory,
  identityOf,
  LARGEST_KEPT_MEMORY,
  newMemory,
  PADDING,
} from "../../memory/linear-memory.ts";

/** The size of each of an arena's allocations, by its address. */
export type Allocations = Map<number, number>;

interface RuntimeExports {
  readonly table: WebAssembly.Table;
  copy(to: number, from: number, bytes: number): void;
}

/** Tests set this, so that a kernel fails if it reads memory that is fresh or freed, or writes past its padding. */
const IS_CHECKED = process.env.DASK_TS_CHECK_MEMORY === "1";
const GUARD = Buffer.alloc(IS_CHECKED ? 64 : 0, 0xa5);

const IDLE_MS = 3000;

let module: WebAssembly.Module | undefined;

export class Runtime {
  readonly exports: RuntimeExports;
  /** For what must not keep the memory alive. */
  readonly weak: WeakRef<Runtime> = new WeakRef(this);
  /** The arenas that hold memory, by id. */
  readonly arenas = new Map<number, Allocations>();
  /** Instances for kernels that keep state in globals, between their uses. */
  readonly idleInstances: object[] = [];
  /** Views of the whole memory. They are replaced when it grows, and older ones stay valid. */
  bytes!: Buffer;
  words!: Int32Array;
  buffer!: SharedArrayBuffer;
  readonly #heap: FreeList;
  readonly #indices = new Map<object, number>();

  constructor(readonly memory: WebAssembly.Memory) {
    const extend = extendMemory(memory);
    this.#heap = new FreeList((bytes) => {
      const added = extend(bytes);
      this.#renewViews();
      if (memory !== lent && this.buffer.byteLength > LARGEST_KEPT_MEMORY) dropLater();
      return added;
    });
    this.exports = this.instantiate() as RuntimeExports;
    this.#renewViews();
  }

  /** Another instance on the same memory. It has globals of its own, and shares all static data. */
  instantiate(): object {
    module ??= new WebAssembly.Module(readFileSync(assetPath("compute.wasm")));
    const of = (arena: number): Allocations => this.arenas.get(arena) as Allocations;
    const heap = {
      alloc: (arena: number, bytes: number) => this.alloc(of(arena), bytes >>> 0),
      free: (arena: number, address: number) => this.free(of(arena), address >>> 0),
    };
    return new WebAssembly.Instance(module, { env: { memory: this.memory }, heap }).exports;
  }

  alloc(allocations: Allocations, bytes: number): number {
    const size = alignUp(bytes + PADDING) + GUARD.length;
    const address = this.#heap.take(size, Infinity);
    if (address === undefined) {
      throw new DaskError(`A task has no memory for ${formatBytes(bytes)} more. Use smaller chunks or partitions.`);
    }
    allocations.set(address, size);
    if (IS_CHECKED) this.#poison(address, size);
    return address;
  }

  /** An address that is not among the allocations, such as 0, is passed over. */
  free(allocations: Allocations, address: number): void {
    const size = allocations.get(address);
    if (size === undefined) return;
    allocations.delete(address);
    this.#release(size, address);
  }

  freeAll(allocations: Allocations): void {
    allocations.forEach(this.#release);
    allocations.clear();
  }

  /** Whether the buffer is a view of this memory. */
  holds(buffer: ArrayBufferLike): boolean {
    if (buffer === this.buffer) return true;
    if (identityOf(buffer) !== this.memory) return false;
    if (buffer.byteLength > this.buffer.byteLength) {
      // The block store has grown the memory from its own thread. This makes the new size known here.
      this.memory.grow(0);
      this.#renewViews();
    }
    return true;
  }

  /** The index by which a kernel can call an export. */
  indexOf(primitive: object): number {
    if (!this.#indices.has(primitive)) this.#indices.set(primitive, this.exports.table.grow(1, primitive));
    return this.#indices.get(primitive) as number;
  }

  readonly #release = (size: number, address: number): void => {
    if (IS_CHECKED) {
      const guard = this.bytes.subarray(address + size - GUARD.length, address + size);
      if (!guard.equals(GUARD)) throw new Error("A kernel wrote past the end of its memory.");
      this.#poison(address, size);
    }
    this.#heap.give(address, size);
  };

  /** The middle of a large allocation is left alone, since its pages may never be touched. */
  #poison(address: number, size: number): void {
    this.bytes.fill(GUARD[0], address, address + Math.min(size, MIB));
    this.bytes.fill(GUARD[0], address + size - GUARD.length, address + size);
  }

  #renewViews(): void {
    this.buffer = bufferOf(this.memory);
    this.bytes = Buffer.from(this.buffer);
    this.words = new Int32Array(this.buffer);
  }
}

/** The memory that the block store has given this thread. Without one, the thread makes its own. */
let lent: WebAssembly.Memory | undefined;
let current: Runtime | undefined;
let dropping: NodeJS.Timeout | undefined;

export function currentRuntime(): Runtime {
  return (current ??= new Runtime(lent ?? newMemory()));
}

/** Arenas that are open keep the memory that they began in. */
export function useMemory(memory: WebAssembly.Memory | undefined): void {
  if (memory === lent) return;
  lent = memory;
  current = undefined;
}

/** Gives a large memory of the thread's own back to the system, once it is idle. */
function dropLater(): void {
  dropping ??= setTimeout(() => {
    if (lent) return;
    current = undefined;
    collectGarbage();
  }, IDLE_MS).unref();
  dropping.refresh();
}
