import type { Held } from "../graph/layer.ts";
import type { Leases } from "../memory/leases.ts";
import type { SlabPool } from "../memory/slabs.ts";
import type { StoredTree } from "../memory/tree.ts";

/** A task's result, in a form that any thread can read. */
export interface Stored extends StoredTree {
  /** "live" is a user's value as the single-threaded scheduler returned it. It is packed if it must travel. */
  readonly form: "block" | "stream" | "user value" | "live";
}

/** A result in the block store. It is freed when its last reader lets go. */
export class Block implements Held {
  readonly #pool: SlabPool;
  #readers = 1;

  constructor(
    readonly stored: Stored,
    pool: SlabPool,
  ) {
    this.#pool = pool;
  }

  get bytes(): number {
    return this.stored.regions.reduce((total, region) => total + region.bytes, 0);
  }

  retain(): this {
    this.#readers++;
    return this;
  }

  release(): void {
    if (--this.#readers === 0) for (const region of this.stored.regions) this.#pool.free(region);
  }
}

/** Makes blocks of a job's results, and frees whatever else it had leased. */
export function adoptResults(results: readonly Stored[], leases: Leases, pool: SlabPool): Block[] {
  for (const { regions } of results) for (const region of regions) leases.keep(region);
  leases.close();
  return results.map((stored) => new Block(stored, pool));
}
