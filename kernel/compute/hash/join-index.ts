// The hash table of a join on integer keys. It is plain data with no addresses, so one thread can build it for all.
import type { Allocate } from "../../values/allocate.ts";
import type { Batch } from "../../values/column.ts";
import { Arena } from "../runtime/arena.ts";
import { foundBits, setPositions } from "../select/bits.ts";
import { fillBytes } from "../select/rows.ts";
import { filterRows } from "../select/take.ts";
import { fillMissing, validityOfAll } from "../select/validity.ts";
import {
  isIntegerKey,
  keyInput,
  keyRange,
  type KeyRange,
  powerOfTwoFor,
  spanOf,
  writePositions,
} from "./integer-keys.ts";
import type { HashKernels, KeyInput } from "./kernels.ts";

export interface JoinIndex {
  /** Of each key column. Several are packed into one integer. */
  readonly ranges: readonly KeyRange[];
  /** The directory covers so many integers from `least`, or without that so many hashes. */
  readonly least?: bigint;
  readonly span: number;
  readonly directory: Int32Array;
  readonly isRanked: boolean;
  /** Only if the keys are hashed. */
  readonly entries?: Int32Array;
}

export interface IndexedKeys {
  readonly index: JoinIndex;
  /** Each row's id, below `count`. Rows with a missing key have one that is never found. */
  readonly ids: Int32Array;
  readonly count: number;
}

/** The widest range of each layout, as a multiple of the keys and for however few. A ranked bitmap takes 2 bits a place. */
const ARRAY = { aKey: 2, free: 2 ** 16 };
const RANKED = { aKey: 128, free: 2 ** 20 };
const POSITIONS_A_HASHED_KEY = 12;
const WIDEST_SPAN = 2 ** 30;

const ENTRY_WORDS = 4;

/**
 * Gives nothing unless the keys are integers whose ranges fit in one word together.
 * @param allocate Gives arrays in this thread's memory.
 */
export function indexKeys(all: Batch, allocate: Allocate): IndexedKeys | undefined {
  if (all.columns.length === 0 || !all.columns.every(({ type }) => isIntegerKey(type))) return undefined;
  using arena = new Arena<HashKernels>();
  const validity = validityOfAll(all, arena.allocate);
  const keys = validity ? filterRows(all, validity, arena.allocate) : all;
  const ranges = keys.columns.map((key) => keyRange(arena, { ...key, validity: undefined }) ?? ([0n, 0n] as const));
  const span = ranges.reduce((product, range) => product * spanOf(range), 1n);
  if (ranges.length > 1 && span >= 2n ** 63n) return undefined;
  const indexed = build(arena, keys, ranges, Number(span), allocate);
  if (keys === all) return indexed;
  const { index, count } = indexed;
  return { index, ids: fillMissing(findKeys(index, all, allocate), validity, count), count: count + 1 };
}

function build(
  arena: Arena<HashKernels>,
  batch: Batch,
  ranges: readonly KeyRange[],
  range: number,
  allocate: Allocate,
): IndexedKeys {
  const { exports } = arena;
  const { length } = batch;
  const keys = packed(arena, batch, ranges);
  const suits = ({ aKey, free }: typeof ARRAY): boolean => range <= Math.min(aKey * length + free, WIDEST_SPAN);
  const [isRanked, isHashed] = [!suits(ARRAY), !suits(RANKED)];
  const span = isHashed ? Math.min(powerOfTwoFor(POSITIONS_A_HASHED_KEY * length), WIDEST_SPAN) : range;
  const least = isHashed ? undefined : ranges.length > 1 ? 0n : ranges[0][0];
  const int32s = (size: number): Int32Array => allocate("int32", size) as Int32Array;
  const directory = isRanked ? fillBytes(int32s(2 * (span >>> 5) + 2), 0) : fillBytes(int32s(span + 1), 0xff);
  const [index, ids] = [{ ranges, least, span, directory, isRanked }, int32s(length)];
  const [places, out] = [directory.byteOffset, ids.byteOffset];
  writePositions(arena, keys, index, out);
  if (!isRanked) return { index, ids, count: exports.numberInArray(out, length, places) };

  const ranks = exports.rankPositions(out, length, span, places);
  exports.findInDirectory(out, length, places, true);
  if (!isHashed) return { index, ids, count: ranks };

  const entries = fillBytes(int32s(ENTRY_WORDS * (length + 1)), 0);
  const count = exports.numberInChains(...keys, ranks, entries.byteOffset, out);
  return { index: { ...index, entries: entries.subarray(0, ENTRY_WORDS * (count + 1)) }, ids, count };
}

/** The id of each row's key, or -1. It is arbitrary for a missing key. */
export function findKeys(index: JoinIndex, batch: Batch, allocate: Allocate): Int32Array {
  using arena = new Arena<HashKernels>();
  const { ranges, directory, isRanked, entries } = index;
  const [{ exports }, { length }] = [arena, batch];
  const keys = packed(arena, batch, ranges);
  return arena.output(allocate("int32", length) as Int32Array, (out) => {
    writePositions(arena, keys, index, out);
    exports.findInDirectory(out, length, arena.input(directory), isRanked);
    if (!entries) return;
    const hasRank = foundBits(arena.view("int32", out, length) as Int32Array, arena.allocate);
    const [rows, chains] = [setPositions(hasRank, length, arena.allocate), arena.input(entries)];
    let left = rows.length;
    while (left > 0) left = exports.stepInChains(keys[0], keys[1], rows.byteOffset, left, chains, out);
  });
}

function packed(arena: Arena<HashKernels>, { length, columns }: Batch, ranges: readonly KeyRange[]): KeyInput {
  if (columns.length === 1) return keyInput(arena, columns[0]);
  const words = fillBytes(arena.allocate("int64", length), 0).byteOffset;
  columns.forEach((key, at) =>
    arena.exports.packKeys(...keyInput(arena, key), ranges[at][0], spanOf(ranges[at]), words),
  );
  return [words, true, length];
}
