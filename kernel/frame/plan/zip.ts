import { DaskError } from "../../base/errors.ts";
import { eventually, type Eventually, type Steps, wait } from "../../base/eventually.ts";
import { firstWhere } from "../../base/search.ts";
import { sliceRows } from "../../compute/select/slice.ts";
import { type Layer, type Read, readsAll, taskLayer } from "../../graph/layer.ts";
import { defineOperation } from "../../graph/operation.ts";
import { type StoredStream, Stream } from "../../graph/stream.ts";
import { hold } from "../../plan/hold.ts";
import type { Stage } from "../../plan/stage.ts";
import type { Batch } from "../../values/column.ts";
import type { Schema } from "../../values/types.ts";
import type { Partition } from "../exec/partition.ts";
import { FrameExpr } from "./frame-expr.ts";
import { lengthsOf, offsetsOf } from "./positions.ts";
import { fieldIndex, makeSchema } from "./schema.ts";

/** Puts beside each row of its first input the next row of the others, after skipping as many as its argument says. */
export const ZIP = defineOperation<undefined, number>("frame.zip", ({ arg: skipped, inputs: [left, ...others] }) => {
  const rights = (others as StoredStream<Batch>[]).flatMap((partition) => partition.parts());
  return zip(left as Partition, rights, skipped);
});

export function zip(left: Partition, rights: readonly Batch[], skipped = 0): Partition {
  return new Stream<Batch>((sink) => {
    let [at, used] = [0, skipped];
    return left.drain((batch) => {
      for (let row = 0; row < batch.length;) {
        while (used >= rights[at].length) used -= rights[at++].length;
        const length = Math.min(batch.length - row, rights[at].length - used);
        const sides = [sliceRows(batch, row, row + length), sliceRows(rights[at], used, used + length)];
        if (!sink({ length, columns: sides.flatMap((side) => side.columns) })) return false;
        row += length;
        used += length;
      }
      return true;
    });
  });
}

/** Pairs the rows of two layers by position. The result has the partitions of the first. */
export function zipUneven(name: string, inputs: readonly Layer[], lengths: readonly (readonly number[])[]): Layer {
  const [left, right] = lengths.map(offsetsOf);
  const first = (at: number): number => firstWhere(right.length, (each) => right[each] > left[at]) - 1;
  const reads = (at: number): Read[] => {
    const end = Math.max(
      first(at),
      firstWhere(right.length - 1, (each) => right[each] >= left[at + 1]),
    );
    return [{ input: 0, index: at }, ...readsAll(inputs[1], first(at), end).map(({ index }) => ({ input: 1, index }))];
  };
  const arg = (at: number): number => left[at] - right[first(at)];
  return taskLayer({ name, size: inputs[0].size, inputs, reads, arg, operation: ZIP, params: undefined });
}

/** The fields of one frame, and then those of another, which has other names and no index. */
export abstract class SideBySide extends FrameExpr {
  readonly schema: Schema;
  protected override readonly dependsOnOrder = true;

  constructor(left: FrameExpr, right: FrameExpr) {
    super([left, right]);
    this.schema = makeSchema([...left.schema.fields, ...right.schema.fields], left.schema.indexLevels);
  }

  override needs(wanted: ReadonlySet<string>, input: number): string[] {
    return [...wanted].filter((name) => fieldIndex(this.inputs[input].schema, name) !== undefined);
  }
}

/** The earliest frame that has the same rows in the same places. */
export function firstWithSameRows(frame: FrameExpr): FrameExpr {
  while (frame.keepsRows) [frame] = frame.inputs;
  return frame;
}

/** Two frames that come row for row from one. */
export class Zip extends SideBySide {
  readonly name = "zip";

  /** @param isEven Whether they have the same partitions, even if they no longer share a node. */
  constructor(
    left: FrameExpr,
    right: FrameExpr,
    private readonly isEven = false,
  ) {
    super(left, right);
  }

  override get onlyAddsColumns(): boolean {
    return true;
  }

  withInputs([left, right]: readonly FrameExpr[]): Zip {
    return new Zip(left, right, this.isEven);
  }

  override narrowed(inputs: readonly FrameExpr[], wanted: ReadonlySet<string>): FrameExpr {
    return this.needs(wanted, 1).length > 0 ? this.withInputs(inputs) : inputs[0];
  }

  lower(inputs: readonly Layer[], stage: Stage): Eventually<Layer> {
    const [left, right] = this.inputs.map(firstWithSameRows);
    if (!this.isEven && left !== right && !stage.isDraft) return eventually(this.#byPosition(inputs, stage));
    const { name } = this;
    return taskLayer({ name, size: inputs[0].size, inputs, arg: () => 0, operation: ZIP, params: undefined });
  }

  /** One side is cached, and the plan that made it may have cut the rows at other places. */
  *#byPosition(inputs: readonly Layer[], stage: Stage): Steps<Layer> {
    const held = [yield* wait(hold(inputs[0], stage)), yield* wait(hold(inputs[1], stage))];
    const lengths = [yield* lengthsOf(held[0], stage), yield* lengthsOf(held[1], stage)];
    const [left, right] = lengths.map((each) => offsetsOf(each).at(-1));
    if (left === right) return zipUneven(this.name, held, lengths);
    throw new DaskError(
      "A frame's rows have changed since a function that is not repeatable ran on them. Build the collection again.",
    );
  }
}
