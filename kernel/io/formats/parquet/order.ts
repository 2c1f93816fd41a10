// Works out from footers how the rows lie along the stored index.
import { sliceColumn } from "../../../compute/select/slice.ts";
import { isValid } from "../../../compute/select/validity.ts";
import { canDivideBy, joinLabels, sortKeysOf } from "../../../frame/plan/index/labels.ts";
import type { Column } from "../../../values/column.ts";
import { isFloat } from "../../../values/numeric-types.ts";
import { hasOwnOrder } from "../../../values/types.ts";
import type { Dataset, PlacedGroup } from "./dataset.ts";
import { extentsOf } from "./statistics.ts";

export interface Order {
  readonly isSorted: boolean;
  readonly divisions?: Column;
}

const UNORDERED: Order = { isSorted: false };

/** Statistics only bound a row group, so the order within each has to be stated too. */
export function knownOrder(dataset: Dataset, partitions: readonly (readonly PlacedGroup[])[]): Order {
  const isSorted = (group: PlacedGroup): boolean => {
    const provider = dataset.provider(group.file, 0);
    if (provider.kind !== "stored") return provider.kind === "range" && provider.range.step > 0;
    const { firstLeaf, type } = provider.column;
    const first = group.sortedBy?.at(0);
    // Statistics do not show a NaN, which is a missing label.
    return first?.leaf === firstLeaf && !first.isDescending && !isFloat(type.kind);
  };
  const hasIndex = dataset.schema.indexLevels === 1;
  return hasIndex && partitions.every((groups) => groups.every(isSorted))
    ? orderIfSorted(dataset, partitions)
    : UNORDERED;
}

/** What holds if the rows of each row group are in order. */
export function orderIfSorted(dataset: Dataset, partitions: readonly (readonly PlacedGroup[])[]): Order {
  const { indexLevels, fields } = dataset.schema;
  const groups = partitions.flat();
  if (indexLevels !== 1 || groups.length === 0 || !canDivideBy(fields[0].type)) return UNORDERED;
  if (hasOwnOrder(fields[0].type)) return UNORDERED;
  const { columns, nulls } = extentsOf(dataset, groups, 0);
  const [least, greatest] = columns.map(sortKeysOf);
  const follows = (_: PlacedGroup, at: number): boolean =>
    nulls[at] === 0 &&
    columns.every((bounds) => isValid(bounds, at)) &&
    least[at] <= greatest[at] &&
    (at === 0 || greatest[at - 1] <= least[at]);
  if (!groups.every(follows)) return UNORDERED;

  let next = 0;
  const starts = partitions.map(({ length }) => (next += length) - length);
  // Equal labels must not lie on both sides of a division.
  if (starts.some((at) => at > 0 && greatest[at - 1] === least[at])) return { isSorted: true };
  const last = sliceColumn(columns[1], groups.length - 1, groups.length);
  return { isSorted: true, divisions: joinLabels([...starts.map((at) => sliceColumn(columns[0], at, at + 1)), last]) };
}
