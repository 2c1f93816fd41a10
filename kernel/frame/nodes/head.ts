import { type Held, heldLayer, keysOf, type Layer, readsAll, taskLayer } from "../../graph/layer.ts";
import { defineOperation } from "../../graph/operation.ts";
import { Stream } from "../../graph/stream.ts";
import type { Stage } from "../../plan/stage.ts";
import type { Batch } from "../../values/column.ts";
import { firstRows } from "../../values/take.ts";
import type { FrameExpr } from "../frame-expr.ts";
import type { Partition } from "../partition.ts";
import { KeepsColumns } from "./keeps-columns.ts";

/** The first rows of all of its inputs together. A stream stops reading once it has them. */
export const LIMIT = defineOperation<number>("frame.limit", ({ params: limit, inputs }) => {
  return new Stream<Batch>((sink) => {
    let left = limit;
    return Stream.concat(inputs as Partition[]).drain((batch) => {
      const rows = firstRows(batch, left);
      left -= rows.length;
      return sink(rows) && left > 0;
    });
  });
});

/** The first rows. It reads partitions in growing waves until it has enough. */
export class Head extends KeepsColumns {
  readonly name = "head";

  constructor(
    input: FrameExpr,
    readonly count: number,
  ) {
    super(input);
  }

  override get npartitions(): number {
    return 1;
  }

  override describe(): string {
    return String(this.count);
  }

  withInputs([input]: readonly FrameExpr[]): Head {
    return new Head(input, this.count);
  }

  async lower(inputs: readonly Layer[], stage: Stage): Promise<Layer> {
    const limit = { name: this.name, operation: LIMIT, params: this.count };
    const keys = keysOf(taskLayer({ ...limit, size: inputs[0].size, inputs }));
    const blocks: Held[] = [];
    for (let rows = 0; rows < this.count && blocks.length < keys.length;) {
      const wave = await stage.run(keys.slice(blocks.length, 2 * blocks.length + 1));
      for (const batch of (await stage.fetch(wave)).flat() as Batch[]) rows += batch.length;
      for (const block of wave) blocks.push(block);
    }
    const held = heldLayer(this.name, blocks);
    return taskLayer({ ...limit, size: 1, inputs: [held], reads: () => readsAll(held) });
  }
}
