// The states of one word that folds keep, in a record for each group.
import { bytesOf, copyBytes } from "../../base/bytes.ts";
import { type ColumnMachine, type Scatter, SCATTERS, SPAN, type WideType } from "../../simd/columns.ts";
import { allocate, type TypedArray } from "../../simd/numeric-types.ts";
import { Intake } from "./intake.ts";

export class Records {
  /** What a new group's record holds. */
  readonly #blank: Uint8Array[] = [];
  /** That of the record for the rows that do not count, which group 0's follows. */
  #address = 0;
  #room = -1;

  constructor(
    readonly machine: ColumnMachine,
    readonly intake = new Intake(machine),
  ) {}

  get stride(): number {
    return 8 * this.#blank.length;
  }

  get byteLength(): number {
    return (this.#room + 1) * this.stride;
  }

  /** Adds a state to every record, before any group exists, and returns its number. */
  declare(kind: WideType, initial?: number | bigint): number {
    const word = allocate(kind, 1);
    if (initial !== undefined) word[0] = initial;
    return this.#blank.push(bytesOf(word)) - 1;
  }

  reserve(groups: number): void {
    if (groups <= this.#room || this.stride === 0) return;
    const room = Math.max(groups, (this.#room < 65_536 ? 4 : 2) * this.#room, 127);
    const [kept, all] = [this.#room + 1, room + 1].map((records) => records * this.stride);
    const address = this.machine.alloc(all);
    this.machine.bytes.copyWithin(address, this.#address, this.#address + kept);
    this.machine.bytes.fill(Buffer.concat(this.#blank), address + kept, address + all);
    [this.#address, this.#room] = [address, room];
  }

  /** The address of that state of group 0. */
  addressOf(state: number): number {
    return this.#address + this.stride + 8 * state;
  }

  scatter(how: Scatter, state: number, ids: number, count: number, values: number): void {
    this.machine.exports.scatter(SCATTERS.indexOf(how), ids, count, this.stride, this.addressOf(state), values);
  }

  /** Fills `values` with one state of each group. */
  read<Values extends TypedArray>(state: number, values: Values): Values {
    const groups = values.length;
    const tile = this.machine.alloc(8 * Math.min(groups, SPAN));
    for (let start = 0; start < groups; start += SPAN) {
      const count = Math.min(SPAN, groups - start);
      this.machine.exports.gatherStates(this.addressOf(state) + start * this.stride, this.stride, count, tile);
      copyBytes(bytesOf(values), 8 * start, this.machine.bytes.subarray(tile, tile + 8 * count));
    }
    return values;
  }
}
