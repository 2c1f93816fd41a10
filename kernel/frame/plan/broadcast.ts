// Lazy reductions as operands. Their one row is repeated beside the rows of another frame.
import { sliceRows } from "../../compute/select/slice.ts";
import { takeRows } from "../../compute/select/take.ts";
import { type Layer, type Read, taskLayer } from "../../graph/layer.ts";
import { defineOperation } from "../../graph/operation.ts";
import type { StoredStream } from "../../graph/stream.ts";
import type { Batch } from "../../values/column.ts";
import type { Schema } from "../../values/types.ts";
import { mapBatches, pickColumns } from "../exec/partition.ts";
import { type Expression, rewrite } from "../expr/expression.ts";
import { operandsFirst } from "../expr/walk.ts";
import { FrameExpr } from "./frame-expr.ts";
import { fieldIndex, fieldNames, hiddenName, makeSchema } from "./schema.ts";

/** A hidden column that `withScalars` adds to whichever frame the expression is given to. */
type Scalar = Expression & { readonly kind: "column"; readonly row: FrameExpr; readonly prefix: string };

const isScalar = (expression: Expression): expression is Scalar => "row" in expression;

const prefixes = new WeakMap<FrameExpr, string>();

/** Stands for a field of a frame that has one row. */
export function scalarOf(row: FrameExpr, name: string): Scalar {
  const prefix = prefixes.get(row) ?? `${hiddenName()}.`;
  prefixes.set(row, prefix);
  return { kind: "column", name: prefix + name, size: 1, row, prefix };
}

export function scalarsIn(expression: Expression): Scalar[] {
  return operandsFirst(expression).filter(isScalar);
}

/** The expression with its scalars taken from other frames. */
export function withRows(expression: Expression, rows: ReadonlyMap<FrameExpr, FrameExpr>): Expression {
  return rewrite(expression, (node) => (isScalar(node) ? ({ ...node, row: rows.get(node.row) } as Scalar) : node));
}

/** The frame with a hidden column for each lazy scalar in the expressions. */
export function withScalars(frame: FrameExpr, expressions: readonly Expression[]): FrameExpr {
  const add = (input: FrameExpr, { name, row, prefix }: Scalar): FrameExpr =>
    fieldIndex(input.schema, name) === undefined ? new Broadcast(input, row, prefix) : input;
  return expressions.flatMap(scalarsIn).reduce(add, frame);
}

export const BROADCAST = defineOperation<readonly number[]>("frame.broadcast", ({ params: picked, inputs }) => {
  const [row] = (inputs[1] as StoredStream<Batch>).parts().filter(({ length }) => length > 0);
  let repeated: Batch = { length: 0, columns: [] };
  return mapBatches(inputs[0], [], ({ length, columns }) => {
    if (repeated.length < length) repeated = takeRows(pickColumns(row, picked), new Int32Array(length));
    return { length, columns: [...columns, ...sliceRows(repeated, 0, length).columns] };
  });
});

export class Broadcast extends FrameExpr {
  readonly name = "broadcast";
  readonly schema: Schema;
  readonly #picked: readonly number[];

  /** @param wanted Unless given, it adds every field of `row` that the input does not have already. */
  constructor(
    input: FrameExpr,
    row: FrameExpr,
    readonly prefix: string,
    readonly wanted?: ReadonlySet<string>,
  ) {
    super([input, row]);
    const isAdded = (name: string): boolean =>
      (wanted?.has(name) ?? true) && fieldIndex(input.schema, name) === undefined;
    const fields = row.schema.fields.map(({ name, type }) => ({ name: prefix + name, type }));
    this.#picked = fields.flatMap(({ name }, at) => (isAdded(name) ? [at] : []));
    this.schema = makeSchema(
      [...input.schema.fields, ...this.#picked.map((at) => fields[at])],
      input.schema.indexLevels,
    );
  }

  override get onlyAddsColumns(): boolean {
    return true;
  }

  override passesFilter(name: string, input: number): string | undefined {
    return input === 0 && !name.startsWith(this.prefix) ? name : undefined;
  }

  override passesLimit(input: number): boolean {
    return input === 0;
  }

  override needsOrder(input: number, isWanted: boolean): boolean {
    return input === 0 && isWanted;
  }

  withInputs([input, row]: readonly FrameExpr[]): Broadcast {
    return new Broadcast(input, row, this.prefix, this.wanted);
  }

  override needs(wanted: ReadonlySet<string>, input: number): string[] {
    const prefix = input === 0 ? "" : this.prefix;
    return fieldNames(this.inputs[input].schema).filter((name) => wanted.has(prefix + name));
  }

  override narrowed([input, row]: readonly FrameExpr[], wanted: ReadonlySet<string>): FrameExpr {
    const narrowed = new Broadcast(input, row, this.prefix, wanted);
    return narrowed.#picked.length > 0 ? narrowed : input;
  }

  lower(inputs: readonly Layer[]): Layer {
    const reads = (index: number): Read[] => [
      { input: 0, index },
      { input: 1, index: 0 },
    ];
    return taskLayer({
      name: this.name,
      size: inputs[0].size,
      inputs,
      reads,
      operation: BROADCAST,
      params: this.#picked,
    });
  }
}
