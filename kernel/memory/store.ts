// The block store: shared memory and, past the limit, spill files. Only the scheduler's thread allocates.
//
// A thread's results go to its home: a slab in its own WebAssembly memory, where its kernels read and write them in place.
// What does not fit there goes to a plain slab. A SharedArrayBuffer that has visited another thread is freed only after
// every thread has collected garbage, and fresh pages are slow, so slabs are used again and again.
//
// Nothing is ever evicted. A result that finds memory full is written to disk by the worker that made it, and read from
// there by whichever needs it. So a request never waits, no block moves while it is read, and a scan of data larger than
// memory finds the same part of it in memory each time.
import { closeSync } from "node:fs";
import { DaskError } from "../base/errors.ts";
import { formatBytes, MIB } from "../base/sizes.ts";
import { budgetFor } from "./budget.ts";
import { alignUp, type Extend, extendWithin, FreeList } from "./free-list.ts";
import { collectGarbage } from "./garbage.ts";
import { bufferOf, extendMemory, LARGEST_KEPT_MEMORY, newMemory } from "./linear-memory.ts";
import { addressOf, type Backing, type Region } from "./slab.ts";
import { openSpillFile } from "./spill.ts";

/** A result may go to disk. A workspace is always memory, and is overdrawn rather than refused. */
export type Purpose = "result" | "workspace";

export interface Lease extends Region {
  /** Whether it may become part of a result as it is. A workspace may not when memory is short. */
  readonly canBeKept: boolean;
}

/** A thread that runs tasks. */
export interface Owner {
  readonly isBusy: boolean;
  readonly isDead: boolean;
  /** What it holds in buffers for users' functions. */
  readonly pooledBytes?: number;
}

export interface Home {
  readonly slab: number;
  readonly memory: WebAssembly.Memory;
}

const SMALLEST_SLAB = 64 * MIB;
const LARGEST_SLAB = 1024 * MIB;

/** Blocks leave the rest of a memory's 4 GiB to the thread's arenas. */
const LARGEST_HOME = 2048 * MIB;

/** Small results still go to memory when large ones no longer do, up to this much more. */
const SMALL_RESULT = MIB;
const RESERVE_FOR_SMALL_RESULTS = 1 / 8;

type Tier = Map<number, FreeList>;

export class BlockStore {
  readonly slabs = new Map<number, Backing>();
  /** How many tasks may run at once, for each of which room is kept. */
  workers = 1;
  bytesInMemory = 0;
  bytesOnDisk = 0;
  readonly homes = new Map<Owner, Home>();
  readonly #inHomes: Tier = new Map();
  readonly #plain: Tier = new Map();
  readonly #files: Tier = new Map();
  /** How many results have each shared region, beyond one. */
  readonly #sharers = new Map<string, number>();
  readonly #onDrop: () => void;
  readonly #reclaim: () => void;
  #nextId = 0;
  /** What was in use when the system last refused a slab. Results stop there, and leave what remains to workspaces. */
  #refusedAt = Infinity;

  /**
   * @param onDrop Asks the threads to let go of slabs that are gone from `slabs`.
   * @param reclaim May free regions. It is called before the store takes fresh pages or spills.
   */
  constructor(onDrop: () => void = () => {}, reclaim: () => void = () => {}) {
    this.#onDrop = onDrop;
    this.#reclaim = reclaim;
  }

  /** The thread gets a new one after its last has been dropped. */
  homeOf(owner: Owner): Home {
    const known = this.homes.get(owner);
    if (known) return known;
    const memory = newMemory();
    const extend = extendMemory(memory, LARGEST_HOME);
    const slab = this.#add(bufferOf(memory), this.#inHomes, (bytes) => {
      const added = extend(bytes);
      if (added) this.slabs.set(slab, bufferOf(memory));
      return added;
    });
    this.homes.set(owner, { slab, memory });
    return { slab, memory };
  }

  /** @param owner The thread that will read the region, if that is known. */
  allocate(wanted: number, purpose: Purpose, owner?: Owner): Lease {
    const bytes = alignUp(wanted);
    const budget = budgetFor(this.workers, this.#privateBytes());
    const allowance = budget.results * (bytes <= SMALL_RESULT ? 1 + RESERVE_FOR_SMALL_RESULTS : 1);
    const isAllowed = (): boolean => this.bytesInMemory + bytes <= Math.min(allowance, this.#refusedAt);
    if (!isAllowed() || !this.#hasGap(bytes, owner)) this.#reclaim();
    const fits = isAllowed();
    const region = fits || purpose === "workspace" ? this.#inMemory(bytes, budget.slabs, owner) : undefined;
    if (!region && purpose === "result") return { ...this.#onDisk(bytes), canBeKept: true };
    const granted = region ?? this.#inMemory(bytes, Infinity, owner);
    if (!granted)
      throw new DaskError(`The system has no memory for a block of ${formatBytes(bytes)}. Use smaller chunks.`);
    this.bytesInMemory += bytes;
    return { ...granted, canBeKept: fits && region !== undefined };
  }

  /** The region now takes one more call of `free`. */
  share(region: Region): void {
    this.#sharers.set(addressOf(region), (this.#sharers.get(addressOf(region)) ?? 0) + 1);
  }

  free(region: Region): void {
    const { slab, offset, bytes } = region;
    if (bytes === 0) return;
    const sharers = this.#sharers.size > 0 ? this.#sharers.get(addressOf(region)) : undefined;
    if (sharers === 1) return void this.#sharers.delete(addressOf(region));
    if (sharers) return void this.#sharers.set(addressOf(region), sharers - 1);
    const file = this.#files.get(slab);
    const list = file ?? this.#inHomes.get(slab) ?? this.#plain.get(slab);
    (list as FreeList).give(offset, bytes);
    if (!file) this.bytesInMemory -= bytes;
    else this.bytesOnDisk -= bytes;
    if (file?.isEmpty) {
      closeSync(this.slabs.get(slab) as number);
      this.#remove(slab, this.#files);
    }
  }

  /** Gives the slabs that hold nothing back to the system, and says whether there were any. */
  dropEmptySlabs(): boolean {
    const before = this.slabs.size;
    this.#plain.forEach((list, slab) => list.isEmpty && this.#remove(slab, this.#plain));
    this.homes.forEach(({ slab, memory }, owner) => {
      const isWanted = owner.isBusy || (!owner.isDead && memory.buffer.byteLength <= LARGEST_KEPT_MEMORY);
      if (isWanted || !this.#inHomes.get(slab)?.isEmpty) return;
      this.homes.delete(owner);
      this.#remove(slab, this.#inHomes);
    });
    if (this.slabs.size === before) return false;
    this.#refusedAt = Infinity;
    this.#onDrop();
    collectGarbage();
    return true;
  }

  /** What threads hold beside their blocks. The pages of their arenas stay resident for as long as their homes do. */
  #privateBytes(): number {
    let bytes = 0;
    for (const [owner, { slab, memory }] of this.homes) {
      bytes += (owner.pooledBytes ?? 0) + memory.buffer.byteLength - (this.#inHomes.get(slab) as FreeList).size;
    }
    return bytes;
  }

  /** Whether pages that have been touched have room, where the region would best lie. */
  #hasGap(bytes: number, owner?: Owner): boolean {
    const lists = owner ? [this.#inHomes.get(this.homeOf(owner).slab)] : [...this.#plain.values()];
    return lists.some((list) => list?.hasGap(bytes));
  }

  /** It prefers the owner's home, then pages elsewhere that have been touched, and then a plain slab's fresh ones. */
  #inMemory(bytes: number, mostResident: number, owner?: Owner): Region | undefined {
    let growth = mostResident;
    for (const tier of [this.#inHomes, this.#plain]) for (const { size } of tier.values()) growth -= size;
    const home = owner && this.homeOf(owner).slab;
    const region =
      (home === undefined ? undefined : take(home, this.#inHomes, bytes, growth)) ??
      takeAny(this.#plain, bytes, 0) ??
      takeAny(this.#inHomes, bytes, 0) ??
      takeAny(this.#plain, bytes, growth);
    if (region) return region;
    const buffer = bytes > growth ? undefined : this.#newSlab(bytes);
    if (!buffer) return this.dropEmptySlabs() ? this.#inMemory(bytes, mostResident, owner) : undefined;
    return take(this.#add(buffer, this.#plain, extendWithin(buffer.byteLength)), this.#plain, bytes, bytes);
  }

  /** A slab is several times what is in use, so the system refuses one well before it has nothing left. */
  #newSlab(bytes: number): SharedArrayBuffer | undefined {
    const size = Math.max(bytes, Math.min(Math.max(4 * (this.bytesInMemory + bytes), SMALLEST_SLAB), LARGEST_SLAB));
    const slab = sharedBufferOrNothing(size);
    if (!slab) this.#refusedAt = Math.min(this.#refusedAt, this.bytesInMemory);
    return slab ?? sharedBufferOrNothing(bytes);
  }

  #onDisk(bytes: number): Region {
    const addFile = (): number => this.#add(openSpillFile(), this.#files, extendWithin(Math.max(bytes, LARGEST_SLAB)));
    const region = takeAny(this.#files, bytes, bytes) ?? take(addFile(), this.#files, bytes, bytes);
    this.bytesOnDisk += bytes;
    return region as Region;
  }

  #add(backing: Backing, tier: Tier, extend: Extend): number {
    const slab = this.#nextId++;
    tier.set(slab, new FreeList(extend));
    this.slabs.set(slab, backing);
    return slab;
  }

  #remove(slab: number, tier: Tier): void {
    tier.delete(slab);
    this.slabs.delete(slab);
  }
}

/** The system may have less room than the limit allows: desktop VS Code has a cap on all buffers together. */
function sharedBufferOrNothing(bytes: number): SharedArrayBuffer | undefined {
  try {
    return new SharedArrayBuffer(bytes);
  } catch {
    return undefined;
  }
}

function take(slab: number, tier: Tier, bytes: number, growth: number): Region | undefined {
  const offset = tier.get(slab)?.take(bytes, growth);
  return offset === undefined ? undefined : { slab, offset, bytes };
}

function takeAny(tier: Tier, bytes: number, growth: number): Region | undefined {
  for (const slab of tier.keys()) {
    const region = take(slab, tier, bytes, growth);
    if (region) return region;
  }
  return undefined;
}
