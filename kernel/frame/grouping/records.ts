// The states of one word that folds keep, in a record for each group.
import { type ColumnMachine, type Scatter, SCATTERS, SPAN, type WideType } from "../../simd/columns.ts";
import { allocate, type TypedArray } from "../../simd/numeric-types.ts";
import { bytesOf } from "../../base/bytes.ts";

const LAST_THAT_ADDS = SCATTERS.indexOf("sum as float64");

interface Pass {
  readonly how: number;
  readonly ids: number;
  readonly count: number;
  readonly states: number;
  readonly values: number;
}

export class Records {
  /** What a new group's record holds. */
  readonly #blank: Uint8Array[] = [];
  /** That of the record for the rows that do not count, which group 0's follows. */
  #address = 0;
  #room = -1;
  /** A pass that adds waits for a second, since two together cost little more than one. */
  #waiting: Pass | undefined;

  constructor(readonly machine: ColumnMachine) {}

  get stride(): number {
    return 8 * this.#blank.length;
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

  /** The ids and values must stay as they are until `settle`. */
  scatter(scatter: Scatter, state: number, ids: number, count: number, values: number): void {
    const how = SCATTERS.indexOf(scatter);
    const states = this.addressOf(state);
    const other = this.#waiting;
    const { exports } = this.machine;
    if (how > LAST_THAT_ADDS || (other && other.ids !== ids)) {
      exports.scatter(how, ids, count, this.stride, states, values);
    } else if (other) {
      exports.scatterTwo(ids, count, this.stride, other.how, other.states, other.values, how, states, values);
      this.#waiting = undefined;
    } else this.#waiting = { how, ids, count, states, values };
  }

  settle(): void {
    if (!this.#waiting) return;
    const { how, ids, count, states, values } = this.#waiting;
    this.machine.exports.scatter(how, ids, count, this.stride, states, values);
    this.#waiting = undefined;
  }

  /** One state of every group, in memory of its own. */
  read(state: number, kind: WideType, groups: number): TypedArray {
    const values = allocate(kind, groups);
    const tile = this.machine.alloc(8 * Math.min(groups, SPAN));
    for (let start = 0; start < groups; start += SPAN) {
      const count = Math.min(SPAN, groups - start);
      this.machine.exports.gatherStates(this.addressOf(state) + start * this.stride, this.stride, count, tile);
      this.machine.bytes.copy(bytesOf(values), 8 * start, tile, tile + 8 * count);
    }
    return values;
  }
}
