// The states of one word that accumulators keep, in a record for each group.
import { bytesOf } from "../../base/bytes.ts";
import { MIB } from "../../base/sizes.ts";
import { allocate, type TypedArray, type WideType } from "../../values/numeric-types.ts";
import type { Arena } from "../runtime/arena.ts";
import { GroupInputs } from "./group-inputs.ts";
import { type ReduceKernels, type Scatter, SCATTERS } from "./kernels.ts";

export class GroupStates {
  /** What a new group's record holds. */
  readonly #blank: Uint8Array[] = [];
  /** That of the record for the rows that do not count, which group 0's follows. */
  #address = 0;
  #capacity = -1;

  constructor(
    readonly arena: Arena<ReduceKernels>,
    readonly inputs = new GroupInputs(arena),
  ) {}

  get stride(): number {
    return 8 * this.#blank.length;
  }

  get byteLength(): number {
    return (this.#capacity + 1) * this.stride;
  }

  /** Adds a state to every record, before any group exists, and returns its number. */
  declare(kind: WideType, initial?: number | bigint): number {
    const word = allocate(kind, 1);
    if (initial !== undefined) word[0] = initial;
    return this.#blank.push(bytesOf(word)) - 1;
  }

  reserve(groups: number): void {
    if (groups <= this.#capacity || this.stride === 0) return;
    const capacity = Math.max(groups, (this.byteLength < 2 * MIB ? 4 : 2) * this.#capacity, 15);
    const [kept, all] = [this.#capacity + 1, capacity + 1].map((records) => records * this.stride);
    const address = this.arena.grow(this.#address, kept, all);
    this.arena.bytes.fill(Buffer.concat(this.#blank), address + kept, address + all);
    [this.#address, this.#capacity] = [address, capacity];
  }

  /** The address of that state of group 0. */
  addressOf(state: number): number {
    return this.#address + this.stride + 8 * state;
  }

  scatter(how: Scatter, state: number, ids: number, count: number, values: number): void {
    this.arena.exports.scatter(SCATTERS.indexOf(how), ids, count, this.stride, this.addressOf(state), values);
  }

  /** Fills `values` with `words` neighbouring states of each group. */
  read<Values extends TypedArray>(state: number, values: Values, words = 1): Values {
    const { arena, stride } = this;
    return arena.output(values, (out) => {
      for (let word = 0; word < words; word++) {
        arena.exports.copyStrided(
          this.addressOf(state + word),
          stride,
          values.length / words,
          out + 8 * word,
          8 * words,
        );
      }
    });
  }
}
