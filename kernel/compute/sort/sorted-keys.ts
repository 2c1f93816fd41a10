import type { Column } from "../../values/column.ts";
import { isLongDecimal } from "../../values/types.ts";
import { wideType } from "../elementwise/cast.ts";
import { keyWords } from "../hash/key-words.ts";
import { Arena } from "../runtime/arena.ts";
import { fillMissing } from "../select/validity.ts";
import { ORDER_KINDS, type SortKernels } from "./kernels.ts";

/** In the primitive's order. */
const DIRECTIONS = ["backward", "forward", "nearest"] as const;

export interface AsofRule {
  readonly direction: (typeof DIRECTIONS)[number];
  readonly allowExactMatches: boolean;
  /** In the key's own units: a bigint, unless the keys are floats or it is infinite. */
  readonly tolerance: number | bigint | undefined;
}

/** Numbers, times or decimals of one scale in groups, searched by bisection. Values that come in order are found in a step or two. */
export class SortedKeys implements Disposable {
  /** Whether the keys of each group ascend. Only then can they be searched. */
  readonly ascends: boolean;
  readonly #arena = new Arena<SortKernels>();
  readonly #kind: number;
  readonly #table: readonly [keys: number, starts: number, hints: number];
  readonly #scratch = this.#arena.child();

  /**
   * @param keys None is missing.
   * @param starts Where each group begins, and where the last ends.
   */
  constructor(keys: Column, starts: Int32Array) {
    this.#kind = ORDER_KINDS.indexOf(isLongDecimal(keys.type) ? "decimal" : wideType(keys.type));
    this.#table = [this.#arena.copyIn(wordsOf(keys)), this.#arena.copyIn(starts), this.#arena.copyIn(starts)];
    this.ascends = this.#arena.exports.keysAscend(this.#kind, this.#table[0], this.#table[1], starts.length - 1) !== 0;
  }

  /** Turns each value's group, in `found`, into the position of its nearest key. That is -1 if it has no group or key. */
  locate(values: Column, found: Int32Array, { direction, allowExactMatches, tolerance }: AsofRule): void {
    const { length } = values;
    fillMissing(found.subarray(0, length), values.validity, -1);
    this.#scratch.clear();
    const [sought, places] = [this.#scratch.input(wordsOf(values)), this.#scratch.input(found)];
    const rule = [DIRECTIONS.indexOf(direction), Number(allowExactMatches)];
    const gap = asGap(tolerance, 2n ** (isLongDecimal(values.type) ? 128n : 64n) - 1n);
    this.#arena.exports.findNearest(this.#kind, ...this.#table, sought, places, length, ...rule, gap, gap >> 64n);
    if (this.#scratch.addressOf(found) === undefined) this.#scratch.copyOut(places, found.subarray(0, length));
  }

  [Symbol.dispose](): void {
    this.#arena[Symbol.dispose]();
  }
}

function wordsOf(column: Column): Column["values"] {
  return isLongDecimal(column.type) ? column.values : keyWords(column)[0].values;
}

function asGap(tolerance: AsofRule["tolerance"] = Infinity, farthest: bigint): bigint {
  if (typeof tolerance === "bigint") return tolerance < farthest ? tolerance : farthest;
  return tolerance === Infinity ? farthest : new BigUint64Array(Float64Array.of(Math.abs(tolerance)).buffer)[0];
}
