import { andThen, type Eventually, withResource } from "../../../base/eventually.ts";
import { MIB } from "../../../base/sizes.ts";
import { TopRows, type TopSpec } from "../../../compute/sort/top-k.ts";
import { type Layer, taskLayer } from "../../../graph/layer.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { Stream } from "../../../graph/stream.ts";
import { mergeInTree } from "../../../graph/tree.ts";
import { memoryLimit } from "../../../memory/budget.ts";
import type { Stage } from "../../../plan/stage.ts";
import type { Batch } from "../../../values/column.ts";
import { FrameExpr } from "../../plan/frame-expr.ts";
import { LIMIT } from "../../plan/head.ts";
import { KeepsColumns } from "../../plan/unary.ts";
import { emitRows } from "../emit.ts";
import type { Partition } from "../partition.ts";
import { orderText, type SortOrder, sortSpec } from "./keys.ts";
import { sortLayer } from "./sort-layers.ts";

/** Each task holds a few times this many rows. For more, a full sort is as quick, and it spills. */
export const LONGEST_TOP = 100_000;

const FAN_IN = 16;

/** So few rows are always held together. More may be too wide for that, which only running the tasks can tell. */
const ALWAYS_HELD = 128;

const LARGEST_CAPACITY = 256 * MIB;

/** Gives the first rows in order. If those pass its capacity, it gives the first rows of one stretch after another. */
export const TOP = defineOperation<TopSpec & { readonly capacity: number }>("frame.top", ({ params, inputs }) => {
  return new Stream<Batch>((sink) => {
    if (params.count === 0) return;
    return withResource(new TopRows(params, params.capacity), (top) => {
      let wantsMore = true;
      const flush = (): boolean => (wantsMore &&= top.flush((rows, order) => emitRows(rows, order, sink)));
      const drained = Stream.concat(inputs as Partition[]).drain((batch) => {
        top.add(batch);
        return params.count <= ALWAYS_HELD || !top.isFull || flush();
      });
      return andThen(drained, () => void flush());
    });
  });
});

/** The first rows of a sort, found without sorting the others. */
export class Top extends KeepsColumns {
  readonly name = "top";
  protected override readonly dependsOnOrder = true;
  readonly #spec: TopSpec;

  constructor(
    input: FrameExpr,
    readonly order: SortOrder,
    readonly count: number,
  ) {
    super(input, [order, count], order.by);
    this.#spec = { ...sortSpec("A sort", input.schema, order), count };
  }

  override get npartitions(): number {
    return 1;
  }

  override describe(): string {
    return `${this.count} ${orderText(this.order)}`;
  }

  lower(inputs: readonly Layer[], stage: Stage): Eventually<Layer> {
    const { name, count } = this;
    const capacity = Math.min(LARGEST_CAPACITY, memoryLimit() / 16);
    const step = { name, operation: TOP, params: { ...this.#spec, capacity } };
    const merged = mergeInTree(taskLayer({ ...step, size: inputs[0].size, inputs }), FAN_IN, name, step);
    if (count <= ALWAYS_HELD || stage.isDraft) return merged;
    return andThen(sortLayer(merged, this.#spec, 1, stage), ({ layer }) =>
      taskLayer({ name, size: 1, inputs: [layer], operation: LIMIT, params: count }),
    );
  }
}
