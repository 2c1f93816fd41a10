// Ranks of rows that are sorted by key and value, and come a batch at a time.
import type { Allocate } from "../../values/allocate.ts";
import type { Column } from "../../values/column.ts";
import { FLOAT64 } from "../../values/types.ts";
import { Arena } from "../runtime/arena.ts";
import { validityInput } from "../runtime/column-inputs.ts";
import { Reusable } from "../runtime/operand.ts";
import type { WindowKernels } from "./kernels.ts";

const RANK_METHODS = ["average", "min", "max", "first", "dense"] as const;

export interface Ranking {
  /** What equal values get. */
  readonly method: (typeof RANK_METHODS)[number];
  readonly ascending: boolean;
  /** Whether ranks are divided by the group's greatest possible one. */
  readonly pct: boolean;
}

/** A sorted partition's runs of equal keys and values. */
export interface Ties {
  readonly lengths: Int32Array;
  readonly groups: Int32Array;
  /** How many ranks each group takes up. */
  readonly totals: Float64Array;
}

/** The ranks that other partitions take up of a partition's first group before it, and of its last group after it. */
export type Neighbours = readonly [before: number, after: number];

export class TieCounter implements Disposable {
  readonly #arena = new Arena<WindowKernels>();
  readonly #lengths = new Reusable(this.#arena);
  readonly #groups = new Reusable(this.#arena);
  readonly #totals = new Reusable(this.#arena);
  readonly #counts = (this.#arena.allocate("int32", 2) as Int32Array).fill(0);

  constructor(private readonly ranking: Ranking) {}

  /** Takes a flag for each row whose keys differ from the last row's, and for each whose value does. */
  add(values: Column, newGroups: Uint8Array, newValues: Uint8Array): void {
    using arena = new Arena<WindowKernels>(this.#arena.runtime);
    const [{ length }, [ties, groups]] = [values, this.#counts];
    const rows = [arena.input(newGroups), arena.input(newValues), validityInput(arena, values, 0, length), length];
    const ofTies = [this.#lengths, this.#groups].map((each) => each.reserve(4 * (ties + length), 4 * ties));
    const totals = this.#totals.reserve(8 * (groups + length), 8 * groups);
    arena.exports.countTies(
      ...rows,
      ...ofTies,
      totals,
      this.#counts.byteOffset,
      Number(this.ranking.method === "dense"),
    );
  }

  finish(): Ties {
    const [ties, groups] = this.#counts;
    return {
      lengths: this.#arena.copyOut(this.#lengths.address, new Int32Array(ties)),
      groups: this.#arena.copyOut(this.#groups.address, new Int32Array(ties)),
      totals: this.#arena.copyOut(this.#totals.address, new Float64Array(groups)),
    };
  }

  [Symbol.dispose](): void {
    this.#arena[Symbol.dispose]();
  }
}

export class Ranker implements Disposable {
  readonly #arena = new Arena<WindowKernels>();
  readonly #operands: readonly number[];

  constructor({ method, pct }: Ranking, { lengths, groups, totals }: Ties, [before, after]: Neighbours) {
    const arena = this.#arena;
    const divisors = pct ? arena.copyIn(totals) : 0;
    if (pct && totals.length > 0) {
      const whole = arena.view("float64", divisors, totals.length) as Float64Array;
      whole[0] += before;
      whole[totals.length - 1] += after;
    }
    const state = arena.copyIn(Float64Array.of(0, 0, before));
    this.#operands = [arena.input(lengths), arena.input(groups), divisors, state, RANK_METHODS.indexOf(method)];
  }

  /** The ranks of the next rows, which have these values. */
  next({ length, validity }: Column, allocate: Allocate): Column {
    const values = this.#arena.output(allocate("float64", length), (out) =>
      this.#arena.exports.rankTies(out, length, ...this.#operands),
    );
    return { type: FLOAT64, length, validity, values };
  }

  [Symbol.dispose](): void {
    this.#arena[Symbol.dispose]();
  }
}
