import { DaskError } from "../../base/errors.ts";
import { rowRange, take } from "../../compute/select/take.ts";
import { type Layer, type Read, readsAll, taskLayer } from "../../graph/layer.ts";
import { CONCATENATE } from "../../graph/task-runs.ts";
import { leadingOfEach } from "../../plan/leading.ts";
import type { Column } from "../../values/column.ts";
import { scaled } from "./estimates.ts";
import type { FrameExpr } from "./frame-expr.ts";
import { LIMIT } from "./head.ts";
import { KeepsColumns } from "./unary.ts";
import type { Estimate } from "./source.ts";

/** The partitions from `start` up to `end`. The others are never computed. */
export class Partitions extends KeepsColumns {
  readonly name = "partitions";

  /** @param limit How many rows of each are wanted, so that a reader can stop there. */
  constructor(
    input: FrameExpr,
    readonly start: number,
    readonly end: number,
    readonly limit = Infinity,
  ) {
    super(input, [start, end, limit]);
  }

  override get npartitions(): number {
    return this.end - this.start;
  }

  override get lengths(): readonly number[] | undefined {
    return this.inputs[0].lengths?.slice(this.start, this.end).map((length) => Math.min(length, this.limit));
  }

  override get isSorted(): boolean {
    return this.inputs[0].isSorted;
  }

  override get divisions(): Column | undefined {
    const { divisions } = this.inputs[0];
    return divisions && take(divisions, rowRange(this.start, this.end + 1));
  }

  protected override estimateSize(): Estimate | undefined {
    const { estimate, npartitions } = this.inputs[0];
    return scaled(estimate, this.npartitions / npartitions);
  }

  override get seesPartitions(): boolean {
    return true;
  }

  override describe(): string {
    return `${this.start}:${this.end}`;
  }

  override get token(): string {
    return `${this.describe()}:${this.limit}`;
  }

  override limitedTo(limit: number): Partitions | undefined {
    return limit < this.limit ? new Partitions(this.inputs[0], this.start, this.end, limit) : undefined;
  }

  /** A plan that depends on the data may make fewer partitions than it said, or more. The last one has any that are over. */
  lower([whole]: readonly Layer[]): Layer {
    const { name, start, limit, npartitions: size } = this;
    const input = limit === Infinity ? whole : leadingOfEach("head", whole, limit, LIMIT);
    if (size === input.size && size === this.inputs[0].npartitions) return input;
    const border = (at: number): number => (at === this.inputs[0].npartitions ? input.size : Math.min(at, input.size));
    const reads = (at: number): Read[] => readsAll(input, border(start + at), border(start + at + 1));
    return taskLayer({ name, size, inputs: [input], reads, operation: CONCATENATE, params: undefined });
  }
}

export function getPartition(frame: FrameExpr, index: number): FrameExpr {
  if (Number.isInteger(index) && index >= 0 && index < frame.npartitions)
    return new Partitions(frame, index, index + 1);
  throw new DaskError(`There is no partition ${index}. They are numbered from 0 to ${frame.npartitions - 1}.`);
}
