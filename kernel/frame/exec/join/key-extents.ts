// Finds out whether a side is in order of its first key, a number or a time.
import { type Steps, wait } from "../../../base/eventually.ts";
import type { Layer } from "../../../graph/layer.ts";
import type { Stage } from "../../../plan/stage.ts";
import { type Extent, extentsOf, followEachOther } from "../../plan/index/divide.ts";
import { partitionEnds } from "../partition-ends.ts";
import type { HeldSide } from "./broadcast.ts";

export interface SideInOrder {
  readonly layer: Layer;
  /** Those of the partitions that have rows. */
  readonly extents: readonly Extent[];
}

/** Gives nothing if a key is missing or out of order. */
export function* ifInOrder({ layer, keys }: HeldSide, stage: Stage): Steps<SideInOrder | undefined> {
  const found = yield* wait(partitionEnds(layer, { columns: [keys[0]], mustAscend: true }, stage));
  if (found.includes(null)) return undefined;
  const extents = extentsOf(found);
  return followEachOther(extents) ? { layer, extents } : undefined;
}
