import { DaskError } from "../base/errors.ts";
import { formatCount } from "../base/sizes.ts";

/** The most chunks of one axis that are ever put in a list. */
const MOST_LISTED = 20_000_000;

/** How one axis is cut into chunks. Even chunks are kept as a rule, so their number costs nothing. */
export class Axis {
  private constructor(
    readonly length: number,
    /** The size of the largest chunk. */
    readonly largest: number,
    readonly count: number,
    /** Where each chunk starts, then the length. Absent when every chunk but the last is the largest. */
    private readonly borders?: readonly number[],
  ) {}

  static even(length: number, size: number = length): Axis {
    const largest = Math.min(size, length);
    return new Axis(length, largest, length === 0 ? 1 : Math.ceil(length / largest));
  }

  static of(sizes: readonly number[]): Axis {
    const borders = [0];
    for (const size of sizes) borders.push(borders[borders.length - 1] + size);
    const largest = sizes.reduce((a, b) => Math.max(a, b));
    return new Axis(borders[sizes.length], largest, sizes.length, borders);
  }

  /** Axes with the same token have the same chunks. */
  get token(): string {
    return this.borders?.join() ?? `${this.length}/${this.largest}`;
  }

  start(chunk: number): number {
    return this.borders?.[chunk] ?? Math.min(chunk * this.largest, this.length);
  }

  size(chunk: number): number {
    return this.start(chunk + 1) - this.start(chunk);
  }

  sizes(): number[] {
    if (this.count <= MOST_LISTED) return Array.from({ length: this.count }, (_, chunk) => this.size(chunk));
    throw new DaskError(`An axis has ${formatCount(this.count)} chunks, too many to list. Use larger chunks.`);
  }

  /** The last chunk that starts at or before the position. */
  chunkAt(position: number): number {
    let [low, high] = [0, this.count - 1];
    while (low < high) {
      const middle = high - Math.floor((high - low) / 2);
      if (this.start(middle) <= position) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  equals(other: Axis): boolean {
    return this === other || (this.count === other.count && this.token === other.token);
  }

  /** Cuts wherever either axis does, so that each chunk lies within one of each. */
  refine(other: Axis): Axis {
    if (this.#isWithin(other)) return this;
    if (other.#isWithin(this)) return other;
    const ends = [this, other].flatMap((axis) => axis.sizes().map((_, chunk) => axis.start(chunk + 1)));
    const sorted = Array.from(Float64Array.from(ends).sort());
    return Axis.of(sorted.map((end, i) => end - (sorted[i - 1] ?? 0))).withoutEmpty();
  }

  withoutEmpty(): Axis {
    if (this.length === 0) return Axis.even(0);
    return this.borders ? Axis.of(this.sizes().filter((size) => size > 0)) : this;
  }

  #isWithin(other: Axis): boolean {
    if (other.count === 1 || this.equals(other)) return true;
    return !this.borders && !other.borders && other.largest % this.largest === 0;
  }
}
