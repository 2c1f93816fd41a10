// The exports of `assembly/lanes.wasm.ts`, whose files document each. Every number is a type's code, an address or a count.
import { bytesOf } from "../base/bytes.ts";
import { checkStop } from "../base/stop.ts";
import { type Machine, machineLender } from "../simd/machine.ts";
import type { TypedArray } from "../simd/numeric-types.ts";
import { copyRange, TILE } from "../simd/tiles.ts";

type Scan = (type: number, count: number, values: number, running: number, rows: number, width: number) => void;
type Count = (type: number, count: number, counts: number, values: number, weights: number, bins: number) => number;

interface LaneExports extends Record<"cumsum" | "cumprod", Scan>, Record<"countBins" | "countIntegers", Count> {
  sortLanes(type: number, count: number, values: number, spare: number, length: number): void;
  sortRanks(count: number, values: number, spare: number, from: number, to: number): void;
  moveNaNLast(count: number, values: number): number;
  dropRepeats(type: number, count: number, values: number): number;
  findAll(type: number, count: number, out: number, values: number, sorted: number, length: number): void;
  offerBest(type: number, count: number, heap: number, values: number, first: number): void;
  drainBest(heap: number, out: number): void;
}

export type LaneMachine = Machine<LaneExports>;

export const borrowLaneMachine = machineLender<LaneExports>("lanes");

/** A place in a machine through which the values of a block go in or out, some at a time. */
export class Port {
  readonly address: number;
  readonly #machine: LaneMachine;
  readonly #bytes: Buffer;
  readonly #size: number;

  constructor(
    machine: LaneMachine,
    readonly block: TypedArray,
    readonly capacity = TILE,
  ) {
    this.#machine = machine;
    this.#bytes = bytesOf(block);
    this.#size = block.BYTES_PER_ELEMENT;
    this.address = machine.alloc(capacity * this.#size);
  }

  load(first: number, count: number): void {
    copyRange(this.#machine.bytes, this.address, this.#bytes, first * this.#size, count * this.#size);
  }

  store(first: number, count: number, from = this.address): void {
    copyRange(this.#bytes, first * this.#size, this.#machine.bytes, from, count * this.#size);
  }

  /** Loads the whole block, as much at a time as there is room for. */
  forEachLoad(visit: (first: number, count: number) => void): void {
    for (let first = 0; first < this.block.length; first += this.capacity) {
      checkStop();
      const count = Math.min(this.capacity, this.block.length - first);
      this.load(first, count);
      visit(first, count);
    }
  }
}

/** A port with room for a whole number of lanes. */
export function portForLanes(machine: LaneMachine, block: TypedArray, length: number): Port {
  return new Port(machine, block, length * Math.ceil(TILE / length));
}
