// Moves the typed arrays of a tree of plain data into shared memory, and lends them back as views.
import { bytesOf, copyBytes } from "../base/bytes.ts";
import { KIB, MIB } from "../base/sizes.ts";
import { alignUp, type Region, type Slabs } from "./slabs.ts";

/** A tree that is cheap to send: its large arrays are references into `regions`. */
export interface StoredTree {
  readonly tree: unknown;
  readonly regions: readonly Region[];
}

/** A thread's way to shared memory. */
export interface SharedMemory {
  readonly slabs: Slabs;
  lend(bytes: number): Region;
}

type Reference = readonly [className: string, region: number, offset: number, length: number];
type ArrayClass = new (buffer: ArrayBufferLike, byteOffset: number, length: number) => ArrayBufferView;
type AnyTypedArray = ArrayBufferView & { readonly length: number; readonly [Symbol.toStringTag]: string };

const REFERENCE = "\0reference";

/** Consecutive batches often hold the very same dictionary. It is stored once, and keeps its identity when read. */
const SHARED_KEY = "dictionary";

/** This many bytes of a tree travel in its message, which is cheaper than asking for shared memory. */
const INLINE_BYTES = 4 * KIB;
const LARGEST_SPARE_LEASE = 8 * MIB;
const SMALLEST_LEASE = 64 * KIB;

export class TreeWriter {
  /** The filled part of each lease. */
  readonly regions: { slab: number; offset: number; bytes: number }[] = [];
  readonly #memory: SharedMemory;
  #shared: WeakMap<object, unknown> | undefined;
  #lease: Buffer | undefined;
  #written = 0;

  constructor(memory: SharedMemory) {
    this.#memory = memory;
  }

  /** Returns a copy of `value` that no longer depends on the memory of its arrays. */
  write(value: unknown): unknown {
    if (typeof value !== "object" || value === null) return value;
    if (ArrayBuffer.isView(value)) return this.#writeArray(value as AnyTypedArray);
    return mapChildren(
      value,
      (child) => this.write(child),
      () => (this.#shared ??= new WeakMap()),
    );
  }

  #writeArray(array: AnyTypedArray): unknown {
    const className = array[Symbol.toStringTag];
    this.#written += array.byteLength;
    if (this.#written <= INLINE_BYTES || array.length === 0) {
      return new (arrayClass(className))(new Uint8Array(bytesOf(array)).buffer, 0, array.length);
    }
    const lease = this.#leaseWithRoom(array.byteLength);
    const last = this.regions.length - 1;
    const offset = this.regions[last].bytes;
    copyBytes(lease, offset, array);
    this.regions[last].bytes += alignUp(array.byteLength);
    return { [REFERENCE]: [className, last, offset, array.length] satisfies Reference };
  }

  /** Leases grow with the tree, so that a long stream asks the scheduler's thread only now and then. */
  #leaseWithRoom(bytes: number): Buffer {
    if (this.#lease && this.regions[this.regions.length - 1].bytes + bytes <= this.#lease.length) return this.#lease;
    const lent = this.#memory.lend(Math.max(bytes, SMALLEST_LEASE, Math.min(this.#written, LARGEST_SPARE_LEASE)));
    this.regions.push({ ...lent, bytes: 0 });
    this.#lease = Buffer.from(this.#memory.slabs.get(lent.slab) as SharedArrayBuffer, lent.offset, lent.bytes);
    return this.#lease;
  }
}

/** The views are valid until the regions are freed, and must not be written to. */
export function readTree({ tree, regions }: StoredTree, slabs: Slabs): unknown {
  if (regions.length === 0) return tree;
  const shared = new WeakMap<object, unknown>();
  const read = (value: unknown): unknown => {
    if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return value;
    if (!(REFERENCE in value)) return mapChildren(value, read, () => shared);
    const [className, at, offset, length] = value[REFERENCE] as Reference;
    const region = regions[at];
    return new (arrayClass(className))(slabs.get(region.slab) as SharedArrayBuffer, region.offset + offset, length);
  };
  return read(tree);
}

function mapChildren(node: object, map: (child: unknown) => unknown, memo: () => WeakMap<object, unknown>): unknown {
  if (Array.isArray(node)) return node.map(map);
  if (Object.getPrototypeOf(node) !== Object.prototype) return node;
  const copy: Record<string, unknown> = { ...node };
  for (const key of Object.keys(copy)) {
    const child = copy[key];
    if (typeof child !== "object" || child === null) continue;
    if (key === SHARED_KEY && !memo().has(child)) memo().set(child, map(child));
    copy[key] = key === SHARED_KEY ? memo().get(child) : map(child);
  }
  return copy;
}

function arrayClass(name: string): ArrayClass {
  return (globalThis as unknown as Record<string, ArrayClass>)[name];
}
