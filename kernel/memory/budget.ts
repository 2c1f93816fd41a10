// How the memory limit is divided.
import { config } from "../base/config.ts";
import { MIB, parseBytes } from "../base/sizes.ts";
import { MOST_BUFFER_BYTES, MOST_POOL_THREADS } from "./electron.ts";

/** What a busy worker may hold outside the block store: its heap, its arenas and a batch or two. */
const PRIVATE_BYTES = 128 * MIB;

/** What a task may need of the store while it runs: an input that was spilled, and its result, at the usual chunk size. */
const WORKING_BYTES = 256 * MIB;

export interface Budget {
  /** The most that the slabs may occupy. */
  readonly slabs: number;
  /** The most that finished results may fill. Further ones go to disk. */
  readonly results: number;
}

export function memoryLimit(): number {
  return parseBytes("memory-limit", config.get("memory-limit"));
}

/** How many of the wanted workers the limit and the process have room for. */
export function affordableWorkers(wanted: number): number {
  return Math.min(wanted, MOST_POOL_THREADS, Math.max(2, Math.floor(memoryLimit() / (2 * PRIVATE_BYTES))));
}

/** @param privateBytes What the workers are known to hold outside the store, in arenas and for users' functions. */
export function budgetFor(workers: number, privateBytes = 0): Budget {
  const limit = Math.min(memoryLimit(), MOST_BUFFER_BYTES);
  const expected = Math.min(limit / 4, workers * PRIVATE_BYTES);
  const slabs = limit - Math.max(expected, Math.min((3 / 4) * limit, privateBytes));
  return { slabs, results: slabs - Math.min(slabs / 2, workers * WORKING_BYTES) };
}

/** What the scheduler's thread tells a worker of its limits. */
export interface TaskLimits {
  readonly bytes: number;
  readonly temporaryDirectory: string;
}

let givenBytes: number | undefined;

export function taskLimits(workers: number): TaskLimits {
  return { bytes: memoryLimit() / (2 * workers), temporaryDirectory: config.get("temporary-directory") };
}

export function useTaskLimits({ bytes, temporaryDirectory }: TaskLimits): void {
  givenBytes = bytes;
  config.set({ "temporary-directory": temporaryDirectory });
}

/** How much private memory a task on this thread may take, where it has the choice. */
export function taskBytes(): number {
  return givenBytes ?? taskLimits(1).bytes;
}

/** A user's function that fills its worker's heap ends that worker, and not the machine. */
export function workerHeapMib(): number {
  return Math.round(Math.max(memoryLimit() / MIB, 512));
}

/** Two workers, each with an input and a result of this size, still keep the promise of the limit plus 400 MB. */
export function largestBlock(): number {
  return Math.floor(memoryLimit() / 6 + 48 * MIB);
}
