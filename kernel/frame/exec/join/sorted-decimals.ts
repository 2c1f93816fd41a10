import { digitsAt } from "../../../compute/convert/decimal-column.ts";
import { isValid } from "../../../compute/select/validity.ts";
import { type AsofRule, SortedKeys } from "../../../compute/sort/sorted-keys.ts";
import type { Column } from "../../../values/column.ts";
import { firstWhere } from "../../plan/positions.ts";

export type KeySearch = Pick<SortedKeys, "ascends" | "locate" | typeof Symbol.dispose>;

export function searchOf(keys: Column, starts: Int32Array): KeySearch {
  return keys.type.kind === "decimal" ? new SortedDecimals(keys, starts) : new SortedKeys(keys, starts);
}

/** `SortedKeys` for decimals of one scale, which are too wide for its words. */
class SortedDecimals implements KeySearch {
  readonly ascends: boolean;
  readonly #groups: bigint[][];

  constructor(
    keys: Column,
    private readonly starts: Int32Array,
  ) {
    this.#groups = Array.from(starts.subarray(1), (end, group) =>
      Array.from({ length: end - starts[group] }, (_, at) => digitsAt(keys, starts[group] + at)),
    );
    this.ascends = this.#groups.every((group) => group.every((key, at) => at === 0 || group[at - 1] <= key));
  }

  locate(values: Column, found: Int32Array, rule: AsofRule): void {
    for (let row = 0; row < values.length; row++) {
      const group = isValid(values, row) ? found[row] : -1;
      const at = group < 0 ? undefined : nearest(this.#groups[group], digitsAt(values, row), rule);
      found[row] = at === undefined ? -1 : this.starts[group] + at;
    }
  }

  [Symbol.dispose](): void {
    this.#groups.length = 0;
  }
}

function nearest(keys: readonly bigint[], value: bigint, rule: AsofRule): number | undefined {
  const { direction, allowExactMatches, tolerance = Infinity } = rule;
  const firstFrom = (least: bigint): number => firstWhere(keys.length, (at) => keys[at] >= least);
  const before = direction === "forward" ? -1 : firstFrom(allowExactMatches ? value + 1n : value) - 1;
  const after = direction === "backward" ? keys.length : firstFrom(allowExactMatches ? value : value + 1n);
  if (before < 0 && after === keys.length) return undefined;
  const [back, ahead] = [
    before < 0 ? Infinity : value - keys[before],
    after === keys.length ? Infinity : keys[after] - value,
  ];
  if (back > tolerance && ahead > tolerance) return undefined;
  return back <= ahead ? before : after;
}
