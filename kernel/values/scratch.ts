import { type allocate, itemSize, type NumericType, type TypedArray, viewAs } from "../simd/numeric-types.ts";

/** Gives an array whose contents are arbitrary. */
export type Allocate = typeof allocate;

/** Private memory for the arrays of one batch, used again for the next. Fresh arrays would cost fresh pages. */
export class Scratch {
  #buffer = new ArrayBuffer(0);
  #used = 0;

  readonly allocate: Allocate = (type: NumericType, length: number): TypedArray => {
    const bytes = Math.ceil((length * itemSize(type)) / 16) * 16;
    if (this.#used + bytes > this.#buffer.byteLength) {
      this.#buffer = new ArrayBuffer(2 * (this.#buffer.byteLength + bytes));
      this.#used = 0;
    }
    this.#used += bytes;
    return viewAs(type, this.#buffer, this.#used - bytes, length);
  };

  /** Ends the life of every array given out so far. */
  reset(): void {
    this.#used = 0;
  }
}
