/**
 * A set of whole numbers below a limit, with a cursor that finds the nth of them. That takes a step for each member
 * between this one and the one asked for last, and a sliding window's quantile moves by only one or two.
 */
export class RankSet {
  /** A bit for each number, and in each later level a bit for each word of the one before that is not zero. */
  readonly #levels: Int32Array[] = [];
  #cursor = 0;
  /** How many members are less than the cursor, which need not be one. */
  #below = 0;

  constructor(limit: number) {
    do this.#levels.push(new Int32Array((limit = (limit >>> 5) + 1)));
    while (limit > 1);
  }

  add(number: number): void {
    if (number < this.#cursor) this.#below++;
    for (let level = 0; level < this.#levels.length; level++, number >>= 5) {
      this.#levels[level][number >> 5] |= 1 << (number & 31);
    }
  }

  delete(number: number): void {
    if (number < this.#cursor) this.#below--;
    for (let level = 0; level < this.#levels.length; level++, number >>= 5) {
      if ((this.#levels[level][number >> 5] &= ~(1 << (number & 31))) !== 0) return;
    }
  }

  /** The member that has `n` others before it. There must be one. */
  nth(n: number): number {
    for (; this.#below > n; this.#below--) this.#cursor = this.#before(this.#cursor);
    for (; this.#below < n; this.#below++) this.#cursor = this.from(this.#cursor) + 1;
    return (this.#cursor = this.from(this.#cursor));
  }

  /** The least member that is not less than `number`. There must be one. */
  from(number: number): number {
    const levels = this.#levels;
    let level = 0;
    let word = levels[0][number >> 5] & (-1 << (number & 31));
    while (word === 0) {
      number >>= 5;
      word = levels[++level][number >> 5] & (-2 << (number & 31));
    }
    number = (number & ~31) | lowestBit(word);
    while (level > 0) number = (number << 5) | lowestBit(levels[--level][number]);
    return number;
  }

  #before(number: number): number {
    const levels = this.#levels;
    let level = 0;
    let word = levels[0][number >> 5] & ~(-1 << (number & 31));
    while (word === 0) {
      number >>= 5;
      word = levels[++level][number >> 5] & ~(-1 << (number & 31));
    }
    number = (number & ~31) | highestBit(word);
    while (level > 0) number = (number << 5) | highestBit(levels[--level][number]);
    return number;
  }
}

const highestBit = (word: number): number => 31 - Math.clz32(word);
const lowestBit = (word: number): number => highestBit(word & (~word + 1));
