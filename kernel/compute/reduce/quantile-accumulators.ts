// Exact quantiles. A partition's state is the list of each group's values, and the last accumulator selects among all of those.
import { bytesOf, copyBytes } from "../../base/bytes.ts";
import type { Allocate } from "../../values/allocate.ts";
import type { Column } from "../../values/column.ts";
import { FLOAT64 } from "../../values/types.ts";
import { type Arena, withScratch } from "../runtime/arena.ts";
import { getBit } from "../select/bits.ts";
import { NO_VALUES } from "../select/take.ts";
import { MOST_HELD, type Scan, selectByScanning, selectInPlace } from "../sort/selection.ts";
import type { Accumulator, Replay } from "./group-accumulators.ts";
import type { Span } from "./group-inputs.ts";
import type { ReduceKernels } from "./kernels.ts";

/** The most values that the small groups of one round have together. */
const MOST_IN_A_ROUND = 4 * MOST_HELD;

const idsOf = (arena: Arena<ReduceKernels>, { ids, count }: Span): Int32Array =>
  arena.view("int32", ids, count) as Int32Array;

/** Lists the present values of each group. */
export class ListAccumulator implements Accumulator {
  /** The arrays of the last accumulator that finished. Fresh ones would cost fresh pages. */
  static #spare: WeakRef<[Int32Array, Float64Array]> | undefined;

  #ids: Int32Array;
  #values: Float64Array;
  #length = 0;

  constructor(private readonly arena: Arena<ReduceKernels>) {
    [this.#ids, this.#values] = ListAccumulator.#spare?.deref() ?? [new Int32Array(0), new Float64Array(0)];
    ListAccumulator.#spare = undefined;
  }

  get byteLength(): number {
    return 48 * this.#length;
  }

  add([{ validity, values }]: readonly Column[], span: Span): void {
    const { start, count } = span;
    if (this.#length + count > this.#ids.length) this.#grow(2 * (this.#length + count));
    const [ids, kept, first] = [this.#ids, this.#values, this.#length];
    ids.set(idsOf(this.arena, span), first);
    copyBytes(bytesOf(kept), 8 * first, values.subarray(start, start + count));
    let length = validity ? first : first + count;
    for (let at = 0; validity && at < count; at++) {
      ids[length] = ids[first + at];
      kept[length] = kept[first + at];
      length += getBit(validity, start + at);
    }
    this.#length = length;
  }

  finish(groups: number, allocate: Allocate): Column[] {
    const items = allocate("float64", this.#length) as Float64Array;
    const offsets = sortByGroup(this.#ids, this.#values, groups, items);
    ListAccumulator.#spare = new WeakRef([this.#ids, this.#values]);
    const children = [{ type: FLOAT64, length: items.length, values: items }];
    return [{ type: { kind: "list", item: FLOAT64 }, length: groups, values: NO_VALUES, offsets, children }];
  }

  #grow(room: number): void {
    const [ids, values] = [new Int32Array(room), new Float64Array(room)];
    ids.set(this.#ids);
    values.set(this.#values);
    [this.#ids, this.#values] = [ids, values];
  }
}

/** Fills `sorted`, and returns where each group begins in it. */
function sortByGroup(ids: Int32Array, values: Float64Array, groups: number, sorted: Float64Array): Int32Array {
  const { length } = sorted;
  if (groups === 1) {
    sorted.set(values.subarray(0, length));
    return Int32Array.of(0, length);
  }
  const offsets = new Int32Array(groups + 2);
  for (let at = 0; at < length; at++) offsets[ids[at] + 2]++;
  for (let group = 2; group < offsets.length; group++) offsets[group] += offsets[group - 1];
  for (let at = 0; at < length; at++) sorted[offsets[ids[at] + 1]++] = values[at];
  return offsets.subarray(0, groups + 1);
}

type VisitRun = (group: number, values: Float64Array, start: number, end: number) => void;

/** Only counts values as they come, and reads them again at the end, so that no group need fit in memory. */
export class QuantileAccumulator implements Accumulator {
  readonly #sizes: number[] = [];

  constructor(
    private readonly arena: Arena<ReduceKernels>,
    private readonly quantiles: readonly number[],
  ) {}

  add([column]: readonly Column[], span: Span): void {
    const sizes = this.#sizes;
    while (sizes.length < span.groups) sizes.push(0);
    this.#visitRuns(column, span, (group, _, start, end) => (sizes[group] += end - start));
  }

  finish(groups: number, _allocate: Allocate, replay: Replay): Column[] {
    const results = this.quantiles.map(() => new Float64Array(groups).fill(NaN));
    const scanRuns = (visit: VisitRun): void => replay(([column], span) => this.#visitRuns(column, span, visit));
    for (let first = 0; first < this.#sizes.length;) {
      first = withScratch((allocate) => this.#settleSmallGroups(first, scanRuns, results, allocate));
    }
    for (const [group, size] of this.#sizes.entries()) {
      if (size <= MOST_HELD) continue;
      const scan: Scan = (visit) => scanRuns((id, values, start, end) => id === group && visit(values, start, end));
      const places = this.quantiles.map((q) => q * (size - 1));
      const found = selectByScanning(scan, size, [...places.map(Math.floor), ...places.map(Math.ceil)]);
      for (const [at, place] of places.entries()) {
        results[at][group] = between(
          found.get(Math.floor(place)) as number,
          found.get(Math.ceil(place)) as number,
          place,
        );
      }
    }
    return results.map((values) => ({ type: FLOAT64, length: groups, values }));
  }

  /** Holds the values of as many groups from `first` on as fit in a round, and returns the next group. */
  #settleSmallGroups(
    first: number,
    scanRuns: (visit: VisitRun) => void,
    results: readonly Float64Array[],
    allocate: Allocate,
  ): number {
    const sizes = this.#sizes;
    const next = new Int32Array(sizes.length).fill(-1);
    let [last, total] = [first, 0];
    for (; last < sizes.length && total < MOST_IN_A_ROUND - MOST_HELD; last++) {
      if (sizes[last] === 0 || sizes[last] > MOST_HELD) continue;
      next[last] = total;
      total += sizes[last];
    }
    if (total === 0) return last;
    const held = allocate("float64", total) as Float64Array;
    scanRuns((group, values, start, end) => {
      let to = next[group];
      if (to < 0) return;
      for (let at = start; at < end; at++) held[to++] = values[at];
      next[group] = to;
    });
    for (let group = first; group < last; group++) {
      const end = next[group];
      for (let at = 0; end > 0 && at < results.length; at++) {
        results[at][group] = quantileOf(held, end - sizes[group], end, this.quantiles[at]);
      }
    }
    return last;
  }

  /** The column has a list for each row, or a value. */
  #visitRuns({ offsets, children, validity, values }: Column, span: Span, visit: VisitRun): void {
    const ids = idsOf(this.arena, span);
    const items = (children?.[0].values ?? values) as Float64Array;
    for (let at = 0, row = span.start; at < ids.length; at++, row++) {
      if (offsets) visit(ids[at], items, offsets[row], offsets[row + 1]);
      else if (!validity || getBit(validity, row)) visit(ids[at], items, row, row + 1);
    }
  }
}

function quantileOf(values: Float64Array, start: number, end: number, q: number): number {
  const place = q * (end - start - 1);
  const lower = start + Math.floor(place);
  selectInPlace(values, start, end, lower);
  if (Number.isInteger(place)) return values[lower];
  let upper = Infinity;
  for (let at = lower + 1; at < end; at++) if (values[at] < upper) upper = values[at];
  return between(values[lower], upper, place);
}

function between(lower: number, upper: number, place: number): number {
  if (lower === upper) return lower;
  const share = place % 1;
  return Number.isFinite(upper - lower) ? lower + (upper - lower) * share : lower * (1 - share) + upper * share;
}
