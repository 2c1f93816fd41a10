// Cuts a sorted frame at labels.
import { DaskError } from "../../../base/errors.ts";
import { andThen, type Eventually, eventually, type Steps, wait } from "../../../base/eventually.ts";
import { firstWhere } from "../../../base/search.ts";
import { columnFromList } from "../../../compute/convert/from-values.ts";
import { sliceRows } from "../../../compute/select/slice.ts";
import { isValid } from "../../../compute/select/validity.ts";
import { type Layer, type Read, taskLayer } from "../../../graph/layer.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { Stream } from "../../../graph/stream.ts";
import { hold } from "../../../plan/hold.ts";
import type { Stage } from "../../../plan/stage.ts";
import type { Batch, Column } from "../../../values/column.ts";
import { type DataType, typeName } from "../../../values/types.ts";
import { partitionEnds } from "../../exec/partition-ends.ts";
import { mapBatches, type Partition } from "../../exec/partition.ts";
import type { Literal } from "../../expr/expression.ts";
import type { FrameExpr } from "../frame-expr.ts";
import { KeepsColumns } from "../unary.ts";
import { indexNames } from "../schema.ts";
import { canDivideBy, type SortKey, sortKeyReader, sortKeysOf } from "./labels.ts";
import { notSorted } from "./sorted.ts";

/** Bounds on the labels of one partition, both included. */
export interface Extent {
  readonly partition: number;
  readonly first: SortKey;
  readonly last: SortKey;
}

interface Cut {
  readonly from: SortKey;
  readonly to: SortKey;
  readonly isFirst: boolean;
  readonly isLast: boolean;
}

export const CUT_AT_LABELS = defineOperation<undefined, Cut>("frame.cut-at-labels", ({ arg, inputs }) =>
  mapBatches(Stream.concat(inputs as Partition[]), [], (batch) => {
    const read = sortKeyReader(batch.columns[0]);
    const start = firstWhere(batch.length, (row) => read(row) >= arg.from);
    const end = firstWhere(batch.length, (row) => (arg.isLast ? read(row) > arg.to : read(row) >= arg.to));
    if ((arg.isFirst && start > 0) || (arg.isLast && end < batch.length)) {
      throw new DaskError("The index has labels outside the divisions. Widen the divisions, or filter those rows out.");
    }
    return sliceRows(batch, start, end);
  }),
);

export interface Survey {
  readonly held: Layer;
  /** For each partition that has rows, with its two labels. Absent if a label is missing. */
  readonly extents: readonly (Extent & { readonly ends: Column })[] | undefined;
}

/** Computes a sorted frame, and finds which labels each partition has. */
export function* survey(layer: Layer, stage: Stage): Steps<Survey> {
  const held = yield* wait(hold(layer, stage));
  const found = yield* wait(partitionEnds(held, { columns: [0] }, stage));
  if (found.some((ends) => ends?.length && !isValid(ends.columns[0], 1))) return { held, extents: undefined };
  const extents = extentsOf(found);
  if (!followEachOther(extents)) throw notSorted();
  return { held, extents };
}

/** Of the partitions that have rows, from their first and last. */
export function extentsOf(found: readonly (Batch | null)[]): (Extent & { readonly ends: Column })[] {
  return found.flatMap((rows, partition) => {
    if (!rows?.length) return [];
    const [first, last] = sortKeysOf(rows.columns[0]);
    return [{ partition, first, last, ends: rows.columns[0] }];
  });
}

export function followEachOther(extents: readonly Extent[]): boolean {
  return extents.every(({ first }, at) => at === 0 || first >= extents[at - 1].last);
}

/** Each new partition reads only the old ones that may have its labels. */
export function cutAtLabels(input: Layer, extents: readonly Extent[], divisions: Column): Layer {
  const keys = sortKeysOf(divisions);
  const size = keys.length - 1;
  const arg = (at: number): Cut => ({ from: keys[at], to: keys[at + 1], isFirst: at === 0, isLast: at === size - 1 });
  const reads = (at: number): Read[] => {
    const { from, to, isFirst, isLast } = arg(at);
    const start = isFirst ? 0 : firstWhere(extents.length, (each) => extents[each].last >= from);
    const end = isLast ? extents.length : firstWhere(extents.length, (each) => extents[each].first >= to);
    return extents.slice(start, end).map(({ partition }) => ({ input: 0, index: partition }));
  };
  return taskLayer({ name: "divide", size, inputs: [input], reads, arg, operation: CUT_AT_LABELS, params: undefined });
}

/** A sorted frame with other divisions. */
export class Divide extends KeepsColumns {
  readonly name = "divide";
  protected override readonly dependsOnOrder = true;
  /** Absent until the index's type is known. */
  readonly #divisions: Column | undefined;

  /** @param labels A user's list, or a column of divisions, which needs no check. */
  constructor(
    input: FrameExpr,
    readonly labels: readonly Literal[] | Column,
  ) {
    super(input, [labels], indexNames(input.schema));
    this.#divisions = isColumn(labels) ? labels : divisionsOf(labels, input.schema.fields[0].type);
  }

  override get npartitions(): number {
    return this.labels.length - 1;
  }

  override get isSorted(): boolean {
    return true;
  }

  override get divisions(): Column | undefined {
    return this.#divisions;
  }

  override passesFilter(name: string): string {
    return name;
  }

  override get token(): undefined {
    return undefined;
  }

  lower([input]: readonly Layer[], stage: Stage): Eventually<Layer> {
    const [old, divisions] = [this.inputs[0].divisions, this.#divisions];
    if (old && divisions) {
      const keys = sortKeysOf(old);
      if (onlyWidens(keys, sortKeysOf(divisions))) return input;
      const extents = keys.slice(1).map((last, partition) => ({ partition, first: keys[partition], last }));
      return cutAtLabels(input, extents, divisions);
    }
    if (stage.isDraft) return input;
    return andThen(eventually(survey(input, stage)), ({ held, extents }) => {
      if (extents && divisions) return cutAtLabels(held, extents, divisions);
      throw new DaskError("The index has missing labels, which fit no division. Drop those rows first.");
    });
  }
}

function isColumn(labels: readonly Literal[] | Column): labels is Column {
  return typeof labels === "object" && labels !== null && "type" in labels;
}

function divisionsOf(labels: readonly Literal[], type: DataType): Column | undefined {
  if (!Array.isArray(labels) || labels.length < 2)
    throw new DaskError("divisions takes a list of at least two labels.");
  if (type.kind === "unknown" || type.kind === "null") return undefined;
  if (!canDivideBy(type)) throw new DaskError(`An index of ${typeName(type)} cannot have divisions.`);
  const divisions = columnFromList(labels, type);
  const keys = sortKeysOf(divisions);
  const isOutOfOrder = (key: SortKey, at: number): boolean =>
    at === keys.length - 1 ? key < keys[at - 1] : key <= keys[at - 1];
  if (!divisions.validity && !keys.some(isOutOfOrder)) return divisions;
  throw new DaskError("divisions must rise, and have no missing label. Only the last two may be equal.");
}

/** Whether new divisions leave every row in its partition. */
function onlyWidens(old: readonly SortKey[], keys: readonly SortKey[]): boolean {
  const last = old.length - 1;
  const agrees = (key: SortKey, at: number): boolean =>
    at === 0 ? key <= old[0] : at === last ? key >= old[last] : key === old[at];
  return keys.length === old.length && keys.every(agrees);
}
