// Folds tiles into states and merges the states pairwise, so that rounding errors grow with the logarithm of the count.
import { itemSize, type NumericType } from "./numeric-types.ts";
import {
  allocateTile,
  copyRange,
  type FoldName,
  type Primitive,
  type PrimitiveName,
  type TileMachine,
  typeCode,
} from "./tiles.ts";

interface Fold {
  readonly fold: FoldName;
  readonly merge: PrimitiveName;
  /** How many values of the tile's type make up the state of one result. The last is the result itself. */
  readonly parts: number;
}

export const FOLDS = {
  sum: { fold: "foldSum", merge: "add", parts: 1 },
  prod: { fold: "foldProd", merge: "mul", parts: 1 },
  min: { fold: "foldMin", merge: "minimum", parts: 1 },
  max: { fold: "foldMax", merge: "maximum", parts: 1 },
  nanmin: { fold: "foldNanMin", merge: "fmin", parts: 1 },
  nanmax: { fold: "foldNanMax", merge: "fmax", parts: 1 },
  /** The sum of squared deviations from the mean, in float64. */
  moments: { fold: "foldMoments", merge: "mergeMoments", parts: 3 },
} as const satisfies Record<string, Fold>;

export type FoldKind = keyof typeof FOLDS;

/** Accumulates up to a tile of results at a time. Every call between two drains has the same `count` of them. */
export class Accumulator {
  readonly #machine: TileMachine;
  readonly #fold: Primitive;
  readonly #merge: Primitive;
  readonly #type: number;
  readonly #size: number;
  readonly #parts: number;
  readonly #partBytes: number;
  /** A stack of states, like the digits of a binary counter, and how many values each has taken in. */
  readonly #states: number[] = [];
  readonly #depths: number[] = [];
  #height = 0;
  #pushes = 0;

  constructor(machine: TileMachine, kind: FoldKind, type: NumericType) {
    const { fold, merge, parts } = FOLDS[kind];
    this.#machine = machine;
    this.#fold = machine.exports[fold];
    this.#merge = machine.exports[merge];
    this.#type = typeCode(type);
    this.#size = itemSize(type);
    this.#parts = parts;
    this.#partBytes = machine.exports.PART_BYTES.value as number;
  }

  /** Takes in `depth` values for each result, which lie side by side if `inRows`, and else `count` apart. */
  addTile(tile: number, count: number, depth: number, inRows: boolean): void {
    this.#fold(this.#type, count, this.#top(), tile, depth, inRows ? 1 : 0);
    this.#push(count, depth);
  }

  /** Takes in states of `depth` values each that `drain` wrote, from position `start` on. */
  addStates(parts: readonly Buffer[], start: number, count: number, depth: number): void {
    const top = this.#top();
    for (let i = 0; i < parts.length; i++) {
      copyRange(this.#machine.bytes, top + i * this.#partBytes, parts[i], start * this.#size, count * this.#size);
    }
    this.#push(count, depth);
  }

  /** Writes the merged states to position `start` of the parts, and begins afresh. */
  drain(parts: readonly Buffer[], start: number, count: number): void {
    while (this.#height > 1) this.#mergeTop(count);
    for (let i = 0; i < parts.length; i++) {
      const address = this.#states[0] + i * this.#partBytes;
      copyRange(parts[i], start * this.#size, this.#machine.bytes, address, count * this.#size);
    }
    this.#height = this.#pushes = 0;
  }

  #top(): number {
    return (this.#states[this.#height] ??= allocateTile(this.#machine, this.#parts * this.#partBytes));
  }

  #push(count: number, depth: number): void {
    this.#depths[this.#height++] = depth;
    for (let carry = ++this.#pushes; carry % 2 === 0; carry /= 2) this.#mergeTop(count);
  }

  #mergeTop(count: number): void {
    const upper = --this.#height;
    const lower = upper - 1;
    const into = this.#states[lower];
    this.#merge(this.#type, count, into, into, this.#states[upper], this.#depths[lower], this.#depths[upper]);
    this.#depths[lower] += this.#depths[upper];
  }
}
