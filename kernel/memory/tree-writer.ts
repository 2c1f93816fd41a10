// Moves the typed arrays of a task's result into the block store.
import { bytesOf, copyBytes } from "../base/bytes.ts";
import { KIB, MIB } from "../base/sizes.ts";
import { pooledWorkspace } from "./buffer-pool.ts";
import { alignUp } from "./free-list.ts";
import { type AnyTypedArray, isLasting, lastingCopy } from "./lasting.ts";
import type { Lender } from "./leases.ts";
import { PADDING } from "./linear-memory.ts";
import { Shares } from "./shares.ts";
import { type Backing, isInSlab, type Region } from "./slab.ts";
import { writeSpilled } from "./spill.ts";
import type { Lease } from "./store.ts";
import { arrayClass, REFERENCE, type Reference, type StoredTree, TreeMapper } from "./tree.ts";

/** This many bytes of a result travel in its message, which is cheaper than asking for a region. */
const INLINE_BYTES = 4 * KIB;
const SMALLEST_LEASE = 64 * KIB;
const LARGEST_SPARE_LEASE = 8 * MIB;

/** A workspace below this size is private memory, which the allocator reuses. */
const SMALLEST_SHARED_WORKSPACE = 256 * KIB;

/** The memory of one task: its workspaces, and then its result. */
export class TreeWriter extends TreeMapper {
  /** The filled part of each lease that the result keeps. */
  readonly #regions: { slab: number; offset: number; bytes: number }[] = [];
  /** The size of all its arrays, and of those that are in the tree itself. */
  written = 0;
  inlineBytes = 0;
  /** How many arrays are in the store. */
  references = 0;
  /** Without one, every array stays in the tree. */
  readonly #lender: Lender | undefined;
  readonly #shares: Shares | undefined;
  readonly #keepable: Lease[] = [];
  #open: { readonly lease: Lease; readonly position: number } | undefined;
  #private: Set<ArrayBufferLike> | undefined;

  /** @param inputsLast Whether the inputs outlive the result. */
  constructor(lender: Lender | undefined, inputs: readonly StoredTree[] = [], inputsLast = false) {
    super();
    this.#shares = lender && inputs.length > 0 ? new Shares(lender.slabs, inputs, inputsLast) : undefined;
    this.#lender = lender;
  }

  get hasSpilled(): boolean {
    return this.#regions.some(({ slab }) => typeof this.#lender?.slabs.get(slab) === "number");
  }

  /** Memory that lasts until the task ends. An array in it becomes part of the result without being copied. */
  workspace(bytes: number): Uint8Array {
    if (!this.#lender || bytes < SMALLEST_SHARED_WORKSPACE) {
      const memory = pooledWorkspace(bytes);
      (this.#private ??= new Set()).add(memory.buffer);
      return memory;
    }
    const lease = this.#lender.lend(bytes + PADDING, "workspace");
    if (lease.canBeKept) this.#keepable.push(lease);
    return new Uint8Array(this.#backing(lease) as SharedArrayBuffer, lease.offset, bytes);
  }

  /**
   * Returns a copy of `value` that no longer depends on the memory of its arrays.
   * @param isFinal Whether nothing will write to those arrays again, so that workspaces can be kept.
   */
  write(value: unknown, isFinal: boolean): unknown {
    if (typeof value !== "object" || value === null) return value;
    if (!ArrayBuffer.isView(value)) return this.mapChildren(value, (child) => this.write(child, isFinal));
    const array = value as AnyTypedArray;
    const className = array[Symbol.toStringTag];
    this.written += array.byteLength;
    if (!this.#lender || this.written <= INLINE_BYTES || array.length === 0) {
      this.inlineBytes += array.byteLength;
      if (isFinal && this.#private?.has(array.buffer) && array.byteLength === array.buffer.byteLength) return array;
      if (!isFinal && !this.#lender) return isLasting(array) ? array : lastingCopy(array);
      return new (arrayClass(className))(new Uint8Array(bytesOf(array)).buffer, 0, array.length);
    }
    this.references++;
    const reference: Reference = [className, 0, 0, array.length];
    if (!this.#shares?.take(array, reference)) {
      [reference[1], reference[2]] = (isFinal && this.#keep(array)) || this.#copy(array);
    }
    return { [REFERENCE]: reference };
  }

  /** Completes what `write` has returned, and gives the regions that it refers to. */
  finish(): Region[] {
    this.#shares?.settle(this.#regions, (array) => this.#copy(array));
    return this.#regions;
  }

  #keep(array: ArrayBufferView): [position: number, offset: number] | undefined {
    const at = this.#keepable.findIndex(
      (lease) => lease.offset === array.byteOffset && isInSlab(array.buffer, this.#backing(lease)),
    );
    if (at < 0) return undefined;
    const [{ slab, offset }] = this.#keepable.splice(at, 1);
    return [this.#regions.push({ slab, offset, bytes: alignUp(array.byteLength) }) - 1, 0];
  }

  #copy(array: ArrayBufferView): [position: number, offset: number] {
    const { byteLength } = array;
    if (!this.#open || this.#regions[this.#open.position].bytes + byteLength > this.#open.lease.bytes) {
      // Leases grow with the result, so that a long stream asks the scheduler's thread only now and then.
      const lease = (this.#lender as Lender).lend(
        Math.max(byteLength, SMALLEST_LEASE, Math.min(this.written, LARGEST_SPARE_LEASE)),
        "result",
      );
      this.#open = { lease, position: this.#regions.push({ slab: lease.slab, offset: lease.offset, bytes: 0 }) - 1 };
    }
    const { lease, position } = this.#open;
    const offset = this.#regions[position].bytes;
    const backing = this.#backing(lease);
    if (typeof backing === "number") writeSpilled(backing, lease.offset + offset, bytesOf(array));
    else copyBytes(Buffer.from(backing, lease.offset + offset, byteLength), 0, array);
    this.#regions[position].bytes += alignUp(byteLength);
    return [position, offset];
  }

  #backing({ slab }: Lease): Backing {
    return this.#lender?.slabs.get(slab) as Backing;
  }
}
