// A fold keeps a state for each group. Its states come out as columns, which a later fold can merge.
import { type ColumnMachine, SPAN, type WideType } from "../../simd/columns.ts";
import { foldAll } from "../../simd/fold.ts";
import { allocate, type TypedArray } from "../../simd/numeric-types.ts";
import { rangeOf } from "../../simd/promotion.ts";
import type { Column } from "../../values/column.ts";
import { Staging } from "../../values/staging.ts";
import type { DataType } from "../../values/types.ts";

/** Some rows of a batch, with the group of each. */
export interface Span {
  /** The address of the int32 group ids. */
  readonly ids: number;
  readonly start: number;
  readonly count: number;
  /** How many groups there are so far. */
  readonly groups: number;
}

export interface Fold {
  add(inputs: readonly Column[], span: Span): void;
  /** A faster way to add a whole batch to group 0, which says whether it could. */
  addToOnlyGroup?(inputs: readonly Column[], length: number): boolean;
  /** Columns that own their memory. */
  finish(groups: number): Column[];
}

/** One value for each group in a machine, after one for the rows that do not count. */
class States {
  #address = 0;
  #room = -1;

  constructor(
    readonly machine: ColumnMachine,
    readonly kind: WideType,
    readonly initial: number | bigint = kind === "float64" ? 0 : 0n,
  ) {}

  /** The address of group 0's. */
  reserve(groups: number): number {
    if (groups > this.#room) {
      const room = Math.max(groups, 2 * this.#room, 255);
      const address = this.machine.alloc(8 * (room + 1));
      this.machine.view(this.kind, address, room + 1).fill(this.initial as never);
      this.machine.bytes.copyWithin(address, this.#address, this.#address + 8 * (this.#room + 1));
      [this.#address, this.#room] = [address, room];
    }
    return this.#address + 8;
  }

  view(groups: number): TypedArray {
    return this.machine.view(this.kind, this.reserve(groups), groups);
  }

  finish(groups: number): Column {
    return { type: { kind: this.kind }, length: groups, values: this.view(groups).slice() };
  }
}

/** Sends the rows in which a column is missing, or those in which it is present, to no group. */
class Mask {
  readonly #machine: ColumnMachine;
  readonly #staging: Staging;
  #ids = 0;

  constructor(machine: ColumnMachine) {
    this.#machine = machine;
    this.#staging = new Staging(machine);
  }

  idsOf(column: Column, { ids, start, count }: Span, keepMissing = false): number {
    if (!column.validity) return ids;
    this.#ids ||= this.#machine.alloc(4 * SPAN);
    this.#machine.exports.maskIds(ids, this.#staging.validity(column, start, count), keepMissing, count, this.#ids);
    return this.#ids;
  }
}

/** Counts rows or, given a column, its missing values. Complete columns then cost nothing to count. */
export function countFold(machine: ColumnMachine): Fold {
  const states = new States(machine, "int64");
  const mask = new Mask(machine);
  return {
    add([column], span) {
      if (column && !column.validity) return;
      machine.exports.countRows(
        column ? mask.idsOf(column, span, true) : span.ids,
        span.count,
        states.reserve(span.groups),
      );
    },
    addToOnlyGroup([column], length) {
      if (!column) (states.view(1) as BigInt64Array)[0] += BigInt(length);
      return !column?.validity;
    },
    finish: (groups) => [states.finish(groups)],
  };
}

export function scatterFold(how: "sum" | "min" | "max", machine: ColumnMachine, type: DataType): Fold {
  const kind = type.kind as WideType;
  const [least, greatest] = kind === "float64" ? [-Infinity, Infinity] : rangeOf(kind);
  const states = new States(machine, kind, { sum: undefined, min: greatest, max: least }[how]);
  const scatter = machine.exports[`${how}_${kind}`];
  const staging = new Staging(machine);
  const mask = new Mask(machine);
  return {
    add([column], span) {
      const { start, count, groups } = span;
      scatter(mask.idsOf(column, span), count, states.reserve(groups), staging.values(column, start, count));
    },
    addToOnlyGroup([{ validity, values }], length) {
      if (validity) return false;
      const pair = allocate(kind, 2);
      pair[0] = states.view(1)[0];
      pair[1] = foldAll(how, values.subarray(0, length), kind);
      states.view(1)[0] = foldAll(how, pair, kind);
      return true;
    },
    finish: (groups) => [states.finish(groups)],
  };
}

/** The count, mean and sum of squared deviations, of float64 values or of three such columns. */
export function momentsFold(machine: ColumnMachine): Fold {
  const states = [0, 1, 2].map(() => new States(machine, "float64"));
  const stagings = states.map(() => new Staging(machine));
  const mask = new Mask(machine);
  return {
    add(inputs, span) {
      const staged = inputs.map((column, at) => stagings[at].values(column, span.start, span.count));
      const values = staged.length === 1 ? [0, staged[0], 0] : staged;
      machine.exports.moments(
        mask.idsOf(inputs[0], span),
        span.count,
        ...states.map((each) => each.reserve(span.groups)),
        ...values,
      );
    },
    finish: (groups) => states.map((each) => each.finish(groups)),
  };
}
