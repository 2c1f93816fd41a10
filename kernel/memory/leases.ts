import type { Region, SlabPool } from "./slabs.ts";

/** The regions lent to one running job. What its results do not keep goes back when it can write no more. */
export class Leases {
  readonly #pool: SlabPool;
  readonly #open = new Map<string, Region>();

  constructor(pool: SlabPool) {
    this.#pool = pool;
  }

  lend(bytes: number): Region {
    const region = this.#pool.allocate(bytes);
    this.#open.set(address(region), region);
    return region;
  }

  /** Hands the filled start of a lease over to a block, and frees the rest. */
  keep(filled: Region): void {
    const lease = this.#open.get(address(filled)) as Region;
    this.#open.delete(address(filled));
    this.#pool.free({ slab: lease.slab, offset: lease.offset + filled.bytes, bytes: lease.bytes - filled.bytes });
  }

  close(): void {
    for (const lease of this.#open.values()) this.#pool.free(lease);
    this.#open.clear();
  }
}

function address({ slab, offset }: Region): string {
  return `${slab}:${offset}`;
}
