// The instances of libraries that bring a WebAssembly memory of their own. A process has room for few of those, and none
// ever shrinks. So a library is loaded on first use, and dropped when its thread is idle or needs another.
import { createRequire } from "node:module";
import { loadPackage } from "../base/assets.ts";
import { collectGarbage } from "./garbage.ts";

/** A thread has more only while a single job uses more. */
const MOST_INSTANCES = 2;

interface Entry {
  readonly library: Library<unknown>;
  readonly instance: unknown;
  isLent: boolean;
  lastJob: number;
}

/** The one that was used longest ago comes first. */
const entries = new Set<Entry>();
let job = 0;

export interface Loan<Instance> extends Disposable {
  readonly instance: Instance;
  /** Unless this is set when the loan ends, the instance is dropped. */
  isReusable: boolean;
}

export class Library<Instance> {
  /** @param beforeDrop Is called while the instance still exists. */
  constructor(
    private readonly load: () => Instance,
    readonly beforeDrop?: () => void,
  ) {}

  /** For a library that holds nothing between calls. The instance stays the same until the job ends. */
  shared(): Instance {
    return this.#entry().instance as Instance;
  }

  /** An instance that nobody else uses meanwhile. */
  borrow(): Loan<Instance> {
    const entry = this.#entry();
    entry.isLent = true;
    return {
      instance: entry.instance as Instance,
      isReusable: false,
      [Symbol.dispose]() {
        entry.isLent = false;
        if (!this.isReusable) entries.delete(entry);
      },
    };
  }

  #entry(): Entry {
    let entry = [...entries].find(({ library, isLent }) => library === this && !isLent);
    if (!entry && dropDownTo(MOST_INSTANCES - 1)) collectGarbage();
    entry ??= { library: this, instance: this.load(), isLent: false, lastJob: job };
    entry.lastJob = job;
    entries.delete(entry);
    entries.add(entry);
    return entry;
  }
}

/** The instances that have been used so far may be dropped from now on. */
export function endLibraryUse(): void {
  job++;
}

/** Nothing may be running on this thread. It says whether there were any, which the next collection then frees. */
export function dropLibraries(): boolean {
  endLibraryUse();
  return dropDownTo(0);
}

function dropDownTo(count: number): boolean {
  const before = entries.size;
  for (const entry of entries) {
    if (entries.size <= count || entry.isLent || entry.lastJob === job) continue;
    entry.library.beforeDrop?.();
    entries.delete(entry);
  }
  return entries.size < before;
}

/** For a package that makes its one instance as it loads, so that a new instance is a new load. */
export function loadAfresh(name: string): unknown {
  const path = loadPackage.resolve(name);
  // A loader remembers what it has loaded, so this one is dropped together with the instance.
  const load = createRequire(path);
  const loaded: unknown = load(path);
  Reflect.deleteProperty(load.cache, path);
  return loaded;
}
