// Finds the values that would stand at given ranks if all were sorted. None is NaN.
import { checkStop } from "../../base/stop.ts";

/** Goes through all of the values, a run at a time, as often as it is called. */
export type Scan = (visit: (values: Float64Array, start: number, end: number) => void) => void;

/** The most values of one group that are ever held together. */
export const MOST_HELD = 2 ** 20;

const DIGIT_BITS = 16;

/** Moves the value of rank `at - start` to `at`, with none greater before it and none less after it. */
export function selectInPlace(values: Float64Array, start: number, end: number, at: number): void {
  // Unlucky pivots would take quadratic time, so there are only so many before a sort takes over.
  for (let tries = 64; end - start > 1; tries--) {
    if (tries === 0) return void values.subarray(start, end).sort();
    const pivot = medianOfThree(values[start], values[(start + end) >>> 1], values[end - 1]);
    const border = partition(values, start, end, pivot);
    if (at < border) end = border;
    else if (border > start) start = border;
    else if (at < (start = gatherEqual(values, start, end, pivot))) return;
  }
}

function medianOfThree(a: number, b: number, c: number): number {
  return Math.max(Math.min(a, b), Math.min(Math.max(a, b), c));
}

/** Moves the values below the pivot to the front. Every value is swapped, so there is no branch to mispredict. */
function partition(values: Float64Array, start: number, end: number, pivot: number): number {
  let border = start;
  for (let at = start; at < end; at++) {
    const value = values[at];
    values[at] = values[border];
    values[border] = value;
    border += +(value < pivot);
  }
  return border;
}

/** Moves the copies of the least value to the front. */
function gatherEqual(values: Float64Array, start: number, end: number, least: number): number {
  let border = start;
  for (let at = start; at < end; at++) {
    if (values[at] !== least) continue;
    values[at] = values[border];
    values[border++] = least;
  }
  return border;
}

/**
 * The values at some ranks, however many values there are. Each scan counts the candidates by the next 16 bits of
 * their sort keys, until few enough are left to hold.
 */
export function selectByScanning(scan: Scan, count: number, ranks: readonly number[]): Map<number, number> {
  const found = new Map<number, number>();
  const narrow = (prefix: bigint, bits: number, below: number, candidates: number): void => {
    const wanted = ranks.filter((rank) => rank >= below && rank < below + candidates);
    if (wanted.length === 0) return;
    const [least, greatest] = [prefix << BigInt(64 - bits), ((prefix + 1n) << BigInt(64 - bits)) - 1n].map(valueOfKey);
    if (bits === 64) for (const rank of wanted) found.set(rank, least);
    else if (candidates <= MOST_HELD) {
      const held = collect(scan, least, greatest, candidates);
      for (const rank of wanted) {
        selectInPlace(held, 0, candidates, rank - below);
        found.set(rank, held[rank - below]);
      }
    } else {
      for (const [digit, size] of countDigits(scan, least, greatest, bits).entries()) {
        if (size > 0) narrow((prefix << BigInt(DIGIT_BITS)) | BigInt(digit), bits + DIGIT_BITS, below, size);
        below += size;
      }
    }
  };
  narrow(0n, 0, 0, count);
  return found;
}

const FLOAT = new Float64Array(1);
const WORDS = new Int32Array(FLOAT.buffer);
const BITS = new BigUint64Array(FLOAT.buffer);
const SIGN = 1n << 63n;

/**
 * A sort key is a float's bits with the sign flipped, or all flipped if it is negative. The keys beyond the infinities
 * give those. No value is -0, so that key gives the next value down.
 */
function valueOfKey(key: bigint): number {
  BITS[0] = key >= SIGN ? key - SIGN : ~key;
  if (Number.isNaN(FLOAT[0])) return key >= SIGN ? Infinity : -Infinity;
  return Object.is(FLOAT[0], -0) ? -Number.MIN_VALUE : FLOAT[0];
}

function countDigits(scan: Scan, least: number, greatest: number, bits: number): Float64Array {
  const sizes = new Float64Array(2 ** DIGIT_BITS);
  const [word, shift] = [bits < 32 ? 1 : 0, DIGIT_BITS - (bits % 32)];
  const sign = bits === 0 ? 1 << 31 : 0;
  scan((values, start, end) => {
    checkStop();
    for (let at = start; at < end; at++) {
      const value = values[at];
      FLOAT[0] = value + 0;
      const key = WORDS[word] ^ ((WORDS[1] >> 31) | sign);
      sizes[(key >>> shift) & 0xffff] += +(value >= least) & +(value <= greatest);
    }
  });
  return sizes;
}

function collect(scan: Scan, least: number, greatest: number, count: number): Float64Array {
  const held = new Float64Array(count + 1);
  let filled = 0;
  scan((values, start, end) => {
    let next = filled;
    for (let at = start; at < end; at++) {
      const value = (held[next] = values[at]);
      next += +(value >= least) & +(value <= greatest);
    }
    filled = next;
  });
  return held;
}
