import { DaskError } from "../../../base/errors.ts";
import type { Layer } from "../../../graph/layer.ts";
import { type Schema, typeName } from "../../../values/types.ts";
import { bindColumn } from "../../expr/bind.ts";
import { call, column, type NamedExpression } from "../../expr/expression.ts";
import { FrameExpr } from "../frame-expr.ts";
import { Project, unchanged } from "../project.ts";
import { fieldNames, UNKNOWN_SCHEMA } from "../schema.ts";
import { Unary } from "../unary.ts";

/** Puts a struct's fields in its place. It is a projection that is worked out again if the struct gains fields. */
export class Unnest extends Unary {
  readonly name = "unnest";
  readonly schema: Schema;
  /** Absent while the struct is the result of a function that has not run. */
  readonly #project: Project | undefined;
  /** A column without them must still be read, since that may show some. */
  readonly #hasFields: boolean;

  constructor(
    input: FrameExpr,
    readonly struct: string,
    readonly prefix: string,
  ) {
    super(input, [struct, prefix]);
    const { type } = bindColumn(struct, input.schema);
    this.#hasFields = type.kind === "struct";
    if (type.kind === "struct" || type.kind === "null") {
      const fields = (type.kind === "null" ? [] : type.fields).map(({ name }): NamedExpression => [
        prefix + name,
        call("struct.field", [column(struct)], name),
      ]);
      const outputs = fieldNames(input.schema).flatMap((name) => (name === struct ? fields : [unchanged(name)]));
      this.#project = new Project(input, outputs, input.schema.indexLevels);
    } else if (type.kind !== "unknown") {
      throw new DaskError(`unnest takes a column of structs, not of ${typeName(type)}.`);
    }
    this.schema = this.#project?.schema ?? UNKNOWN_SCHEMA;
  }

  override get keepsRows(): boolean {
    return true;
  }

  override get keepsLabels(): boolean {
    return true;
  }

  override needs(wanted: ReadonlySet<string>): Iterable<string> {
    return this.#hasFields ? (this.#project as Project).needs(wanted) : fieldNames(this.inputs[0].schema);
  }

  override narrowed(inputs: readonly FrameExpr[], wanted: ReadonlySet<string>): FrameExpr {
    return this.#hasFields ? (this.#project as Project).narrowed(inputs, wanted) : this.withInputs(inputs);
  }

  lower(inputs: readonly Layer[]): Layer {
    return this.#project?.lower(inputs) ?? inputs[0];
  }
}
