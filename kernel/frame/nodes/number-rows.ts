import { andThen } from "../../base/eventually.ts";
import { type Layer, type Read, readsAll, taskLayer } from "../../graph/layer.ts";
import { defineOperation } from "../../graph/operation.ts";
import type { Allocate } from "../../values/allocate.ts";
import type { Column } from "../../values/column.ts";
import type { Schema } from "../../values/types.ts";
import { FrameExpr } from "../frame-expr.ts";
import { mapBatches, type Partition } from "../partition.ts";
import { makeSchema } from "../schema.ts";

const WORD = 2 ** 32;

export const COUNT_ROWS = defineOperation<undefined>("frame.count-rows", ({ inputs }) => {
  let rows = 0;
  return andThen(
    (inputs[0] as Partition).drain((batch) => (rows += batch.length) >= 0),
    () => rows,
  );
});

export const ROW_OFFSETS = defineOperation<undefined>("frame.row-offsets", ({ inputs }) =>
  offsetsOf(inputs as number[]),
);

/** Its argument is the first number or, if it has a second input, where that has the first number. */
export const NUMBER_ROWS = defineOperation<undefined, number>("frame.number-rows", ({ arg, inputs }) => {
  let next = inputs.length > 1 ? (inputs[1] as number[])[arg] : arg;
  return mapBatches(inputs[0], [], ({ length, columns }, { allocate }) => ({
    length,
    columns: [...columns, rowNumbers((next += length) - length, length, allocate)],
  }));
});

/** Where each partition begins, and then the total. */
export function offsetsOf(lengths: readonly number[]): number[] {
  let total = 0;
  return [0, ...lengths.map((length) => (total += length))];
}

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
export class NumberRows extends FrameExpr {
  readonly name = "number-rows";
  readonly schema: Schema;

  /** @param isDense Whether the numbers are 0, 1, 2 and so on. With gaps, no partition waits for another to be counted. */
  constructor(
    input: FrameExpr,
    readonly column: string,
    readonly isDense = true,
  ) {
    super([input]);
    const { fields, indexLevels } = input.schema;
    this.schema = makeSchema([...fields, { name: column, type: { kind: "int64" } }], indexLevels);
  }

  override get onlyAddsColumns(): boolean {
    return true;
  }

  override get token(): string {
    return `${this.isDense} ${this.column}`;
  }

  override passesLimit(): boolean {
    return this.isDense;
  }

  override needsOrder(): boolean {
    return true;
  }

  withInputs([input]: readonly FrameExpr[]): NumberRows {
    return new NumberRows(input, this.column, this.isDense);
  }

  needs(wanted: ReadonlySet<string>): string[] {
    return [...wanted].filter((name) => name !== this.column);
  }

  narrowed(inputs: readonly FrameExpr[], wanted: ReadonlySet<string>): FrameExpr {
    return wanted.has(this.column) ? this.withInputs(inputs) : inputs[0];
  }

  lower(inputs: readonly Layer[]): Layer {
    const [{ size }] = inputs;
    const step = { name: this.name, size, operation: NUMBER_ROWS, params: undefined };
    if (!this.isDense || size === 1) return taskLayer({ ...step, inputs, arg: (at) => at * WORD });
    const known = this.lengths && offsetsOf(this.lengths);
    if (known) return taskLayer({ ...step, inputs, arg: (at) => known[at] });
    const counts = countRows(inputs[0]);
    const offsets = taskLayer({
      name: "row-offsets",
      size: 1,
      inputs: [counts],
      reads: () => readsAll(counts),
      operation: ROW_OFFSETS,
      params: undefined,
    });
    const reads = (index: number): Read[] => [
      { input: 0, index },
      { input: 1, index: 0 },
    ];
    return taskLayer({ ...step, inputs: [inputs[0], offsets], reads, arg: (at) => at });
  }
}

/** A layer with the number of rows of each partition. */
export function countRows(partitions: Layer): Layer {
  const { size } = partitions;
  return taskLayer({ name: "count-rows", size, inputs: [partitions], operation: COUNT_ROWS, params: undefined });
}
