// What joins and other operators do with the ids that a group table gives their rows. An id of -1 stands for none.
import type { Allocate } from "../../values/allocate.ts";
import { packBits, setPositions } from "./bits.ts";
import { gatherItems } from "./gather.ts";
import { runKernel } from "./kernels.ts";
import type { RowsByNumber } from "./rows.ts";

/** Moves the ids but -1 to the front, and returns their rows. */
export function keepFound(ids: Int32Array, allocate: Allocate): Int32Array {
  const out = allocate("int32", ids.length) as Int32Array;
  return out.subarray(0, runKernel("keepFoundIds", { inOut: ids }, ids.length, { out }));
}

/** What rows are paired with: for each id a range of `rows`, or else the range itself, or with no `starts` the id. */
export interface Members extends Partial<RowsByNumber> {
  /** Whether a row with no member is paired with -1. */
  readonly keepsUnpaired: boolean;
}

/** Pairs each row with each member of its id, at most `capacity` at a time. Each piece overwrites the one before. */
export function* pairRows(
  ids: Int32Array,
  { starts, rows, keepsUnpaired }: Members,
  capacity: number,
  allocate: Allocate,
): Generator<[rows: Int32Array, members: Int32Array]> {
  const cursor = (allocate("int32", 2) as Int32Array).fill(0);
  const [own, members] = [allocate("int32", capacity), allocate("int32", capacity)] as Int32Array[];
  const given = [ids, ids.length, starts, rows, Number(keepsUnpaired)];
  while (cursor[0] < ids.length) {
    const count = runKernel("pairWithMembers", ...given, { inOut: cursor }, capacity, { out: own }, { out: members });
    if (count > 0) yield [own.subarray(0, count), members.subarray(0, count)];
  }
}

/** The ids below a limit that no row has had yet. */
export class UnseenIds {
  /** A flag at each id plus one. */
  readonly #flags: Uint8Array;

  constructor(limit: number, allocate: Allocate) {
    this.#flags = (allocate("uint8", limit + 1) as Uint8Array).fill(1);
  }

  see(ids: Int32Array): void {
    runKernel("clearFlagsOfIds", ids, ids.length, { inOut: this.#flags });
  }

  /** The rows whose id is unseen. */
  rowsAmong(ids: Int32Array, allocate: Allocate): Int32Array {
    const flags = allocate("uint8", ids.length) as Uint8Array;
    gatherItems({ values: this.#flags.subarray(1) }, ids, flags, 1);
    return setPositions(packBits(flags, allocate), ids.length, allocate);
  }
}

/** A count for each id, from 0. */
export class IdCounts {
  #counts: BigInt64Array = new BigInt64Array(0);

  constructor(private readonly allocate: Allocate) {}

  reserve(limit: number): void {
    const old = this.#counts;
    if (limit <= old.length) return;
    this.#counts = (this.allocate("int64", Math.max(limit, 2 * old.length)) as BigInt64Array).fill(0n, old.length);
    this.#counts.set(old);
  }

  /** Adds `step` to the count of each row's id in turn, and returns the rows that leave it at most `most`. */
  step(ids: Int32Array, step: number, most: number, allocate: Allocate): Int32Array {
    const out = allocate("int32", ids.length) as Int32Array;
    return out.subarray(0, runKernel("stepCountsOfIds", ids, ids.length, { inOut: this.#counts }, step, most, { out }));
  }
}
