// Pooled shared memory, allocated and freed by hand on the scheduler's thread.
//
// A SharedArrayBuffer that has visited another thread is freed only after every thread has collected garbage, and fresh
// pages are slow. So blocks are cut from a few large slabs that are used again and again.
import { MIB } from "../base/sizes.ts";

export interface Region {
  readonly slab: number;
  readonly offset: number;
  readonly bytes: number;
}

/** The slabs that a thread can see, by id. */
export type Slabs = ReadonlyMap<number, SharedArrayBuffer>;

interface Gap {
  offset: number;
  bytes: number;
}

const SLAB_BYTES = 64 * MIB;
const CACHE_LINE = 64;

export function alignUp(bytes: number): number {
  return Math.ceil(bytes / CACHE_LINE) * CACHE_LINE;
}

export class SlabPool {
  readonly slabs = new Map<number, SharedArrayBuffer>();
  /** Each slab's free ranges, in order, no two of them touching. */
  readonly #gaps = new Map<number, Gap[]>();
  #nextId = 0;
  #bytesInUse = 0;

  get bytesInUse(): number {
    return this.#bytesInUse;
  }

  /** Takes the first gap that fits, which keeps to the pages that are resident already. */
  allocate(wanted: number): Region {
    const bytes = alignUp(wanted);
    for (const [slab, gaps] of this.#gaps) {
      const at = gaps.findIndex((gap) => gap.bytes >= bytes);
      if (at < 0) continue;
      const gap = gaps[at];
      const region = { slab, offset: gap.offset, bytes };
      gap.offset += bytes;
      gap.bytes -= bytes;
      if (gap.bytes === 0) gaps.splice(at, 1);
      this.#bytesInUse += bytes;
      return region;
    }
    const size = Math.max(bytes, SLAB_BYTES);
    this.slabs.set(this.#nextId, new SharedArrayBuffer(size));
    this.#gaps.set(this.#nextId++, [{ offset: 0, bytes: size }]);
    return this.allocate(bytes);
  }

  free({ slab, offset, bytes }: Region): void {
    if (bytes === 0) return;
    this.#bytesInUse -= bytes;
    const gaps = this.#gaps.get(slab) as Gap[];
    let at = gaps.findLastIndex((gap) => gap.offset < offset);
    if (at >= 0 && gaps[at].offset + gaps[at].bytes === offset) gaps[at].bytes += bytes;
    else gaps.splice(++at, 0, { offset, bytes });
    if (gaps[at].offset + gaps[at].bytes === gaps[at + 1]?.offset) gaps[at].bytes += gaps.splice(at + 1, 1)[0].bytes;
  }

  /** Forgets the slabs that hold nothing, and says whether there were any. */
  dropEmptySlabs(): boolean {
    const before = this.slabs.size;
    for (const [id, slab] of this.slabs) {
      if (this.#gaps.get(id)?.[0]?.bytes !== slab.byteLength) continue;
      this.slabs.delete(id);
      this.#gaps.delete(id);
    }
    return this.slabs.size < before;
  }
}
