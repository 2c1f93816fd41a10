import type { Held } from "../graph/layer.ts";
import type { Leases } from "../memory/leases.ts";
import type { BlockStore } from "../memory/store.ts";
import type { StoredTree } from "../memory/tree.ts";

/** A task's result, in a form that any thread can read. */
export interface Stored extends StoredTree {
  /**
   * The tree of a "stream" is the list of its parts, and that of "buckets" a list of such lists. Long lists are serialized.
   * "live" is a user's value as the single-threaded scheduler returned it. It is packed if it must travel.
   */
  readonly form: "block" | "stream" | "buckets" | "user value" | "live";
  /** The size of the arrays that are in the tree itself. */
  readonly inlineBytes?: number;
}

/** A result in the block store. It is freed when its last reader lets go. */
export class Block implements Held {
  readonly #store: BlockStore;
  #readers = 1;

  constructor(
    readonly stored: Stored,
    store: BlockStore,
  ) {
    this.#store = store;
  }

  get bytes(): number {
    return this.stored.regions.reduce(
      (total, { bytes, shared = bytes }) => total + shared,
      this.stored.inlineBytes ?? 0,
    );
  }

  retain(): this {
    this.#readers++;
    return this;
  }

  release(): void {
    if (--this.#readers === 0) for (const region of this.stored.regions) this.#store.free(region);
  }
}

/** Makes blocks of a job's results, and frees whatever else it had leased. */
export function adoptResults(results: readonly Stored[], leases: Leases): Block[] {
  for (const { regions } of results) for (const region of regions) leases.keep(region);
  leases.close();
  return results.map((stored) => new Block(stored, leases.store));
}
