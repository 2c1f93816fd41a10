// A summary of a join's build keys, by which most rows with no partner are dropped long before the join.
import type { Allocate } from "../../values/allocate.ts";
import type { Column } from "../../values/column.ts";
import { isNumericType } from "../../values/numeric-types.ts";
import { type DataType, isSameType } from "../../values/types.ts";
import { Arena } from "../runtime/arena.ts";
import { validityInput } from "../runtime/column-inputs.ts";
import { allocateBits, countBits } from "../select/bits.ts";
import { fillBytes } from "../select/rows.ts";
import { bothValid } from "../select/validity.ts";
import { hashesOf } from "./hash.ts";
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

export interface KeyFilter {
  /** How many keys are present, with repeats. */
  readonly count: number;
  /** For keys that are stored as integers, if there are any. */
  readonly range?: KeyRange;
  /** Whether `bits` is a bitmap of the range. Otherwise it is a Bloom filter, which passes about 1 in 100 other keys. */
  readonly isExact: boolean;
  readonly bits: Uint8Array;
}

const BLOOM_BITS_A_KEY = 14;

/** A bitmap is quicker and exact, so it may be larger than a Bloom filter, and any may fill the second cache. */
const BITMAP_BITS_A_KEY = 128;
const FREE_BITS = 2 ** 21;
const MOST_BITS = 2 ** 28;

/** Whether a filter of keys of the one type can test those of the other. */
export function canFilter(build: DataType, probe: DataType): boolean {
  if (build.kind === "string") return probe.kind === "string";
  return isSameType(build, probe) || [build, probe].every((type) => isNumericType(type.kind) && isIntegerKey(type));
}

/** @param forEach Visits the keys a column at a time. It is called twice. */
export function buildKeyFilter(forEach: (visit: (keys: Column) => void) => void, allocate: Allocate): KeyFilter {
  using arena = new Arena<HashKernels>();
  const scratch = arena.child();
  let count = 0;
  let range: KeyRange | undefined;
  forEach((keys) => {
    scratch.clear();
    count += keys.validity ? countBits(keys.validity, keys.length) : keys.length;
    const own = isIntegerKey(keys.type) ? keyRange(scratch, keys) : undefined;
    range = own && range ? union(own, range) : (own ?? range);
  });
  const span = range ? Number(spanOf(range)) : Infinity;
  const isExact = span <= Math.min(Math.max(BITMAP_BITS_A_KEY * count, FREE_BITS), MOST_BITS);
  const words = isExact ? (span >>> 5) + 1 : powerOfTwoFor(Math.min(BLOOM_BITS_A_KEY * count, MOST_BITS) / 32);
  const filter = { count, range, isExact, bits: allocate("uint8", 4 * words) as Uint8Array };
  arena.output(filter.bits, (bits) => {
    fillBytes(arena.view("uint32", bits, words), 0);
    forEach((keys) => {
      scratch.clear();
      const validity = validityInput(scratch, keys, 0, keys.length);
      arena.exports.addToFilter(bits, ...placesIn(filter, keys, scratch), validity);
    });
  });
  return filter;
}

/** Makes a function that gives a bit for each row, which is clear if its key is missing or surely not in the filter. */
export function keyTester(owner: Arena, filter: KeyFilter): (keys: Column, allocate: Allocate) => Uint8Array {
  const [bits, scratch] = [owner.input(filter.bits), owner.child<HashKernels>()];
  return (keys, allocate) => {
    if (keys.length === 0) return allocateBits(0, allocate);
    scratch.clear();
    const passes = scratch.output(allocateBits(keys.length, allocate), (out) =>
      scratch.exports.testFilter(bits, ...placesIn(filter, keys, scratch), out),
    );
    return bothValid(passes, keys.validity, keys.length, allocate) as Uint8Array;
  };
}

function union([a, b]: KeyRange, [c, d]: KeyRange): KeyRange {
  return [a < c ? a : c, b > d ? b : d];
}

function placesIn(
  { isExact, range, bits }: KeyFilter,
  keys: Column,
  arena: Arena<HashKernels>,
): [isExact: boolean, shift: number, positions: number, count: number] {
  const positions = arena.alloc(4 * keys.length);
  const layout = isExact && range ? { least: range[0], span: Number(spanOf(range)) } : { span: 2 ** 32 };
  writePositions(arena, wordsOf(arena, keys), layout, positions);
  return [isExact, isExact ? 5 : 32 - Math.log2(bits.length / 4), positions, keys.length];
}

function wordsOf(arena: Arena<HashKernels>, keys: Column): KeyInput {
  const { type, length } = keys;
  return isIntegerKey(type) ? keyInput(arena, keys) : [hashesOf(arena, { length, columns: [keys] }), true, length];
}
