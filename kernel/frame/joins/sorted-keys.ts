import type { WideType } from "../../simd/columns.ts";
import { machineLender } from "../../simd/machine.ts";
import { wideType } from "../../values/cast.ts";
import type { Column } from "../../values/column.ts";
import { keyWords } from "../../values/key-words.ts";
import { Staging } from "../../values/staging.ts";
import { INT32 } from "../../values/types.ts";
import { forEachMissing } from "../../values/validity.ts";

/** In the primitive's order. */
const DIRECTIONS = ["backward", "forward", "nearest"] as const;

export interface AsofRule {
  readonly direction: (typeof DIRECTIONS)[number];
  readonly allowExactMatches: boolean;
  /** In the key's own units: a bigint, unless the keys are floats or it is infinite. */
  readonly tolerance: number | bigint | undefined;
}

/** `assembly/sorted.wasm.ts` documents each. */
const borrow =
  machineLender<Record<`${"ascends" | "nearest"}_${WideType}`, (...args: (number | bigint)[]) => number>>("sorted");

const FARTHEST = 2n ** 64n - 1n;

/** Numbers or times in groups, searched by bisection. Values that come in order are found in a step or two. */
export class SortedKeys implements Disposable {
  /** Whether the keys of each group ascend. Only then can they be searched. */
  readonly ascends: boolean;
  readonly #machine = borrow();
  readonly #kind: WideType;
  readonly #table: readonly [keys: number, starts: number, hints: number];
  readonly #values = new Staging(this.#machine);
  readonly #found = new Staging(this.#machine);

  /**
   * @param keys None is missing.
   * @param starts Where each group begins, and where the last ends.
   */
  constructor(keys: Column, starts: Int32Array) {
    const put = (array: ArrayBufferView): number => {
      const address = this.#machine.alloc(array.byteLength);
      this.#machine.write(address, array);
      return address;
    };
    this.#kind = wideType(keys.type);
    this.#table = [put(keyWords(keys)[0].values), put(starts), put(starts)];
    this.ascends =
      this.#machine.exports[`ascends_${this.#kind}`](this.#table[0], this.#table[1], starts.length - 1) !== 0;
  }

  /** Turns each value's group, in `found`, into the position of its nearest key. That is -1 if it has no group or key. */
  locate(values: Column, found: Int32Array, { direction, allowExactMatches, tolerance }: AsofRule): void {
    const { length } = values;
    forEachMissing(values, (row) => (found[row] = -1));
    const sought = this.#values.values(keyWords(values)[0], 0, length);
    const places = this.#found.values({ type: INT32, length, values: found }, 0, length);
    const rule = [DIRECTIONS.indexOf(direction), Number(allowExactMatches), asGap(tolerance)];
    this.#machine.exports[`nearest_${this.#kind}`](...this.#table, sought, places, length, ...rule);
    found.set(this.#machine.view("int32", places, length) as Int32Array);
  }

  [Symbol.dispose](): void {
    this.#machine[Symbol.dispose]();
  }
}

function asGap(tolerance: AsofRule["tolerance"] = Infinity): bigint {
  if (typeof tolerance === "bigint") return tolerance < FARTHEST ? tolerance : FARTHEST;
  return tolerance === Infinity ? FARTHEST : new BigUint64Array(Float64Array.of(Math.abs(tolerance)).buffer)[0];
}
