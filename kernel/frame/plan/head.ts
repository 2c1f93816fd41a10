import { eventually, type Eventually, type Steps, wait } from "../../base/eventually.ts";
import { sliceRows } from "../../compute/select/slice.ts";
import { type Held, heldLayer, keysOf, type Layer, taskLayer } from "../../graph/layer.ts";
import { defineOperation } from "../../graph/operation.ts";
import { Stream } from "../../graph/stream.ts";
import { joinRuns } from "../../graph/task-runs.ts";
import { leading } from "../../plan/leading.ts";
import type { Stage } from "../../plan/stage.ts";
import type { Batch } from "../../values/column.ts";
import type { Partition } from "../exec/partition.ts";
import { scaled } from "./estimates.ts";
import type { FrameExpr } from "./frame-expr.ts";
import { KeepsColumns } from "./unary.ts";
import { countRows, fetchAll, placedLayer } from "./positions.ts";
import { SLICE_ROWS } from "./slice.ts";
import type { Estimate } from "./source.ts";

/** The first rows of all of its inputs together. A stream stops reading once it has them. */
export const LIMIT = defineOperation<number>("frame.limit", ({ params: limit, inputs }) => {
  return new Stream<Batch>((sink) => {
    let left = limit;
    return Stream.concat(inputs as Partition[]).drain((batch) => {
      const rows = sliceRows(batch, 0, Math.min(left, batch.length));
      left -= rows.length;
      return (rows.length === 0 || sink(rows)) && left > 0;
    });
  });
});

/** The rows at one end of a frame, as one partition. It reads partitions in growing waves until it has enough. */
abstract class End extends KeepsColumns {
  protected override readonly dependsOnOrder = true;

  constructor(
    input: FrameExpr,
    readonly count: number,
  ) {
    super(input, [count]);
  }

  override get npartitions(): number {
    return 1;
  }

  override get isSorted(): boolean {
    return this.inputs[0].isSorted;
  }

  protected override estimateSize(): Estimate | undefined {
    const all = super.estimateSize();
    return all && all.rows > this.count ? scaled(all, this.count / all.rows) : all;
  }

  override describe(): string {
    return String(this.count);
  }
}

export class Head extends End {
  readonly name = "head";

  lower([input]: readonly Layer[], stage: Stage): Eventually<Layer> {
    return leading(this.name, input, this.count, LIMIT, stage);
  }
}

export class Tail extends End {
  readonly name = "tail";

  lower([input]: readonly Layer[], stage: Stage): Eventually<Layer> {
    if (this.count === 0) return taskLayer({ name: this.name, size: 1, operation: LIMIT, params: 0 });
    return stage.isDraft ? this.#lastRows(input) : eventually(this.#readWaves(input, stage));
  }

  *#readWaves(input: Layer, stage: Stage): Steps<Layer> {
    const keys = keysOf(input);
    let blocks: Held[] = [];
    let lengths: number[] = [];
    while (lengths.reduce((a, b) => a + b, 0) < this.count && keys.length > 0) {
      const wave = yield* wait(stage.run(keys.splice(-blocks.length - 1)));
      lengths = [...(yield* wait(fetchAll<number>(countRows(heldLayer(this.name, wave)), stage))), ...lengths];
      blocks = [...wave, ...blocks];
    }
    return this.#lastRows(heldLayer(this.name, blocks), lengths);
  }

  #lastRows(layer: Layer, lengths?: readonly number[]): Layer {
    const params = { start: -this.count, stop: undefined, step: 1 };
    return joinRuns(placedLayer({ name: this.name, operation: SLICE_ROWS, params }, layer, lengths), 1);
  }
}
