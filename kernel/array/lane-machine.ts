// The exports of `assembly/lanes.wasm.ts`, whose files document each. Every number is a type's code, an address or a count.
import { checkStop } from "../base/stop.ts";
import { BlockCopier } from "../simd/block-copier.ts";
import { type Machine, machineLender } from "../simd/machine.ts";
import type { TypedArray } from "../simd/numeric-types.ts";
import { TILE } from "../simd/tiles.ts";

type Scan = (type: number, count: number, values: number, running: number, rows: number, width: number) => void;
type Count = (type: number, count: number, counts: number, values: number, weights: number, bins: number) => number;

interface LaneExports extends Record<"cumsum" | "cumprod", Scan>, Record<"countBins" | "countIntegers", Count> {
  sortLanes(type: number, count: number, values: number, spare: number, length: number): void;
  sortRanks(count: number, values: number, spare: number, from: number, to: number): void;
  moveNaNLast(count: number, values: number): number;
  dropRepeats(type: number, count: number, values: number): number;
  keepWhere(type: number, count: number, values: number, mask: number): number;
  addMembers(type: number, count: number, table: number, values: number, slots: number, first: number): void;
  findMembers(type: number, count: number, out: number, values: number, table: number): void;
  offerBest(type: number, count: number, heap: number, values: number, first: number): void;
  drainBest(heap: number, out: number): void;
}

export type LaneMachine = Machine<LaneExports>;

export const borrowLaneMachine = machineLender<LaneExports>("lanes");

/** A place in a machine through which the values of a block go in or out, some at a time. */
export class Port {
  readonly address: number;
  readonly #copier: BlockCopier;

  constructor(
    machine: LaneMachine,
    readonly block: TypedArray,
    readonly capacity = TILE,
  ) {
    this.#copier = new BlockCopier(machine, block);
    this.address = machine.alloc(capacity * block.BYTES_PER_ELEMENT);
  }

  load(first: number, count: number): void {
    this.#copier.load(this.address, first, count);
  }

  store(first: number, count: number, from = this.address): void {
    this.#copier.store(from, first, count);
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
