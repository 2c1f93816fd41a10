// The block store: pooled shared memory and, past the limit, spill files. Only the scheduler's thread allocates.
//
// A SharedArrayBuffer that has visited another thread is freed only after every thread has collected garbage, and fresh
// pages are slow. So regions are cut from a few large slabs that are used again and again.
//
// Nothing is ever evicted. A result that finds memory full is written to disk by the worker that made it, and read from
// there by whichever needs it. So a request never waits, no block moves while it is read, and a scan of data larger than
// memory finds the same part of it in memory each time.
import { closeSync } from "node:fs";
import { MIB } from "../base/sizes.ts";
import { budgetFor } from "./budget.ts";
import { collectGarbage } from "./garbage.ts";
import { addressOf, alignUp, type Backing, type Region, Slab } from "./slab.ts";
import { openSpillFile } from "./spill.ts";

/** A result may go to disk. A workspace is always memory, and is overdrawn rather than refused. */
export type Purpose = "result" | "workspace";

export interface Lease extends Region {
  /** Whether it may become part of a result as it is. A workspace may not when memory is short. */
  readonly canBeKept: boolean;
}

const SMALLEST_SLAB = 64 * MIB;
const LARGEST_SLAB = 1024 * MIB;

/** Small results still go to memory when large ones no longer do, up to this much more. */
const SMALL_RESULT = MIB;
const ROOM_FOR_SMALL_RESULTS = 1 / 8;

export class BlockStore {
  readonly slabs = new Map<number, Backing>();
  /** How many tasks may run at once, for each of which room is kept. */
  workers = 1;
  bytesInMemory = 0;
  bytesOnDisk = 0;
  readonly #memory = new Map<number, Slab>();
  readonly #files = new Map<number, Slab>();
  /** How many results have each shared region, beyond one. */
  readonly #sharers = new Map<string, number>();
  readonly #onDrop: () => void;
  #nextId = 0;

  /** @param onDrop Asks the other threads to let go of slabs that are gone from `slabs`. */
  constructor(onDrop: () => void = () => {}) {
    this.#onDrop = onDrop;
  }

  allocate(wanted: number, purpose: Purpose): Lease {
    const bytes = alignUp(wanted);
    const budget = budgetFor(this.workers);
    const allowance = budget.results * (bytes <= SMALL_RESULT ? 1 + ROOM_FOR_SMALL_RESULTS : 1);
    const hasRoom = this.bytesInMemory + bytes <= allowance;
    const region = hasRoom || purpose === "workspace" ? this.#inMemory(bytes, budget.slabs) : undefined;
    if (!region && purpose === "result") return { ...this.#onDisk(bytes), canBeKept: true };
    const canBeKept = hasRoom && region !== undefined;
    const granted = (region ?? this.#inMemory(bytes, Infinity)) as Region;
    this.bytesInMemory += bytes;
    return { ...granted, canBeKept };
  }

  /** The region now takes one more call of `free`. */
  share(region: Region): void {
    this.#sharers.set(addressOf(region), (this.#sharers.get(addressOf(region)) ?? 0) + 1);
  }

  free(region: Region): void {
    if (region.bytes === 0) return;
    const sharers = this.#sharers.size > 0 ? this.#sharers.get(addressOf(region)) : undefined;
    if (sharers === 1) return void this.#sharers.delete(addressOf(region));
    if (sharers) return void this.#sharers.set(addressOf(region), sharers - 1);
    const file = this.#files.get(region.slab);
    const slab = (file ?? this.#memory.get(region.slab)) as Slab;
    slab.give(region);
    if (!file) this.bytesInMemory -= region.bytes;
    else this.bytesOnDisk -= region.bytes;
    if (file?.isEmpty) {
      this.#remove(file, this.#files);
      closeSync(file.backing as number);
    }
  }

  /** Gives the slabs that hold nothing back to the system, and says whether there were any. */
  dropEmptySlabs(): boolean {
    const before = this.#memory.size;
    this.#memory.forEach((slab) => slab.isEmpty && this.#remove(slab, this.#memory));
    if (this.#memory.size === before) return false;
    collectGarbage();
    this.#onDrop();
    return true;
  }

  #inMemory(bytes: number, mostResident: number): Region | undefined {
    const reused = takeFrom(this.#memory, bytes, 0);
    if (reused) return reused;
    let resident = 0;
    for (const slab of this.#memory.values()) resident += slab.reach;
    const extended = takeFrom(this.#memory, bytes, mostResident - resident);
    if (extended) return extended;
    if (resident + bytes > mostResident) return this.dropEmptySlabs() ? this.#inMemory(bytes, mostResident) : undefined;
    const size = Math.max(bytes, Math.min(Math.max(alignUp(4 * (resident + bytes)), SMALLEST_SLAB), LARGEST_SLAB));
    return this.#add(new SharedArrayBuffer(size), size, this.#memory).take(bytes, Infinity);
  }

  #onDisk(bytes: number): Region {
    const size = Math.max(bytes, LARGEST_SLAB);
    const region =
      takeFrom(this.#files, bytes, Infinity) ?? this.#add(openSpillFile(), size, this.#files).take(bytes, Infinity);
    this.bytesOnDisk += bytes;
    return region as Region;
  }

  #add(backing: Backing, size: number, tier: Map<number, Slab>): Slab {
    const slab = new Slab(this.#nextId++, backing, size);
    tier.set(slab.id, slab);
    this.slabs.set(slab.id, backing);
    return slab;
  }

  #remove({ id }: Slab, tier: Map<number, Slab>): void {
    tier.delete(id);
    this.slabs.delete(id);
  }
}

function takeFrom(tier: ReadonlyMap<number, Slab>, bytes: number, growth: number): Region | undefined {
  for (const slab of tier.values()) {
    const region = slab.take(bytes, growth);
    if (region) return region;
  }
  return undefined;
}
