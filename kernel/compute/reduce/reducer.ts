// Folds tiles into states and merges the states pairwise, so that rounding errors grow with the logarithm of the count.
import type { NumericType } from "../../values/numeric-types.ts";
import type { Arena } from "../runtime/arena.ts";
import type { Operand } from "../runtime/operand.ts";
import { type Primitive, typeCode } from "../runtime/tiles.ts";
import type { FoldKernel, MergeName, ReduceKernels } from "./kernels.ts";

interface Fold {
  readonly fold: FoldKernel;
  readonly merge: MergeName;
  /** The types of the values that make up the state of one result. The last is the result itself. */
  readonly parts: (type: NumericType) => NumericType[];
}

const alone: Fold["parts"] = (type) => [type];
const withPosition: Fold["parts"] = (type) => [type, "int64"];

/** Those that skip NaN take only floats. */
export const FOLDS = {
  sum: { fold: "foldSum", merge: "add", parts: alone },
  prod: { fold: "foldProd", merge: "mul", parts: alone },
  min: { fold: "foldMin", merge: "minimum", parts: alone },
  max: { fold: "foldMax", merge: "maximum", parts: alone },
  nansum: { fold: "foldNanSum", merge: "add", parts: alone },
  /** Of the values that are not NaN. */
  count: { fold: "foldCount", merge: "add", parts: alone },
  nanmin: { fold: "foldNanMin", merge: "fmin", parts: alone },
  nanmax: { fold: "foldNanMax", merge: "fmax", parts: alone },
  /** These four must be given the values in order. */
  argmin: { fold: "foldArgMin", merge: "mergeArgMin", parts: withPosition },
  argmax: { fold: "foldArgMax", merge: "mergeArgMax", parts: withPosition },
  nanargmin: { fold: "foldNanArgMin", merge: "mergeNanArgMin", parts: withPosition },
  nanargmax: { fold: "foldNanArgMax", merge: "mergeNanArgMax", parts: withPosition },
  /** The sum of squared deviations from the mean, in float64. */
  moments: { fold: "foldMoments", merge: "mergeMoments", parts: () => ["float64", "float64", "float64"] },
} as const satisfies Record<string, Fold>;

export type FoldKind = keyof typeof FOLDS;

/** Accumulates up to a tile of results at a time. Every call between two drains has the same `count` of them. */
export class Reducer {
  /** The code of the type that it takes. */
  readonly type: number;
  readonly #arena: Arena<ReduceKernels>;
  readonly #fold: Primitive;
  readonly #merge: Primitive;
  readonly #parts: number;
  readonly #partBytes: number;
  /** A stack of states, like the digits of a binary counter, and how many values each has taken in. */
  readonly #states: number[] = [];
  readonly #depths: number[] = [];
  #height = 0;
  #pushes = 0;

  constructor(arena: Arena<ReduceKernels>, kind: FoldKind, type: NumericType) {
    const { fold, merge, parts } = FOLDS[kind];
    this.#arena = arena;
    this.#fold = arena.exports[fold];
    this.#merge = arena.exports[merge];
    this.type = typeCode(type);
    this.#parts = parts(type).length;
    this.#partBytes = arena.exports.PART_BYTES.value as number;
  }

  /** Takes in `depth` values for each result, which lie `width` apart. */
  addTile(tile: number, count: number, depth: number, width: number): void {
    this.#fold(this.type, count, this.#top(), tile, depth, width);
    this.#push(count, depth);
  }

  /** Takes in states of `depth` values each that `drain` wrote, from position `start` on. */
  addStates(parts: readonly Operand[], start: number, count: number, depth: number): void {
    const top = this.#top();
    for (let i = 0; i < parts.length; i++) parts[i].load(top + i * this.#partBytes, start, count);
    this.#push(count, depth);
  }

  /** Writes the merged states to position `start` of the parts, and begins afresh. */
  drain(parts: readonly Operand[], start: number, count: number): void {
    while (this.#height > 1) this.#mergeTop(count);
    for (let i = 0; i < parts.length; i++) parts[i].store(this.#states[0] + i * this.#partBytes, start, count);
    this.#height = this.#pushes = 0;
  }

  #top(): number {
    return (this.#states[this.#height] ??= this.#arena.alloc(this.#parts * this.#partBytes));
  }

  #push(count: number, depth: number): void {
    this.#depths[this.#height++] = depth;
    for (let carry = ++this.#pushes; carry % 2 === 0; carry /= 2) this.#mergeTop(count);
  }

  #mergeTop(count: number): void {
    const upper = --this.#height;
    const lower = upper - 1;
    const into = this.#states[lower];
    this.#merge(this.type, count, into, into, this.#states[upper], this.#depths[lower], this.#depths[upper]);
    this.#depths[lower] += this.#depths[upper];
  }
}
