// The exports of `assembly/lanes.wasm.ts`, whose files document each. Every number is a type's code, an address or a count.
import { checkStop } from "../../base/stop.ts";
import { TILE } from "../elementwise/kernels.ts";
import { Arena } from "../runtime/arena.ts";

type Scan = (
  type: number,
  count: number,
  out: number,
  values: number,
  running: number,
  rows: number,
  width: number,
) => void;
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

export type LaneArena = Arena<LaneExports>;

export const laneArena = (): LaneArena => new Arena();

/** Visits the values of a block in tiles, each of which is a whole number of lanes. */
export function forEachTile(length: number, visit: (first: number, count: number) => void, laneLength = 1): void {
  const step = laneLength * Math.ceil(TILE / laneLength);
  for (let first = 0; first < length; first += step) {
    checkStop();
    visit(first, Math.min(step, length - first));
  }
}
