import { andThen, eventually, type Eventually, type Steps, wait } from "../../base/eventually.ts";
import { type Held, heldLayer, keysOf, type Layer, readsAll, taskLayer } from "../../graph/layer.ts";
import { defineOperation } from "../../graph/operation.ts";
import { joinRuns } from "../../graph/runs.ts";
import { Stream } from "../../graph/stream.ts";
import type { Stage } from "../../plan/stage.ts";
import type { Batch } from "../../values/column.ts";
import { sliceRows } from "../../values/slice.ts";
import type { FrameExpr } from "../frame-expr.ts";
import type { Partition } from "../partition.ts";
import { countRows, fetchAll, placedLayer } from "../positions.ts";
import type { Estimate } from "../source.ts";
import { KeepsColumns } from "./keeps-columns.ts";
import { SLICE_ROWS } from "./slice.ts";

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
  constructor(
    input: FrameExpr,
    readonly count: number,
  ) {
    super(input);
  }

  override get npartitions(): number {
    return 1;
  }

  override get isSorted(): boolean {
    return this.inputs[0].isSorted;
  }

  override get estimate(): Estimate | undefined {
    const all = super.estimate;
    return all && all.rows > this.count ? { rows: this.count, bytes: (all.bytes * this.count) / all.rows } : all;
  }

  override describe(): string {
    return String(this.count);
  }

  override get token(): string {
    return this.describe();
  }

  override needsOrder(): boolean {
    return true;
  }

  /** The blocks at one end of the layer that have enough rows, in the layer's order, and their lengths. */
  protected *gather(layer: Layer, stage: Stage, end: "first" | "last"): Steps<[Layer, number[]]> {
    const keys = end === "first" ? keysOf(layer) : keysOf(layer).reverse();
    let blocks: Held[] = [];
    let lengths: number[] = [];
    while (lengths.reduce((a, b) => a + b, 0) < this.count && blocks.length < keys.length) {
      const wave = yield* wait(stage.run(keys.slice(blocks.length, 2 * blocks.length + 1)));
      lengths = lengths.concat(yield* wait(fetchAll<number>(countRows(heldLayer(this.name, wave)), stage)));
      blocks = blocks.concat(wave);
    }
    if (end === "last") for (const list of [blocks, lengths]) list.reverse();
    return [heldLayer(this.name, blocks), lengths];
  }
}

export class Head extends End {
  readonly name = "head";

  withInputs([input]: readonly FrameExpr[]): Head {
    return new Head(input, this.count);
  }

  lower(inputs: readonly Layer[], stage: Stage): Eventually<Layer> {
    const limit = { name: this.name, operation: LIMIT, params: this.count };
    const each = taskLayer({ ...limit, size: inputs[0].size, inputs });
    const ofAll = (layer: Layer, end?: number): Layer =>
      taskLayer({ ...limit, size: 1, inputs: [layer], reads: () => readsAll(layer, 0, end) });
    if (each.size === 1) return each;
    if (stage.isDraft) return ofAll(each, 1);
    return andThen(eventually(this.gather(each, stage, "first")), ([held]) => ofAll(held));
  }
}

export class Tail extends End {
  readonly name = "tail";

  withInputs([input]: readonly FrameExpr[]): Tail {
    return new Tail(input, this.count);
  }

  lower([input]: readonly Layer[], stage: Stage): Eventually<Layer> {
    const { name, count } = this;
    if (count === 0) return taskLayer({ name, size: 1, operation: LIMIT, params: 0 });
    const step = { name, operation: SLICE_ROWS, params: { start: -count, stop: undefined, step: 1 } };
    const cut = (layer: Layer, lengths?: number[]): Layer => joinRuns(placedLayer(step, layer, lengths), 1);
    return stage.isDraft
      ? cut(input)
      : andThen(eventually(this.gather(input, stage, "last")), (found) => cut(...found));
  }
}
