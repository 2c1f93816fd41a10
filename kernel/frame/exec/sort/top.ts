import { andThen } from "../../../base/eventually.ts";
import { withScratch } from "../../../compute/runtime/arena.ts";
import { BatchBuilder } from "../../../compute/select/concat.ts";
import { rowRange, takeRows } from "../../../compute/select/take.ts";
import { locateRows, sortedRows } from "../../../compute/sort/sort.ts";
import { type Layer, taskLayer } from "../../../graph/layer.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { Stream } from "../../../graph/stream.ts";
import { mergeInTree } from "../../../graph/tree.ts";
import type { Allocate } from "../../../values/allocate.ts";
import type { Batch } from "../../../values/column.ts";
import type { Schema } from "../../../values/types.ts";
import { FrameExpr } from "../../plan/frame-expr.ts";
import { type Partition, pickColumns } from "../partition.ts";
import { orderText, type SortOrder, sortSpec } from "./keys.ts";
import type { SortSpec } from "./ranges.ts";

/** Each task holds a few times this many rows. For more, a full sort is as quick, and it spills. */
export const LONGEST_TOP = 100_000;

const FAN_IN = 16;

/** The rows that are sorted to find the first bar. */
const FIRST_LOOK = 2048;

type TopSpec = SortSpec & { readonly count: number };

/** The best rows so far. Once it has enough, a row must come before the last of them to be looked at again. */
class Leaders {
  readonly #rows: BatchBuilder;
  #bar: Batch | undefined;

  constructor(private readonly spec: TopSpec) {
    this.#rows = new BatchBuilder(spec.types, true);
  }

  add(batch: Batch, allocate: Allocate): void {
    const { keys, ascending, count } = this.spec;
    const taken = this.#bar ? 0 : Math.min(batch.length, Math.max(2 * count, FIRST_LOOK));
    this.#admit(batch, rowRange(0, taken));
    if (taken === batch.length) return;
    const rows = locateRows(pickColumns(batch, keys), this.#bar as Batch, ascending, allocate);
    let passed = 0;
    for (let row = taken; row < batch.length; row++) if (rows[row] === 0) rows[passed++] = row;
    this.#admit(batch, rows.subarray(0, passed));
  }

  #admit(batch: Batch, rows: Int32Array): void {
    const { keys, count } = this.spec;
    this.#rows.append(batch, rows);
    if (this.#rows.length < 2 * count) return;
    const best = this.best();
    this.#bar = takeRows(pickColumns(best, keys), rowRange(count - 1, count));
    this.#rows.clear();
    this.#rows.append(best);
  }

  best(): Batch {
    const { keys, ascending, count } = this.spec;
    const all = this.#rows.finish();
    return takeRows(all, sortedRows(pickColumns(all, keys), ascending).subarray(0, count));
  }
}

export const TOP = defineOperation<TopSpec>("frame.top", ({ params, inputs }) => {
  return new Stream<Batch>((sink) => {
    if (params.count === 0) return;
    const leaders = new Leaders(params);
    const drained = Stream.concat(inputs as Partition[]).drain((batch) => {
      withScratch((allocate) => leaders.add(batch, allocate));
      return true;
    });
    return andThen(drained, () => {
      const best = leaders.best();
      if (best.length > 0) sink(best);
    });
  });
});

/** The first rows of a sort, found without sorting the others. */
export class Top extends FrameExpr {
  readonly name = "top";
  readonly schema: Schema;
  readonly #spec: TopSpec;

  constructor(
    input: FrameExpr,
    readonly order: SortOrder,
    readonly count: number,
  ) {
    super([input]);
    this.schema = input.schema;
    this.#spec = { ...sortSpec("A sort", input.schema, order), count };
  }

  override get npartitions(): number {
    return 1;
  }

  override describe(): string {
    return `${this.count} ${orderText(this.order)}`;
  }

  override get token(): string {
    return this.describe();
  }

  override needsOrder(): boolean {
    return true;
  }

  withInputs([input]: readonly FrameExpr[]): Top {
    return new Top(input, this.order, this.count);
  }

  needs(wanted: ReadonlySet<string>): string[] {
    return [...wanted, ...this.order.by];
  }

  narrowed(inputs: readonly FrameExpr[]): Top {
    return this.withInputs(inputs);
  }

  lower(inputs: readonly Layer[]): Layer {
    const step = { name: this.name, operation: TOP, params: this.#spec };
    return mergeInTree(taskLayer({ ...step, size: inputs[0].size, inputs }), FAN_IN, this.name, step);
  }
}
