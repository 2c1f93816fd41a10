import { withScratch } from "../../../compute/runtime/arena.ts";
import { takeOrMissing } from "../../../compute/select/missing.ts";
import { take } from "../../../compute/select/take.ts";
import { isValid } from "../../../compute/select/validity.ts";
import { type Layer, taskLayer } from "../../../graph/layer.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { Stream } from "../../../graph/stream.ts";
import type { Allocate } from "../../../values/allocate.ts";
import type { Batch, Column } from "../../../values/column.ts";
import type { Schema } from "../../../values/types.ts";
import { batchLength } from "../../exec/emit.ts";
import type { Partition } from "../../exec/partition.ts";
import { bindColumn, explained } from "../../expr/bind.ts";
import { expected } from "../../expr/build.ts";
import { column as columnExpression, expressionText } from "../../expr/expression.ts";
import { FrameExpr } from "../frame-expr.ts";
import { fieldIndex } from "../schema.ts";

/** For each row of the result: the row that it comes from, and its item, or -1. */
function sourcesOf(lists: Column, allocate: Allocate): [rows: Int32Array, items: Int32Array] {
  const offsets = lists.offsets as Int32Array;
  const [rows, items] = [0, 1].map(() => allocate("int32", lists.length + offsets[lists.length]) as Int32Array);
  let count = 0;
  for (let row = 0; row < lists.length; row++) {
    const hasItems = isValid(lists, row) && offsets[row + 1] > offsets[row];
    const end = hasItems ? offsets[row + 1] : 0;
    for (let item = hasItems ? offsets[row] : -1; item < end; item++) {
      rows[count] = row;
      items[count++] = item;
    }
  }
  return [rows.subarray(0, count), items.subarray(0, count)];
}

export const EXPLODE = defineOperation<number>("frame.explode", ({ params: position, inputs }) => {
  return new Stream<Batch>((sink) =>
    (inputs[0] as Partition).drain((batch) =>
      withScratch((lasting) => {
        const lists = batch.columns[position];
        const [rows, items] = sourcesOf(lists, lasting);
        const length = batchLength({ ...batch, columns: batch.columns.toSpliced(position, 1) });
        for (let start = 0; start < rows.length; start += length) {
          const [from, picked] = [rows, items].map((all) => all.subarray(start, start + length));
          const wantsMore = withScratch((allocate) => {
            const columns = batch.columns.map((each, at) =>
              at === position
                ? takeOrMissing((lists.children as Column[])[0], picked, allocate)
                : take(each, from, allocate),
            );
            return sink({ length: from.length, columns });
          });
          if (!wantsMore) return false;
        }
        return true;
      }),
    ),
  );
});

/** A row for each item of a column's lists. An empty or missing list gives one row, with a missing value. */
export class Explode extends FrameExpr {
  readonly name = "explode";
  readonly schema: Schema;

  constructor(
    input: FrameExpr,
    readonly column: string,
  ) {
    super([input]);
    const lists = bindColumn(column, input.schema);
    const type = explained(columnExpression(column), input.schema, () => {
      if (lists.type.kind === "list") return lists.type.item;
      if (lists.type.kind === "unknown" || lists.type.kind === "null") return lists.type;
      throw expected("lists to explode", lists);
    });
    const fields = input.schema.fields.map((field) => (field.name === column ? { name: column, type } : field));
    this.schema = { ...input.schema, fields };
  }

  override get keepsLabels(): boolean {
    return true;
  }

  override describe(): string {
    return expressionText(columnExpression(this.column));
  }

  override get token(): string {
    return this.describe();
  }

  override passesFilter(name: string): string | undefined {
    return name === this.column ? undefined : name;
  }

  override passesLimit(): boolean {
    return true;
  }

  withInputs([input]: readonly FrameExpr[]): Explode {
    return new Explode(input, this.column);
  }

  needs(wanted: ReadonlySet<string>): string[] {
    return [...wanted, this.column];
  }

  narrowed(inputs: readonly FrameExpr[]): Explode {
    return this.withInputs(inputs);
  }

  lower(inputs: readonly Layer[]): Layer {
    if (bindColumn(this.column, this.inputs[0].schema).type.kind === "null") return inputs[0];
    const params = fieldIndex(this.schema, this.column) as number;
    return taskLayer({ name: this.name, size: inputs[0].size, inputs, operation: EXPLODE, params });
  }
}
