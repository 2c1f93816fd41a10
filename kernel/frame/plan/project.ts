import { type Layer, taskLayer } from "../../graph/layer.ts";
import { defineOperation } from "../../graph/operation.ts";
import type { Schema } from "../../values/types.ts";
import { mapBatches } from "../exec/partition.ts";
import { bind } from "../expr/bind.ts";
import type { Bound } from "../expr/bound.ts";
import {
  column,
  columnsIn,
  type Expression,
  isColumn,
  type NamedExpression,
  namedExpressionsText,
} from "../expr/expression.ts";
import { FrameExpr } from "./frame-expr.ts";
import { fieldIndex, fieldNames, makeSchema, UNNAMED } from "./schema.ts";
import { Unary } from "./unary.ts";

export const PROJECT = defineOperation<readonly Bound[]>("frame.project", ({ params, inputs }) =>
  mapBatches(inputs[0], params, (batch, evaluator) => ({ length: batch.length, columns: evaluator.evaluate(batch) })),
);

export function unchanged(name: string): NamedExpression {
  return [name, column(name)];
}

export function addColumns(frame: FrameExpr, columns: readonly NamedExpression[]): FrameExpr {
  return new Project(frame, [...fieldNames(frame.schema).map(unchanged), ...columns], frame.schema.indexLevels);
}

/** The same rows with other columns, each an expression of the input's. */
export class Project extends Unary {
  readonly name: string;
  readonly schema: Schema;
  readonly #bound: readonly Bound[];

  /** @param outputs The index levels, then the columns. */
  constructor(
    input: FrameExpr,
    readonly outputs: readonly NamedExpression[],
    indexLevels: number,
  ) {
    super(input, [outputs, indexLevels]);
    this.name = outputs.every(([, expression]) => expression.kind === "column") ? "select" : "assign";
    this.#bound = outputs.map(([, expression]) => bind(expression, input.schema));
    const fields = this.#bound.map((bound, at) => {
      const guessed = bound.kind === "field" && input.schema.fields[bound.index].guessed;
      return { name: outputs[at][0], type: bound.type, guessed };
    });
    this.schema = makeSchema(fields, indexLevels);
  }

  override get keepsRows(): boolean {
    return true;
  }

  override get keepsLabels(): boolean {
    const { fields, indexLevels } = this.inputs[0].schema;
    const isKept = ([, expression]: NamedExpression, at: number): boolean => isColumn(expression, fields[at].name);
    return this.schema.indexLevels === indexLevels && this.outputs.slice(0, indexLevels).every(isKept);
  }

  /** The expression of one of its fields. */
  expressionOf(name: string): Expression {
    return this.outputs[fieldIndex(this.schema, name) as number][1];
  }

  override passesFilter(name: string): string | undefined {
    const expression = this.expressionOf(name);
    return expression.kind === "column" ? expression.name : undefined;
  }

  override passesLimit(): boolean {
    return true;
  }

  override describe(): string {
    return namedExpressionsText(this.outputs.filter(([name]) => name !== UNNAMED));
  }

  override get token(): string {
    return `${this.schema.indexLevels} ${namedExpressionsText(this.outputs)}`;
  }

  override needs(wanted: ReadonlySet<string>): Set<string> {
    const names = new Set<string>();
    for (const [name, expression] of this.outputs) if (wanted.has(name)) columnsIn(expression, names);
    return names;
  }

  override narrowed([input]: readonly FrameExpr[], wanted: ReadonlySet<string>): FrameExpr {
    const isWanted = ([name]: NamedExpression): boolean => wanted.has(name);
    const outputs = this.outputs.filter(isWanted);
    const indexLevels = this.outputs.slice(0, this.schema.indexLevels).filter(isWanted).length;
    const { fields } = input.schema;
    const changesNothing =
      indexLevels === input.schema.indexLevels &&
      outputs.length === fields.length &&
      outputs.every(([name, expression], at) => name === fields[at].name && isColumn(expression, name));
    return changesNothing ? input : new Project(input, outputs, indexLevels);
  }

  lower(inputs: readonly Layer[]): Layer {
    return taskLayer({ name: this.name, size: inputs[0].size, inputs, operation: PROJECT, params: this.#bound });
  }
}
