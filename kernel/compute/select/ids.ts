// What joins and other operators do with the ids that a group table gives their rows. An id of -1 stands for none.
import { bytesOf } from "../../base/bytes.ts";
import type { Allocate } from "../../values/allocate.ts";
import { withScratch } from "../runtime/arena.ts";
import { packBits } from "./bits.ts";
import { runKernel } from "./kernels.ts";
import { fillBytes, type RowsByNumber, rowsByNumber } from "./rows.ts";
import { rowRange } from "./take.ts";

/** The rows of each id: a range of `rows`, or else the range itself. With no `starts`, the range is just the id. */
export type Members = Partial<RowsByNumber>;

/** @param ids Each of those below `count` is there. */
export function membersOf({ ids, count }: { ids: Int32Array; count: number }, allocate: Allocate): Members {
  if (count !== ids.length) return rowsByNumber(ids, count, allocate);
  const areRows = withScratch((scratch) => bytesOf(ids).equals(bytesOf(rowRange(0, count, scratch))));
  return areRows ? {} : { rows: rowsByNumber(ids, count, allocate).rows };
}

/**
 * Pairs each row with each member of its id, at most `capacity` at a time. Each piece overwrites the one before.
 * If `keepsUnpaired`, a row with no member is paired with -1.
 */
export function* pairRows(
  ids: Int32Array,
  { starts, rows, keepsUnpaired }: Members & { readonly keepsUnpaired: boolean },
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

/** The ids below a limit that some row has had. */
export class SeenIds {
  /** A flag at each id plus one. */
  readonly #flags: Uint8Array;

  constructor(limit: number, allocate: Allocate) {
    this.#flags = fillBytes(allocate("uint8", limit + 1) as Uint8Array, 0);
  }

  see(ids: Int32Array): void {
    runKernel("setFlagsOfIds", ids, ids.length, { inOut: this.#flags });
  }

  /** Gives a bit for each id, and forgets them. */
  take(allocate: Allocate): Uint8Array {
    const bits = packBits(this.#flags.subarray(1), allocate);
    fillBytes(this.#flags, 0);
    return bits;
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
