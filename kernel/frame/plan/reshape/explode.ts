import { Arena } from "../../../compute/runtime/arena.ts";
import { inArena } from "../../../compute/select/concat.ts";
import { pairRows } from "../../../compute/select/ids.ts";
import { takeOrMissing } from "../../../compute/select/missing.ts";
import { RowSizes } from "../../../compute/select/row-sizes.ts";
import { rowRange, takeRows } from "../../../compute/select/take.ts";
import { fillMissing } from "../../../compute/select/validity.ts";
import { type Layer, taskLayer } from "../../../graph/layer.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { type Sink, Stream } from "../../../graph/stream.ts";
import type { Batch } from "../../../values/column.ts";
import type { Schema } from "../../../values/types.ts";
import { inBatches, LONGEST_BATCH } from "../../exec/emit.ts";
import type { Partition } from "../../exec/partition.ts";
import { bindColumn, explained } from "../../expr/bind.ts";
import { expected } from "../../expr/build.ts";
import { column as columnExpression, expressionText } from "../../expr/expression.ts";
import { FrameExpr } from "../frame-expr.ts";
import { fieldIndex } from "../schema.ts";
import { Unary } from "../unary.ts";

export const EXPLODE = defineOperation<number>("frame.explode", ({ params: position, inputs }) => {
  return new Stream<Batch>((sink) => (inputs[0] as Partition).drain((batch) => explode(batch, position, sink)));
});

/** Pairs each row with its items, as a left join would. */
function explode(batch: Batch, position: number, sink: Sink<Batch>): boolean {
  using arena = new Arena();
  const { length, columns } = inArena(arena, batch);
  const { offsets, validity, children = [] } = columns[position];
  const others = { length, columns: columns.toSpliced(position, 1) };
  const [ids, sizes] = [fillMissing(rowRange(0, length, arena.allocate), validity, -1), new RowSizes(others)];
  for (const [rows, items] of pairRows(ids, { starts: offsets, keepsUnpaired: true }, LONGEST_BATCH, arena.allocate)) {
    const wantsMore = inBatches([[sizes, rows]], (start, end, allocate) => {
      const repeated = takeRows(others, rows.subarray(start, end), allocate).columns;
      const exploded = takeOrMissing(children[0], items.subarray(start, end), allocate);
      return sink({ length: end - start, columns: repeated.toSpliced(position, 0, exploded) });
    });
    if (!wantsMore) return false;
  }
  return true;
}

/** A row for each item of a column's lists. An empty or missing list gives one row, with a missing value. */
export class Explode extends Unary {
  readonly name = "explode";
  readonly schema: Schema;

  constructor(
    input: FrameExpr,
    readonly column: string,
  ) {
    super(input, [column]);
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

  override needs(wanted: ReadonlySet<string>): string[] {
    return [...wanted, this.column];
  }

  lower(inputs: readonly Layer[]): Layer {
    if (bindColumn(this.column, this.inputs[0].schema).type.kind === "null") return inputs[0];
    const params = fieldIndex(this.schema, this.column) as number;
    return taskLayer({ name: this.name, size: inputs[0].size, inputs, operation: EXPLODE, params });
  }
}
