import { addressOf, type Region, type Slabs } from "./slab.ts";
import type { BlockStore, Lease, Owner, Purpose } from "./store.ts";

/** A thread's way to the block store. */
export interface Lender {
  readonly slabs: Slabs;
  lend(bytes: number, purpose: Purpose): Lease;
}

/** The regions lent to one running job. What its results do not keep goes back when it can write no more. */
export class Leases implements Lender {
  readonly slabs: Slabs;
  readonly #open = new Map<string, Region>();

  /** @param owner The thread that runs the job, in whose memory its regions are best placed. */
  constructor(
    readonly store: BlockStore,
    readonly owner?: Owner,
  ) {
    this.slabs = store.slabs;
  }

  lend(bytes: number, purpose: Purpose): Lease {
    const lease = this.store.allocate(bytes, purpose, this.owner);
    this.#open.set(addressOf(lease), lease);
    return lease;
  }

  /** Hands the filled start of a lease over to a block, and frees the rest. A shared region was no lease. */
  keep(filled: Region): void {
    if (filled.shared !== undefined) return this.store.share(filled);
    const lease = this.#open.get(addressOf(filled)) as Region;
    this.#open.delete(addressOf(filled));
    this.store.free({ slab: lease.slab, offset: lease.offset + filled.bytes, bytes: lease.bytes - filled.bytes });
  }

  close(): void {
    for (const lease of this.#open.values()) this.store.free(lease);
    this.#open.clear();
  }
}
