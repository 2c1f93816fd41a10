// An accumulator keeps a state for each group. Its states come out as columns, which another of its kind can merge.
import type { Allocate } from "../../values/allocate.ts";
import type { Column } from "../../values/column.ts";
import { allocate as allocateFresh, type WideType } from "../../values/numeric-types.ts";
import { rangeOf } from "../../values/promotion.ts";
import { type DataType, FLOAT64 } from "../../values/types.ts";
import { typeCode } from "../runtime/tiles.ts";
import { countBits } from "../select/bits.ts";
import { bothValid } from "../select/validity.ts";
import type { Rows, Span } from "./group-inputs.ts";
import { GroupStates } from "./group-states.ts";
import type { Scatter } from "./kernels.ts";
import { reduceAll } from "./reduce-all.ts";

export type ReplayVisitor = (columns: readonly Column[], span: Span) => void;

/** Goes again through all that an accumulator was given. */
export type Replay = (visit: ReplayVisitor) => void;

export interface Accumulator {
  /** The memory that it holds outside the records. */
  readonly byteLength?: number;
  add(columns: readonly Column[], span: Span): void;
  /** Absent if `add` takes states too, or if another accumulator merges them. */
  merge?(states: readonly Column[], span: Span): void;
  /** A faster way to add rows that all belong to group 0. */
  addToOnlyGroup?(columns: readonly Column[], span: Span): void;
  /** The share of one replay's memory that `prepare` would take. Above 1, it cannot be called. */
  readonly replayShare?: number;
  /** Gives the visitor of a replay that is shared with other accumulators, after which `finish` needs none. */
  prepare?(groups: number): ReplayVisitor;
  finish(groups: number, allocate: Allocate, replay: Replay): Column[];
}

type Reduction = "sum" | "min" | "max";

/** An accumulator whose state is one word, which `how` updates. */
class WordAccumulator implements Accumulator {
  protected readonly state: number;

  constructor(
    protected readonly records: GroupStates,
    private readonly kind: WideType,
    private readonly how: Scatter,
    initial?: number | bigint,
  ) {
    this.state = records.declare(kind, initial);
  }

  add(columns: readonly Column[], span: Span): void {
    this.scatter(this.how, columns[0], span);
  }

  merge([states]: readonly Column[], span: Span): void {
    this.scatter(this.how, states, span);
  }

  finish(groups: number, allocate: Allocate): Column[] {
    const { kind, records, state } = this;
    return [{ type: { kind }, length: groups, values: records.read(state, allocate(kind, groups)) }];
  }

  protected scatter(how: Scatter, column: Column, span: Span): void {
    const { inputs } = this.records;
    this.update(how, inputs.ids([column], span), span, inputs.values(column, span));
  }

  protected update(how: Scatter, ids: number, span: Span, values = 0): void {
    const { records, state } = this;
    const totals = records.inputs.subtotals(how, ids, span, values);
    if (totals) records.scatter(how === "count" ? "sum int64" : how, state, totals.ids, span.groups, totals.values);
    else records.scatter(how, state, ids, span.count, values);
  }

  /** Adds one value to group 0. */
  protected include(how: Reduction, value: number | bigint): void {
    const state = this.records.arena.view(this.kind, this.records.addressOf(this.state), 1);
    const before = state[0] as number;
    if (how === "sum") state[0] = before + (value as number);
    else if (how === "min" ? value < before : value > before) state[0] = value;
  }
}

export class CountAccumulator extends WordAccumulator {
  constructor(records: GroupStates) {
    super(records, "int64", "sum int64");
  }

  override add(_columns: unknown, span: Span): void {
    this.update("count", span.ids, span);
  }

  addToOnlyGroup(_columns: unknown, { count }: Rows): void {
    this.include("sum", BigInt(count));
  }
}

/** Counts the true values of a bool column. Its bits mask the ids just as its validity does. */
export class TruesAccumulator extends WordAccumulator {
  constructor(records: GroupStates) {
    super(records, "int64", "sum int64");
  }

  override add([column]: readonly Column[], span: Span): void {
    const ids = this.records.inputs.ids([column, { validity: column.values as Uint8Array }], span);
    this.update("count", ids, span);
  }

  addToOnlyGroup([{ values, validity }]: readonly Column[], { start, count }: Rows): void {
    const [bits, present] = [values as Uint8Array, validity].map((bitmap) => bitmap?.subarray(start / 8));
    this.include("sum", BigInt(countBits(bothValid(bits, present, count, allocateFresh) as Uint8Array, count)));
  }
}

/** Counts a column's missing values, in records of its own. A complete column then costs neither time nor cache. */
export class MissingAccumulator extends WordAccumulator {
  constructor({ arena, inputs }: GroupStates) {
    super(new GroupStates(arena, inputs), "int64", "sum int64");
  }

  get byteLength(): number {
    return this.records.byteLength;
  }

  override add([column]: readonly Column[], span: Span): void {
    if (!column.validity) return;
    this.records.reserve(span.groups);
    this.update("count", this.records.inputs.ids([column], span, true), span);
  }

  addToOnlyGroup([{ validity }]: readonly Column[], { start, count }: Rows): void {
    if (!validity) return;
    this.records.reserve(1);
    this.include("sum", BigInt(count - countBits(validity.subarray(start / 8), count)));
  }

  override merge(states: readonly Column[], span: Span): void {
    this.records.reserve(span.groups);
    super.merge(states, span);
  }

  override finish(groups: number, allocate: Allocate): Column[] {
    this.records.reserve(groups);
    return super.finish(groups, allocate);
  }
}

/** Signed and unsigned words multiply alike, and wrap around. */
export function productAccumulator(records: GroupStates, type: DataType): Accumulator {
  const kind = type.kind as WideType;
  return kind === "float64"
    ? new WordAccumulator(records, kind, "prod float64", 1)
    : new WordAccumulator(records, kind, "prod int64", 1n);
}

/** The accumulators that run on the reducer of arrays when there is only one group. The sum is of floats. */
export class ReducingAccumulator extends WordAccumulator {
  readonly #how: Reduction;

  constructor(how: Reduction, records: GroupStates, type: DataType) {
    const kind = type.kind as WideType;
    const [least, greatest] = kind === "float64" ? [-Infinity, Infinity] : rangeOf(kind);
    const initial = { sum: undefined, min: greatest, max: least }[how];
    super(records, kind, how === "sum" ? "sum float64" : `${how} ${kind}`, initial);
    this.#how = how;
  }

  addToOnlyGroup([column]: readonly Column[], rows: Rows): void {
    const [{ inputs, arena }, kind] = [this.records, column.type.kind as WideType];
    let present = column.values.subarray(rows.start, rows.start + rows.count);
    if (column.validity) {
      const [count, address] = inputs.complete([column], [inputs.values(column, rows)], rows);
      present = arena.view(kind, address, count);
    }
    if (present.length > 0) this.include(this.#how, reduceAll(this.#how, present, kind));
  }
}

/** The states that assembly/moments.ts describes: of one column of 8-byte numbers, or of the complete pairs of two. */
export function momentsAccumulator(of: "Moments" | "Pairs", records: GroupStates, width: number): Accumulator {
  const { arena, inputs } = records;
  const states = Array.from({ length: width }, () => records.declare("float64"));
  const table = arena.allocate("uint32", width) as Uint32Array;
  const valuesOf = (columns: readonly Column[], rows: Rows): number[] =>
    columns.map((each) => inputs.values(each, rows));
  const typed = (columns: readonly Column[], addresses: readonly number[]): number[] =>
    columns.flatMap(({ type }, at) => [typeCode(type.kind as WideType), addresses[at]]);
  return {
    add(columns, span) {
      const [ids, values] = [inputs.ids(columns, span), typed(columns, valuesOf(columns, span))];
      arena.exports[`addGroup${of}`](ids, span.count, records.stride, records.addressOf(states[0]), ...values);
    },
    merge(columns, span) {
      table.set(valuesOf(columns, span));
      arena.exports[`mergeGroup${of}`](
        span.ids,
        span.count,
        records.stride,
        records.addressOf(states[0]),
        table.byteOffset,
      );
    },
    addToOnlyGroup(columns, rows) {
      const [count, ...present] = inputs.complete(columns, valuesOf(columns, rows), rows);
      arena.exports[`addAll${of}`](count, records.addressOf(states[0]), ...typed(columns, present));
    },
    finish: (length, allocate) =>
      states.map((state) => ({ type: FLOAT64, length, values: records.read(state, allocate("float64", length)) })),
  };
}
