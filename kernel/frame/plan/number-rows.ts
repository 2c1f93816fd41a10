import { type Layer, taskLayer } from "../../graph/layer.ts";
import { defineOperation } from "../../graph/operation.ts";
import type { Allocate } from "../../values/allocate.ts";
import type { Column } from "../../values/column.ts";
import { INT64, type Schema } from "../../values/types.ts";
import { mapBatches } from "../exec/partition.ts";
import { FrameExpr } from "./frame-expr.ts";
import { type PlaceArg, placedLayer, placeOf } from "./positions.ts";
import { withField } from "./schema.ts";
import { AddsColumn } from "./unary.ts";

const WORD = 2 ** 32;

export const NUMBER_ROWS = defineOperation<undefined, PlaceArg>("frame.number-rows", (call) => {
  let next = placeOf(call).start;
  return mapBatches(call.inputs[0], [], ({ length, columns }, { allocate }) => {
    const numbers = rowNumbers(next, length, allocate);
    next += length;
    return { length, columns: [...columns, numbers] };
  });
});

export function rowNumbers(start: number, length: number, allocate: Allocate): Column {
  const values = allocate("int64", length);
  const words = new Int32Array(values.buffer, values.byteOffset, 2 * length);
  for (let row = 0; row < length; row++) {
    words[2 * row] = start + row;
    words[2 * row + 1] = (start + row) / WORD;
  }
  return { type: { kind: "int64" }, length, values };
}

/** Adds an int64 column that rises with the rows, across all partitions. */
export class NumberRows extends AddsColumn {
  readonly name = "number-rows";
  readonly schema: Schema;
  protected override readonly dependsOnOrder = true;

  /** @param isDense Whether the numbers are 0, 1, 2 and so on. With gaps, no partition waits for another to be counted. */
  constructor(
    input: FrameExpr,
    readonly column: string,
    readonly isDense = true,
  ) {
    super(input, [column, isDense]);
    this.schema = withField(input.schema, column, INT64);
  }

  override get token(): string {
    return `${this.isDense} ${this.column}`;
  }

  override passesLimit(): boolean {
    return this.isDense;
  }

  protected reads(): string[] {
    return [];
  }

  lower(inputs: readonly Layer[]): Layer {
    const [{ size }] = inputs;
    const step = { name: this.name, operation: NUMBER_ROWS, params: undefined };
    if (this.isDense && size > 1) return placedLayer(step, inputs[0], this.lengths);
    return taskLayer({ ...step, size, inputs, arg: (at) => ({ start: at * WORD, total: size * WORD }) });
  }
}
