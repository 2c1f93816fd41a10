import { TILE } from "../simd/tiles.ts";
import { type Shape, sizeOf } from "../values/shape.ts";

/** A cursor over the tiles of a block. A tile is a stretch of one axis, with all of the axes after it. */
export class Tiling {
  /** The axis that tiles cut. */
  readonly axis: number;
  /** The shape of a full tile, from `axis` on. */
  readonly tile: Shape;
  /** Where the current tile starts, up to `axis`. */
  readonly position: number[];
  readonly #shape: Shape;
  readonly #inner: number;

  /** @param shape Has at least one axis, and none that is empty. */
  constructor(shape: Shape) {
    this.#shape = shape;
    this.axis = shape.findIndex((_, axis) => sizeOf(shape.slice(axis + 1)) <= TILE);
    const inner = shape.slice(this.axis + 1);
    this.#inner = sizeOf(inner);
    this.tile = [Math.min(shape[this.axis], Math.floor(TILE / this.#inner)), ...inner];
    this.position = shape.slice(0, this.axis + 1).map(() => 0);
  }

  /** The current tile's length along `axis`. */
  get extent(): number {
    return Math.min(this.tile[0], this.#shape[this.axis] - this.position[this.axis]);
  }

  /** The number of values in the current tile. */
  get count(): number {
    return this.extent * this.#inner;
  }

  /** The axes along which the cursor moves. */
  get outerAxes(): number[] {
    return [...this.position.keys()];
  }

  /** Moves on along some of the outer axes, the last fastest. After their end it is back at their start. */
  advance(axes: readonly number[]): boolean {
    for (let i = axes.length - 1; i >= 0; i--) {
      const axis = axes[i];
      this.position[axis] += axis === this.axis ? this.tile[0] : 1;
      if (this.position[axis] < this.#shape[axis]) return true;
      this.position[axis] = 0;
    }
    return false;
  }
}
