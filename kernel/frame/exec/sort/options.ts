// The arguments of the methods that order rows or pick among them.
import { checkCount, DaskError } from "../../../base/errors.ts";
import { whenKnown } from "../../plan/deferred.ts";
import type { FrameExpr } from "../../plan/frame-expr.ts";
import { checkPartitions } from "../../plan/index/repartition.ts";
import { columnNames } from "../../plan/schema.ts";
import { dropDuplicates, type Keep } from "../shuffle/distinct.ts";
import { Shuffle } from "../shuffle/shuffle.ts";
import { type Names, namesIn } from "./keys.ts";
import { firstInOrder, sortValues } from "./sort.ts";

export interface SortOptions {
  /** For all the columns, or for each. True unless given. */
  readonly ascending?: boolean | readonly boolean[];
}

export interface DuplicateOptions<Name = string> {
  /** The columns to compare: all of them unless given. */
  readonly subset?: Names<Name>;
  /** "first" unless given. With `false`, no row of a repeated key stays. */
  readonly keep?: Keep;
}

export interface ShuffleOptions {
  /** As many as the frame has, unless given. */
  readonly npartitions?: number;
}

/** A series names no column, and is ordered by its only one. */
export const ITS_COLUMN = Symbol("its column");

type By = Names | typeof ITS_COLUMN;

function withKeys(frame: FrameExpr, by: By, build: (frame: FrameExpr, names: string[]) => FrameExpr): FrameExpr {
  const names = by === ITS_COLUMN ? undefined : namesIn(by);
  return whenKnown([frame], (known) => build(known, names ?? columnNames(known.schema)));
}

export function sorted(frame: FrameExpr, by: By, options: SortOptions = {}): FrameExpr {
  const { ascending = true } = options;
  return withKeys(frame, by, (known, names) => {
    const each = typeof ascending === "boolean" ? names.map(() => ascending) : [...ascending];
    if (each.length === names.length) return sortValues(known, names, each);
    throw new DaskError(`ascending must be true or false, or a list of ${names.length} of those: one for each column.`);
  });
}

export function extremes(frame: FrameExpr, count: number, by: By, ascending: boolean): FrameExpr {
  checkCount("The number of rows", count);
  return withKeys(frame, by, (known, names) =>
    firstInOrder(known, { by: names, ascending: names.map(() => ascending) }, count),
  );
}

export function withoutDuplicates(frame: FrameExpr, options: DuplicateOptions = {}): FrameExpr {
  const { subset, keep = "first" } = options;
  const names = subset === undefined ? undefined : namesIn(subset);
  return whenKnown([frame], (known) => dropDuplicates(known, names, keep));
}

export function shuffled(frame: FrameExpr, on: Names, options: ShuffleOptions = {}): FrameExpr {
  const size = options.npartitions === undefined ? undefined : checkPartitions(options.npartitions);
  return withKeys(frame, on, (known, names) => new Shuffle(known, names, size, true));
}
