// Frames that come from one often have just the same labels. If none repeats, a row's partner is at its own position, so
// the result shares the columns of both sides.
import { bytesOf } from "../../../base/bytes.ts";
import { withScratch } from "../../../compute/runtime/arena.ts";
import { markChanges } from "../../../compute/sort/changes.ts";
import { StoredStream } from "../../../graph/stream.ts";
import type { Batch, Column } from "../../../values/column.ts";
import { storageType } from "../../../values/types.ts";
import { type SortKey, sortKeyReader } from "../../plan/index/labels.ts";
import { rowsIn } from "../../plan/positions.ts";
import { zip } from "../../plan/zip.ts";
import { mapBatches, type Partition } from "../partition.ts";
import { drainStored } from "../shuffle/shuffle-partitions.ts";
import type { Output } from "./build-side.ts";
import type { JoinPlan } from "./hash-join.ts";
import { toShared } from "./key-types.ts";

/** Joins stored partitions that are sorted by one key. It gives nothing unless they have the same keys, each once. */
export function joinIfSameKeys(plan: JoinPlan, probe: Partition, build: Partition): Partition | undefined {
  const { probeKeys, buildKeys, probeTypes, outputs } = plan;
  const canCompareBytes = storageType(probeTypes[probeKeys[0]]) !== undefined;
  if (plan.matched !== "pairs" || !canCompareBytes || !(build instanceof StoredStream)) return undefined;
  if (rowsIn(probe) !== rowsIn(build)) return undefined;
  const zipped = zip(probe, (build as StoredStream<Batch>).parts());
  let last: SortKey | undefined;
  const areSame = drainStored(zipped, ({ length, columns }) => {
    const [own, other] = [columns[probeKeys[0]], columns[probeTypes.length + buildKeys[0]]];
    const [read, before] = [sortKeyReader(own), last];
    last = read(length - 1);
    if (own.validity || other.validity) return false;
    return read(0) !== before && valueBytes(own).equals(valueBytes(other)) && hasNoRepeat(own);
  });
  if (!areSame) return undefined;
  return mapBatches(zipped, [], ({ length, columns }) => {
    const columnOf = ({ type, probe, build }: Output): Column =>
      probe === undefined ? columns[probeTypes.length + (build as number)] : toShared(columns[probe], type);
    return { length, columns: outputs.map(columnOf) };
  });
}

function valueBytes({ values, length }: Column): Buffer {
  return bytesOf(values.subarray(0, length));
}

function hasNoRepeat(sorted: Column): boolean {
  return withScratch((allocate) => {
    const isNew = (allocate("uint8", sorted.length) as Uint8Array).fill(0);
    markChanges(sorted, isNew);
    return !bytesOf(isNew).includes(0, 1);
  });
}
