import { type Shape, sizeOf } from "../../values/shape.ts";
import type { Arena } from "../runtime/arena.ts";
import { TILE } from "../runtime/tiles.ts";

/** A column of a tile is summed in sequence, so its rounding error grows with the rows. */
const MOST_ROWS = 1024;

/** A cursor over the tiles of a block. A tile is a stretch of one axis, with all of the axes after it. */
export class Tiling {
  /** The axis that tiles cut. */
  readonly axis: number;
  /** The shape of a full tile, from `axis` on. */
  readonly tile: Shape;
  /** Where the current tile starts, up to `axis`. */
  readonly position: Float64Array;
  /** That of the block, with at least one axis. */
  readonly shape: Shape;
  /** The axes along which the cursor moves, the last fastest. It goes through all of `inner` for each step of `outer`. */
  readonly outer: number[];
  readonly inner: number[];
  readonly #rowLength: number;
  /** Typed, like `position`: V8 gives lists of numbers several forms, and compiles a loop anew for each that it meets. */
  readonly #lengths: Float64Array;
  readonly #steps: Float64Array;
  #isHurried = false;

  /**
   * @param shape Has no empty axis.
   * @param capacity The most values in a tile.
   * @param reduced The axes of a reduction, if the tiles are for one.
   */
  constructor(shape: Shape, capacity: number, reduced?: readonly number[]) {
    this.shape = shape.length > 0 ? shape : [1];
    const extents = this.shape.map((_, axis) => longestExtent(this.shape, axis, capacity, reduced));
    this.axis = extents.findIndex((extent) => extent > 0);
    const row = shape.slice(this.axis + 1);
    this.#rowLength = sizeOf(row);
    this.tile = [extents[this.axis], ...row];
    this.position = new Float64Array(this.axis + 1);
    this.#lengths = Float64Array.from(this.shape);
    this.#steps = this.position.map((_, axis) => (axis === this.axis ? this.tile[0] : 1));
    const moving = [...this.position.keys()].filter((axis) => this.shape[axis] > this.#steps[axis]);
    this.outer = moving.filter((axis) => !reduced?.includes(axis));
    this.inner = moving.filter((axis) => reduced?.includes(axis));
  }

  /** Memory for a tile of any type. */
  allocate(arena: Arena): number {
    return arena.alloc(8 * sizeOf(this.tile));
  }

  /** The current tile's length along `axis`. */
  get extent(): number {
    return Math.min(this.#steps[this.axis], this.#lengths[this.axis] - this.position[this.axis]) | 0;
  }

  /** The number of values in the current tile. */
  get count(): number {
    return this.extent * this.#rowLength;
  }

  /** Returns a function that gives the offset of the current tile under these strides. */
  follow(strides: readonly number[], first = 0): () => number {
    const { position } = this;
    const steps = Float64Array.from(strides);
    return () => {
      let offset = first;
      for (let axis = 0; axis < position.length; axis++) offset += position[axis] * steps[axis];
      return offset;
    };
  }

  /** The axis along which the cursor moves at each step, if there is more than one tile. */
  get fastest(): number | undefined {
    return this.inner.at(-1) ?? this.outer.at(-1);
  }

  /**
   * Before the first step, asks that an axis move as fast as it can. Only the first such wish is granted.
   * @returns The axes that still move faster.
   */
  hurry(axis: number): number[] {
    const group = [this.outer, this.inner].find((axes) => axes.includes(axis));
    if (!group) return [];
    if (!this.#isHurried) group.push(...group.splice(group.indexOf(axis), 1));
    this.#isHurried = true;
    const order = [...this.outer, ...this.inner];
    return order.slice(order.indexOf(axis) + 1);
  }

  /** Moves on along `outer` or `inner`. After their end it is back at their start. */
  advance(axes: readonly number[]): boolean {
    for (let i = axes.length - 1; i >= 0; i--) {
      const axis = axes[i];
      this.position[axis] += this.#steps[axis];
      if (this.position[axis] < this.#lengths[axis]) return true;
      this.position[axis] = 0;
    }
    return false;
  }
}

/** How far a tile may reach along an axis. A reduction's tile has no more results than a `Reducer` takes. */
function longestExtent(shape: Shape, axis: number, capacity: number, reduced?: readonly number[]): number {
  const row = sizeOf(shape.slice(axis + 1));
  const fitting = Math.min(shape[axis], Math.floor(capacity / row));
  if (!reduced) return fitting;
  const depth = sizeOf(reduced.filter((other) => other > axis).map((other) => shape[other]));
  const results = row / depth;
  if (results > TILE || (results > 1 && depth > MOST_ROWS)) return 0;
  if (!reduced.includes(axis)) return Math.min(fitting, Math.floor(TILE / results));
  return results > 1 ? Math.min(fitting, Math.floor(MOST_ROWS / depth)) : fitting;
}
