import { identityOf } from "./linear-memory.ts";

/** Shared memory, or the descriptor of a spill file, which every thread of the process can use. */
export type Backing = SharedArrayBuffer | number;

/** The slabs that a thread can see, by id. */
export type Slabs = ReadonlyMap<number, Backing>;

export interface Region {
  readonly slab: number;
  readonly offset: number;
  readonly bytes: number;
  /** If a result has it in common with an input: the size of that result's arrays in it. */
  readonly shared?: number;
}

export function addressOf({ slab, offset }: Region): string {
  return `${slab}:${offset}`;
}

export function isInSlab(buffer: ArrayBufferLike, backing: Backing | undefined): boolean {
  return typeof backing === "object" && identityOf(buffer) === identityOf(backing);
}
