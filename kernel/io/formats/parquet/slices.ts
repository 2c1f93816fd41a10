// Divides row groups among tasks.
import { MIB } from "../../../base/sizes.ts";
import type { PlacedGroup } from "./dataset.ts";

/** Some consecutive rows of a row group. */
export interface Slice {
  readonly group: PlacedGroup;
  readonly start: number;
  readonly end: number;
}

/** Row groups of one file share a partition as long as it stays within both of these. */
const PARTITION_ROWS = 2 ** 19;
const PARTITION_BYTES = 64 * MIB;

/** Each side of a cut decodes the dictionaries and a page of every column, which a shorter slice would not repay. */
const SHORTEST_SLICE = 65_536;

export function whole(group: PlacedGroup): Slice {
  return { group, start: 0, end: group.rows };
}

/** @param groups Those of one file. */
export function partitionsOf(groups: readonly PlacedGroup[]): PlacedGroup[][] {
  const partitions: PlacedGroup[][] = [];
  let rows = Infinity;
  let bytes = 0;
  for (const group of groups) {
    if (rows + group.rows > PARTITION_ROWS || bytes + group.uncompressedSize > PARTITION_BYTES) {
      partitions.push([]);
      rows = bytes = 0;
    }
    partitions[partitions.length - 1].push(group);
    rows += group.rows;
    bytes += group.uncompressedSize;
  }
  return partitions;
}

/** At least one run and at most `count`, with nearly equal numbers of rows. */
export function evenRuns(
  groups: readonly PlacedGroup[],
  count: number,
  canCut: (group: PlacedGroup) => boolean,
): Slice[][] {
  const runs: Slice[][] = [[]];
  let left = groups.reduce((rows, group) => rows + group.rows, 0);
  let remaining = Math.ceil(left / count);
  for (const group of groups) {
    for (let start = 0; start < group.rows;) {
      if (remaining <= 0) {
        remaining = Math.ceil(left / (count - runs.length));
        runs.push([]);
      }
      const length = Math.max(remaining, SHORTEST_SLICE);
      const isCut = start + length + SHORTEST_SLICE <= group.rows && canCut(group);
      const end = isCut ? start + length : group.rows;
      runs[runs.length - 1].push({ group, start, end });
      remaining -= end - start;
      left -= end - start;
      start = end;
    }
  }
  return runs;
}
