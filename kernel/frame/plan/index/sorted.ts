import { DaskError } from "../../../base/errors.ts";
import { isValid } from "../../../compute/select/validity.ts";
import { type Layer, taskLayer } from "../../../graph/layer.ts";
import { defineOperation } from "../../../graph/operation.ts";
import type { Column } from "../../../values/column.ts";
import { mapBatches } from "../../exec/partition.ts";
import type { FrameExpr } from "../frame-expr.ts";
import { KeepsColumns } from "../unary.ts";
import { indexNames } from "../schema.ts";
import { type SortKey, sortKeyReader } from "./labels.ts";

export function notSorted(): DaskError {
  return new DaskError(
    "The index is not in ascending order. Leave out { sorted: true } or calculateDivisions; setIndex will sort it.",
  );
}

export const CHECK_SORTED = defineOperation<undefined>("frame.check-sorted", ({ inputs }) => {
  let last: SortKey | undefined;
  let hasEnded = false;
  return mapBatches(inputs[0], [], (batch) => {
    const [labels] = batch.columns;
    const read = sortKeyReader(labels);
    for (let row = 0; row < batch.length; row++) {
      if (!isValid(labels, row)) hasEnded = true;
      else {
        const key = read(row);
        if (hasEnded || (last !== undefined && key < last)) throw notSorted();
        last = key;
      }
    }
    return batch;
  });
});

/** Says that a frame is in the order of its index. */
export class Sorted extends KeepsColumns {
  readonly name = "set-index";

  /**
   * @param isClaim Whether it is only the user who says so. Each partition is then checked as it is read.
   * @param known Its divisions.
   */
  constructor(
    input: FrameExpr,
    readonly isClaim: boolean,
    private readonly known?: Column,
  ) {
    super(input, [isClaim, known], isClaim ? indexNames(input.schema) : []);
  }

  override get isSorted(): boolean {
    return this.schema.indexLevels === 1;
  }

  override get divisions(): Column | undefined {
    return this.isSorted ? this.known : undefined;
  }

  override get onlyAddsColumns(): boolean {
    return true;
  }

  override get token(): string {
    return String(this.isClaim);
  }

  override passesFilter(name: string): string {
    return name;
  }

  override passesLimit(): boolean {
    return this.known === undefined;
  }

  override needsOrder(_input: number, isWanted: boolean): boolean {
    return this.isClaim || isWanted;
  }

  lower(inputs: readonly Layer[]): Layer {
    if (!this.isClaim) return inputs[0];
    return taskLayer({ name: this.name, size: inputs[0].size, inputs, operation: CHECK_SORTED, params: undefined });
  }
}
