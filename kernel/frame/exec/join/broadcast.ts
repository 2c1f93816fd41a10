// A small side travels to each worker once, with the join's parameters. So the join reads only the large side, and is fused
// with the steps before and after it.
import { andThen, type Eventually, type Steps, wait } from "../../../base/eventually.ts";
import { BatchBuilder, copyBatches } from "../../../compute/select/concat.ts";
import { suitsDictionary } from "../../../compute/select/dictionaries.ts";
import { rowRange } from "../../../compute/select/take.ts";
import { type HeldLayer, type Layer, type Read, readsAll, taskLayer } from "../../../graph/layer.ts";
import type { Operation } from "../../../graph/operation.ts";
import { hold } from "../../../plan/hold.ts";
import type { Stage } from "../../../plan/stage.ts";
import type { Batch, Column } from "../../../values/column.ts";
import type { DataType } from "../../../values/types.ts";
import type { Keyed } from "../shuffle/numbered.ts";
import { estimateBytes, taskCapacity } from "../shuffle/sizes.ts";

export interface HeldSide extends Keyed {
  readonly layer: HeldLayer;
  readonly estimatedBytes: number;
}

export function holdSide(side: Keyed, stage: Stage): Eventually<HeldSide> {
  return andThen(hold(side.layer, stage), (layer) => ({
    ...side,
    layer,
    estimatedBytes: estimateBytes(layer, side.types),
  }));
}

/** A table of this size no longer fits the cache, but it spares the other side a shuffle. */
export function isSmall(bytes: number): boolean {
  return bytes <= 2 * taskCapacity();
}

export type Broadcast<Plan> = Plan & { readonly rows: Batch };

export function* broadcast<Plan>(
  name: string,
  operation: Operation<Broadcast<Plan>, undefined>,
  plan: Plan,
  { probe, build }: Record<"probe" | "build", Keyed>,
  stage: Stage,
): Steps<Layer> {
  const step = { name, size: probe.layer.size, operation };
  if (stage.isDraft) {
    // A drawing shows the small side as an input.
    const reads = (index: number): Read[] => [
      { input: 0, index },
      ...readsAll(build.layer).map((read) => ({ ...read, input: 1 })),
    ];
    const params = { ...plan, rows: buildRows([], build.types) };
    return taskLayer({ ...step, params, inputs: [probe.layer, build.layer], reads });
  }
  const { blocks } = yield* wait(hold(build.layer, stage));
  const partitions = yield* wait(stage.fetch(blocks));
  const params = { ...plan, rows: buildRows(partitions.flat() as Batch[], build.types) };
  return taskLayer({ ...step, params, inputs: [probe.layer] });
}

/** All the rows. Their text is dictionary-encoded, so that the result copies only codes. */
function buildRows(batches: readonly Batch[], types: readonly DataType[]): Batch {
  const builder = new BatchBuilder(types, true);
  for (const batch of batches) builder.append(batch);
  // A view would be sent with all of the builder's spare capacity.
  const [{ length, columns }] = copyBatches([builder.finish()]);
  return { length, columns: columns.map(asDictionary) };
}

function asDictionary(column: Column): Column {
  const { type, length, validity, values, offsets } = column;
  if (type.kind !== "string" || column.dictionary || !suitsDictionary(column)) return column;
  return { type, length, validity, values: rowRange(0, length), dictionary: { type, length, values, offsets } };
}
