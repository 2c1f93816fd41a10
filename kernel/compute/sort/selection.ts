// Finds the values that would stand at given ranks if all were sorted, however many there are. None is NaN.
import { checkStop } from "../../base/stop.ts";
import { type TypedArray, viewAs, type WideType } from "../../values/numeric-types.ts";
import { Arena } from "../runtime/arena.ts";
import { ORDER_KINDS, type SortKernels } from "./kernels.ts";

/** Goes through all of the values, some at a time, as often as it is called. */
export type Scan = (visit: (address: number, count: number) => void) => void;

/** The most values that are held at once. */
export const MOST_HELD = 2 ** 20;

const DIGIT_BITS = 16;
const [SIGN, GREATEST_WORD] = [1n << 63n, (1n << 64n) - 1n];

/** The values whose order words lie from `least` to `greatest`, and how many come before them. */
interface Candidates {
  readonly least: bigint;
  readonly greatest: bigint;
  readonly count: number;
  readonly below: number;
}

/** A radix select: each scan counts the candidates by a digit of their range, until few enough are left to hold. */
export function selectByScanning(scan: Scan, type: WideType, total: number, ranks: readonly number[]): TypedArray {
  const kind = ORDER_KINDS.indexOf(type);
  const found = new BigUint64Array(ranks.length);
  const pending: Candidates[] = [{ least: 0n, greatest: GREATEST_WORD, count: total, below: 0 }];
  for (const candidates of pending) {
    checkStop();
    const { least, greatest, count, below } = candidates;
    if (least < greatest && count > MOST_HELD) {
      pending.push(...narrow(scan, kind, candidates, ranks));
      continue;
    }
    using arena = new Arena<SortKernels>();
    const wordAt = least < greatest ? collect(arena, scan, kind, candidates) : () => least;
    ranks.forEach((rank, at) => {
      if (rank >= below && rank < below + count) found[at] = bitsOf(type, wordAt(rank - below));
    });
  }
  return viewAs(type, found.buffer, 0, found.length);
}

/** The parts of the candidates that have some of the ranks. */
function narrow(scan: Scan, kind: number, candidates: Candidates, ranks: readonly number[]): Candidates[] {
  using arena = new Arena<SortKernels>();
  const { least, greatest } = candidates;
  const shift = Math.max(0, (greatest - least).toString(2).length - DIGIT_BITS);
  const sizes = (arena.allocate("float64", 2 ** DIGIT_BITS) as Float64Array).fill(0);
  const extremes = arena.copyIn(BigUint64Array.of(greatest, least));
  scan((values, count) =>
    arena.exports.countDigits(kind, values, count, least, greatest - least, shift, sizes.byteOffset, extremes),
  );
  const [lowest, highest] = arena.view("uint64", extremes, 2) as BigUint64Array;
  const parts: Candidates[] = [];
  for (let digit = 0, { below } = candidates; digit < sizes.length; below += sizes[digit++]) {
    const count = sizes[digit];
    if (count === 0 || !ranks.some((rank) => rank >= below && rank < below + count)) continue;
    const [start, end] = [digit, digit + 1].map((edge) => least + (BigInt(edge) << BigInt(shift)));
    parts.push({ least: start < lowest ? lowest : start, greatest: end > highest ? highest : end - 1n, count, below });
  }
  return parts;
}

/** Gives the word that has a rank among the candidates. */
function collect(arena: Arena<SortKernels>, scan: Scan, kind: number, of: Candidates): (rank: number) => bigint {
  const [words, spare] = [arena.alloc(8 * of.count), arena.alloc(8 * of.count)];
  let end = words;
  scan((values, count) => {
    end += 8 * arena.exports.collectWords(kind, values, count, of.least, of.greatest - of.least, end);
  });
  return (rank) => BigInt.asUintN(64, arena.exports.selectWord(words, of.count, spare, rank));
}

/** Undoes `orderWord` of assembly/order-word.ts. */
function bitsOf(type: WideType, word: bigint): bigint {
  if (type === "uint64") return word;
  return type === "int64" || word >= SIGN ? word ^ SIGN : ~word;
}
