import { DaskError } from "../../base/errors.ts";
import { formatCount } from "../../base/sizes.ts";

/** The most chunks of one axis that are ever put in a list. */
const MOST_LISTED = 20_000_000;

function tooMany(count: number): DaskError {
  return new DaskError(`An axis has ${formatCount(count)} chunks, too many to list. Use larger chunks.`);
}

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
    const even = Axis.even(borders[sizes.length], largest);
    const isEven = even.count === sizes.length && sizes.every((size, chunk) => size === even.size(chunk));
    return isEven ? even : new Axis(even.length, largest, sizes.length, borders);
  }

  static inParts(length: number, count: number): Axis {
    const border = (part: number): number => Math.floor(length * (part / count));
    return Axis.of(Array.from({ length: count }, (_, part) => border(part + 1) - border(part)));
  }

  /** Chunks whose sizes only the data can tell. They and the length are NaN. */
  static unknown(count: number): Axis {
    return new Axis(NaN, NaN, count);
  }

  get isKnown(): boolean {
    return !Number.isNaN(this.length);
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
    throw tooMany(this.count);
  }

  /** The last chunk that starts at or before the position. */
  chunkAt(position: number): number {
    if (!this.borders) return Math.max(0, Math.min(Math.floor(position / this.largest), this.count - 1)) || 0;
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
    if (!this.isKnown || !other.isKnown) return other.isKnown ? other : this;
    if (this.#isWithin(other)) return this;
    if (other.#isWithin(this)) return other;
    const ends = [this, other].flatMap((axis) => axis.sizes().map((_, chunk) => axis.start(chunk + 1)));
    const sorted = Array.from(Float64Array.from(ends).sort());
    return Axis.of(sorted.map((end, i) => end - (sorted[i - 1] ?? 0))).withoutEmpty();
  }

  /** The chunks of `length` positions that lie `step` apart. Each lies within one of these. */
  slice(start: number, step: number, length: number): Axis {
    if (length === this.length && step === 1) return this;
    if (!this.borders && step === 1 && start % this.largest === 0) return Axis.even(length, this.largest);
    const sizes: number[] = [];
    for (let done = 0; done < length; done += sizes[sizes.length - 1]) {
      const position = start + done * step;
      const chunk = this.chunkAt(position);
      const last = step > 0 ? this.start(chunk + 1) - 1 : this.start(chunk);
      sizes.push(Math.min(length - done, Math.floor((last - position) / step) + 1));
      if (sizes.length > MOST_LISTED) throw tooMany(this.count);
    }
    return length === 0 ? Axis.even(0) : Axis.of(sizes);
  }

  /** Cuts each chunk into the fewest equal pieces that are no larger than `most`. */
  divided(most: number): Axis {
    if (this.largest <= most) return this;
    const cut = (size: number): number[] => Axis.even(size, Math.ceil(size / Math.ceil(size / most)) || 1).sizes();
    return Axis.of(this.sizes().flatMap(cut));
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
