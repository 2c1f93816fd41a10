import { andThen, type Eventually, withResource } from "../../../base/eventually.ts";
import { Arena, withScratch } from "../../../compute/runtime/arena.ts";
import { batchBytes } from "../../../compute/select/batch-buffer.ts";
import { IdCounts } from "../../../compute/select/ids.ts";
import { type HeldLayer, type Layer, taskLayer } from "../../../graph/layer.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { type Sink, Stream } from "../../../graph/stream.ts";
import { hold } from "../../../plan/hold.ts";
import type { Stage } from "../../../plan/stage.ts";
import type { Batch } from "../../../values/column.ts";
import { FrameExpr } from "../../plan/frame-expr.ts";
import { columnNames } from "../../plan/schema.ts";
import { KeepsColumns } from "../../plan/unary.ts";
import { emitAscending } from "../emit.ts";
import { type Partition, pickColumns } from "../partition.ts";
import { keyPositions, namesText } from "../sort/keys.ts";
import { backInOrder, numbered } from "./numbered.ts";
import { RowIds } from "./row-ids.ts";
import {
  defineShuffledOperation,
  drainStored,
  evenStarts,
  gathered,
  overShufflePartitions,
} from "./shuffle-partitions.ts";
import { shuffleByKeys } from "./shuffle.ts";
import { estimateBytes, ROW_OVERHEAD, shufflePartitionsEach, taskCapacity, typesOf } from "./sizes.ts";

/** Which of the rows with equal keys stays. With `false`, none does. */
export type Keep = "first" | "last" | false;

interface DistinctParams {
  readonly keys: readonly number[];
  readonly keep: Keep;
}

/** Drops the repeats that a table of bounded size can find, so that few rows are shuffled if there are few keys. */
export const THIN_DUPLICATES = defineOperation<{ readonly keys: readonly number[]; readonly capacity: number }>(
  "frame.thin-duplicates",
  ({ params, inputs }) =>
    new Stream<Batch>((sink) =>
      withResource(new RowIds(), (table) => {
        let [known, bytes] = [0, 0];
        return (inputs[0] as Partition).drain((batch) => {
          if (bytes > params.capacity) return sink(batch);
          if (batch.length === 0) return true;
          const keys = pickColumns(batch, params.keys);
          const wantsMore = emitFirsts(batch, keys, table, sink);
          bytes += (table.count - known) * (ROW_OVERHEAD + batchBytes(keys) / batch.length);
          known = table.count;
          return wantsMore;
        });
      }),
    ),
);

/** Counts each key's rows, then reads them again. Only the keys are held, so a key may have any number of rows. */
export const DROP_DUPLICATES = defineShuffledOperation<DistinctParams>(
  "frame.drop-duplicates",
  ({ keys, keep }, [rows]) =>
    new Stream((sink) => {
      using table = new RowIds();
      if (keep === "first") {
        drainStored(rows, (batch) => emitFirsts(batch, pickColumns(batch, keys), table, sink));
        return;
      }
      using arena = new Arena();
      const counts = new IdCounts(arena.allocate);
      const count = (step: number, most: number, onKept?: Sink<Batch>): boolean =>
        drainStored(rows, (batch) =>
          withScratch((allocate) => {
            const ids = table.of(pickColumns(batch, keys), allocate);
            counts.reserve(table.count);
            const kept = counts.step(ids, step, most, allocate);
            return !onKept || emitAscending(batch, kept, allocate, onKept);
          }),
        );
      count(1, 0);
      // A key's last row brings its count back to 0.
      if (keep === "last") count(-1, 0, sink);
      else count(0, 1, sink);
    }),
);

function emitFirsts(batch: Batch, keys: Batch, table: RowIds, sink: Sink<Batch>): boolean {
  return withScratch((allocate) => emitAscending(batch, table.firstRows(keys, allocate), allocate, sink));
}

/** Missing values count as equal. The rows that stay keep their order. */
export function dropDuplicates(frame: FrameExpr, subset: readonly string[] | undefined, keep: Keep): FrameExpr {
  return new DropDuplicates(frame, subset ?? columnNames(frame.schema), keep);
}

class DropDuplicates extends KeepsColumns {
  readonly name = "drop-duplicates";
  readonly #params: DistinctParams;

  constructor(
    input: FrameExpr,
    readonly subset: readonly string[],
    readonly keep: Keep,
  ) {
    super(input, [subset, keep], subset);
    this.#params = { keys: keyPositions("dropDuplicates", input.schema, subset), keep };
  }

  override get isSorted(): boolean {
    return this.inputs[0].isSorted;
  }

  override describe(): string {
    return `${namesText(this.subset)} keep ${this.keep}`;
  }

  override passesFilter(name: string): string | undefined {
    return this.subset.includes(name) ? name : undefined;
  }

  override needsOrder(_input: number, isWanted: boolean): boolean {
    return isWanted || this.keep !== false;
  }

  lower(inputs: readonly Layer[], stage: Stage): Eventually<Layer> {
    const params = { keys: this.#params.keys, capacity: taskCapacity() };
    const thin = { name: "thin-duplicates", size: inputs[0].size, inputs, operation: THIN_DUPLICATES, params };
    const rows = this.keep === "first" ? taskLayer(thin) : inputs[0];
    if (stage.isDraft) return this.#dropIn(gathered(rows), stage);
    return andThen(hold(rows, stage), (held) => this.#lowerHeld(held, stage));
  }

  #lowerHeld(held: HeldLayer, stage: Stage): Eventually<Layer> {
    const [types, { keys }] = [typesOf(this.schema), this.#params];
    // Only the keys are held, and not the rows.
    const count = shufflePartitionsEach(estimateBytes(held, types) / 2, 1);
    if (count === 1) return this.#dropIn(gathered(held), stage);
    const rows = numbered({ layer: held, types, keys });
    const layer = this.#dropIn(shuffleByKeys(rows.layer, rows.types, keys, count), stage, count);
    return backInOrder({ layer, types: rows.types }, types.length, this.npartitions, stage);
  }

  #dropIn(shuffled: Layer, { workers }: Stage, size = this.npartitions): Layer {
    const step = { name: this.name, operation: DROP_DUPLICATES, params: this.#params };
    return overShufflePartitions({ ...step, sides: [shuffled], starts: evenStarts(size, shuffled.size), workers });
  }
}
