// Finds out whether a side is in order of its first key, a number or a time.
import { type Steps, wait } from "../../../base/eventually.ts";
import { countBits } from "../../../compute/select/bits.ts";
import { type Layer, taskLayer } from "../../../graph/layer.ts";
import { defineOperation } from "../../../graph/operation.ts";
import type { Stage } from "../../../plan/stage.ts";
import type { Column } from "../../../values/column.ts";
import { type Extent, followEachOther } from "../../plan/index/divide.ts";
import { type SortKey, sortKeyReader } from "../../plan/index/labels.ts";
import { fetchAll } from "../../plan/positions.ts";
import type { Partition } from "../partition.ts";
import { drainStored } from "../shuffle/shuffle-partitions.ts";
import type { HeldSide } from "./broadcast.ts";
import { searchOf } from "./sorted-decimals.ts";

export interface SideInOrder {
  readonly layer: Layer;
  /** Those of the partitions that have rows. */
  readonly extents: readonly Extent[];
}

/** A partition's first and last key, or none if it is empty. It is null if a key is missing or out of order. */
type Ends = readonly SortKey[] | null;

export const KEY_ENDS = defineOperation<number>("frame.key-ends", ({ params: key, inputs }): Ends => {
  let ends: SortKey[] = [];
  const isInOrder = drainStored(inputs[0] as Partition, ({ length, columns }) => {
    if (length === 0) return true;
    const read = sortKeyReader(columns[key]);
    const [first = read(0), last = first] = ends;
    ends = [first, read(length - 1)];
    return last <= read(0) && ascends(columns[key]);
  });
  return isInOrder ? ends : null;
});

function ascends(keys: Column): boolean {
  if (keys.validity && countBits(keys.validity, keys.length) < keys.length) return false;
  using sorted = searchOf(keys, Int32Array.of(0, keys.length));
  return sorted.ascends;
}

/** Gives nothing if a key is missing or out of order. */
export function* ifInOrder({ layer, keys }: HeldSide, stage: Stage): Steps<SideInOrder | undefined> {
  const step = { name: "key-ends", operation: KEY_ENDS, params: keys[0] };
  const found = yield* wait(fetchAll<Ends>(taskLayer({ ...step, size: layer.size, inputs: [layer] }), stage));
  if (found.includes(null)) return undefined;
  const extents = found.flatMap((ends, partition) =>
    ends?.length ? { partition, first: ends[0], last: ends[1] } : [],
  );
  return followEachOther(extents) ? { layer, extents } : undefined;
}
