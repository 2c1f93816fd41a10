// Exact quantiles. A partition's state is the list of each group's values, and the final accumulator selects among all
// of those. The values are 8-byte numbers or times.
import type { Allocate } from "../../values/allocate.ts";
import type { Column } from "../../values/column.ts";
import { allocate as allocateFresh, isNumericType } from "../../values/numeric-types.ts";
import { type DataType, FLOAT64 } from "../../values/types.ts";
import { wideType } from "../elementwise/cast.ts";
import { Arena } from "../runtime/arena.ts";
import { validityInput, valuesInput } from "../runtime/column-inputs.ts";
import { Reusable } from "../runtime/operand.ts";
import { NO_VALUES } from "../select/take.ts";
import type { SortKernels } from "../sort/kernels.ts";
import { neighbourRanks, quantilesBetween, quantileSelector, type QuantileSpec } from "../sort/quantile.ts";
import { MOST_HELD, type Scan, selectByScanning } from "../sort/selection.ts";
import type { Accumulator, Replay, ReplayVisitor } from "./group-accumulators.ts";
import type { Span } from "./group-inputs.ts";

/** The most values that the groups of one round have together. A group with more is never held. */
const MOST_IN_A_ROUND = 2 * MOST_HELD;

/** The rows as the kernels of sort/assembly/group-values.ts take them. The column has a list for each, or a value. */
function rowsInput(
  arena: Arena,
  column: Column,
  span: Span,
): [ids: number, count: number, offsets: number, validity: number] {
  const { ids, start, count } = span;
  const offsets = column.offsets ? arena.input(column.offsets.subarray(start, start + count + 1)) : 0;
  return [ids, count, offsets, validityInput(arena, column, start, count)];
}

/** Where the rows' values are or, for lists, where the first item of the whole column is or would be. */
function itemsInput(arena: Arena, column: Column, { start, count }: Span): number {
  const { offsets, children } = column;
  if (!offsets || !children) return valuesInput(arena, column, start, count);
  return valuesInput(arena, children[0], offsets[start], offsets[start + count] - offsets[start]) - 8 * offsets[start];
}

/** Lists the present values of each group. */
export class ListAccumulator implements Accumulator {
  /** Copies of the spans so far, without their missing values. */
  readonly #pieces: { readonly ids: number; readonly values: number; readonly count: number }[] = [];
  readonly #arena: Arena<SortKernels>;
  #length = 0;

  constructor(
    arena: Arena,
    private readonly type: DataType,
  ) {
    this.#arena = arena.child();
  }

  /** With the lists, and a copy of them that is on its way out. */
  get byteLength(): number {
    return 32 * this.#length + 512 * this.#pieces.length;
  }

  add([column]: readonly Column[], span: Span): void {
    using scratch = new Arena(this.#arena.runtime);
    const [ids, values] = [4, 8].map((size) => this.#arena.alloc(size * span.count));
    const validity = validityInput(scratch, column, span.start, span.count);
    const given = itemsInput(scratch, column, span);
    const count = this.#arena.exports.copyPresent(span.ids, given, validity, span.count, ids, values);
    this.#pieces.push({ ids, values, count });
    this.#length += count;
  }

  finish(groups: number, allocate: Allocate): Column[] {
    const [arena, { type }, length] = [this.#arena, this, this.#length];
    const items = allocate(wideType(type), length);
    const offsets = allocate("int32", groups + 1) as Int32Array;
    arena.output(items, (out) => {
      if (groups > 1) return void arena.output(offsets, (starts) => this.#sortByGroup(groups, starts, out));
      offsets.fill(length).fill(0, 0, 1);
      for (const { values, count } of this.#pieces) {
        arena.runtime.exports.copy(out, values, 8 * count);
        out += 8 * count;
      }
    });
    const children = [{ type, length, values: items }];
    return [{ type: { kind: "list", item: type }, length: groups, values: NO_VALUES, offsets, children }];
  }

  #sortByGroup(groups: number, starts: number, out: number): void {
    const { exports } = this.#arena;
    const sizes = (this.#arena.allocate("float64", groups) as Float64Array).fill(0).byteOffset;
    for (const { ids, count } of this.#pieces) exports.countByGroup(ids, count, 0, 0, sizes);
    exports.placeGroups(sizes, groups, this.#length, starts);
    for (const { ids, values, count } of this.#pieces)
      exports.scatterByGroup(ids, count, 0, 0, values, 0, groups, starts, out);
  }
}

/** The values of some consecutive groups, which `visit` gathers in one replay. */
interface Round {
  readonly groups: number;
  readonly visit: ReplayVisitor;
  /** Writes the results, and frees the values. */
  select(out: number): void;
}

/** Only counts values as they come, and reads them again at the end, so that no group need fit in memory. */
export class QuantileAccumulator implements Accumulator {
  readonly #arena: Arena<SortKernels>;
  readonly #scratch: Arena;
  readonly #spec: QuantileSpec;
  readonly #resultType: DataType;
  /** A float64 for each group so far. */
  readonly #sizes: Reusable;
  #groups = 0;
  #count = 0;
  #prepared: Round | undefined;

  constructor(arena: Arena, fractions: readonly number[], type: DataType) {
    this.#arena = arena.child();
    this.#scratch = arena.child();
    this.#sizes = new Reusable(this.#arena);
    this.#resultType = isNumericType(type.kind) ? FLOAT64 : type;
    this.#spec = { type: wideType(type), fractions, skipsNaN: true, isRounded: !isNumericType(type.kind) };
  }

  add([column]: readonly Column[], span: Span): void {
    const sizes = this.#sizesOf(span.groups).byteOffset;
    const { offsets } = column;
    this.#count += offsets ? offsets[span.start + span.count] - offsets[span.start] : span.count;
    this.#arena.exports.countByGroup(...rowsInput(this.#scratch, column, span), sizes);
    this.#scratch.clear();
  }

  get replayShare(): number {
    return this.#prepared ? Infinity : (this.#count + this.#groups) / MOST_IN_A_ROUND;
  }

  prepare(groups: number): ReplayVisitor {
    this.#prepared = this.#beginRound(0, this.#sizesOf(groups));
    return this.#prepared.visit;
  }

  /** Times give times, and numbers float64. A group with no value has NaN, or any time. */
  finish(groups: number, allocate: Allocate, replay: Replay): Column[] {
    const [type, { fractions }] = [this.#resultType, this.#spec];
    const sizes = this.#sizesOf(groups);
    const results = this.#arena.output(allocate(wideType(type), groups * fractions.length), (out) => {
      if (this.#prepared) return this.#prepared.select(out);
      for (let first = 0; first < groups;) {
        if (sizes[first] > MOST_IN_A_ROUND) {
          this.#selectInLargeGroup(first, sizes[first], replay, out + 8 * first++);
          continue;
        }
        const round = this.#beginRound(first, sizes.subarray(first));
        replay(round.visit);
        round.select(out + 8 * first);
        first += round.groups;
      }
    });
    return fractions.map((_, at) => ({
      type,
      length: groups,
      values: results.subarray(at * groups, (at + 1) * groups),
    }));
  }

  #sizesOf(groups: number): Float64Array {
    const sizes = this.#arena.view("float64", this.#sizes.reserve(8 * groups, 8 * this.#groups), groups);
    (sizes as Float64Array).fill(0, this.#groups);
    this.#groups = groups;
    return sizes as Float64Array;
  }

  /** Takes as many groups from `first` on as fit in a round. */
  #beginRound(first: number, sizes: Float64Array): Round {
    const arena = this.#arena.child();
    const starts = arena.alloc(4 * (sizes.length + 2));
    const groups = arena.exports.placeGroups(sizes.byteOffset, sizes.length, MOST_IN_A_ROUND, starts);
    const total = arena.view("int32", starts, groups + 2)[groups + 1] as number;
    const held = arena.alloc(8 * total);
    return {
      groups,
      visit: ([column], span) => this.#scatter(column, span, first, groups, starts, held),
      select: (out) => {
        quantileSelector(arena, this.#spec, total, [1, this.#groups])(held, starts, groups, out);
        arena.clear();
      },
    };
  }

  #selectInLargeGroup(group: number, size: number, replay: Replay, out: number): void {
    const { type, fractions } = this.#spec;
    const scan: Scan = (visit) =>
      replay(([column], span) => {
        this.#visitGroup(column, span, group, visit);
        this.#scratch.clear();
      });
    const ranks = fractions.flatMap((fraction) => neighbourRanks(fraction, size));
    const results = allocateFresh(wideType(this.#resultType), fractions.length);
    quantilesBetween(selectByScanning(scan, type, size, ranks), size, this.#spec, results);
    for (let at = 0; at < results.length; at++)
      this.#arena.copyIn(results.subarray(at, at + 1), out + 8 * at * this.#groups);
  }

  #visitGroup(column: Column, span: Span, group: number, visit: Parameters<Scan>[0]): void {
    const [scratch, { offsets }] = [this.#scratch, column];
    if (!offsets) {
      const [starts, values] = [scratch.allocate("int32", 2) as Int32Array, scratch.alloc(8 * span.count)];
      this.#scatter(column, span, group, 1, starts.fill(0).byteOffset, values);
      return visit(values, starts[1]);
    }
    const ids = scratch.view("int32", span.ids, span.count) as Int32Array;
    for (let at = ids.indexOf(group); at >= 0; at = ids.indexOf(group, at + 1)) {
      const [start, end] = offsets.subarray(span.start + at);
      visit(valuesInput(scratch, (column.children as Column[])[0], start, end - start), end - start);
    }
  }

  #scatter(column: Column, span: Span, first: number, groups: number, starts: number, out: number): void {
    using scratch = new Arena(this.#arena.runtime);
    const rows = [...rowsInput(scratch, column, span), itemsInput(scratch, column, span)] as const;
    this.#arena.exports.scatterByGroup(...rows, first, groups, starts, out);
  }
}
