import { DaskError } from "../../../base/errors.ts";
import { sortValues } from "../../exec/sort/sort.ts";
import type { Literal } from "../../expr/expression.ts";
import { whenKnown } from "../deferred.ts";
import type { FrameExpr } from "../frame-expr.ts";
import { Project, unchanged } from "../project.ts";
import { columnNames, indexNames } from "../schema.ts";
import { Divide } from "./divide.ts";
import { canDivideBy } from "./labels.ts";
import { repartition } from "./repartition.ts";
import { Sorted } from "./sorted.ts";

export interface SetIndexOptions {
  /** Whether the rows are in the column's order already, so that none has to move. That is checked as they are read. */
  readonly sorted?: boolean;
  /** The first label of each partition, and then the last label of all. By default they come from a sample. */
  readonly divisions?: readonly Literal[];
  /** As many as the frame has, unless given. */
  readonly npartitions?: number;
}

/** Makes columns the index, in place of the old one, and sorts the rows by them. */
export function setIndex(frame: FrameExpr, names: readonly string[], options: SetIndexOptions): FrameExpr {
  const { sorted = false, divisions, npartitions } = options;
  if (names.length === 0) throw new DaskError("setIndex needs the name of a column.");
  if (divisions && (names.length > 1 || npartitions !== undefined)) {
    throw new DaskError("divisions goes with one column, and not with npartitions.");
  }
  return whenKnown([frame], (known) => {
    const others = columnNames(known.schema).filter((name) => !names.includes(name));
    const indexed = new Project(known, [...names, ...others].map(unchanged), names.length);
    const cut = npartitions === undefined ? indexed : repartition(indexed, { npartitions });
    const inOrder = cut.isSorted ? cut : sortedByIndex(cut, sorted);
    return divisions ? new Divide(inOrder, divisions) : inOrder;
  });
}

/** A claim that cannot be checked cheaply is not relied on. */
function sortedByIndex(frame: FrameExpr, isClaimed: boolean): FrameExpr {
  const keys = indexNames(frame.schema);
  if (isClaimed && keys.length === 1 && canDivideBy(frame.schema.fields[0].type)) return new Sorted(frame, true);
  return new Sorted(sortValues(frame, keys), false);
}
