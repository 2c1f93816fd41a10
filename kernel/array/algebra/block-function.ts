import { type Layer, taskLayer } from "../../graph/layer.ts";
import type { Operation } from "../../graph/operation.ts";
import type { Expr } from "../../plan/expr.ts";
import { formatShape } from "../../values/shape.ts";
import { blockCount, type Chunks } from "../chunks.ts";
import { ArrayExpr } from "../expr.ts";

/** A float64 array, each block of which a built-in operation makes from the block of the same number in each input. */
export class BlockFunction<Params> extends ArrayExpr {
  readonly name: string;

  constructor(
    readonly operation: Operation<Params, undefined>,
    readonly params: Params,
    arrays: readonly ArrayExpr[],
    chunks: Chunks,
  ) {
    super(arrays, chunks, "float64");
    this.name = operation.name;
  }

  override describe(): string {
    return formatShape(this.shape);
  }

  override get token(): string {
    return JSON.stringify([this.name, this.params]);
  }

  withInputs(inputs: readonly Expr[]): BlockFunction<Params> {
    return new BlockFunction(this.operation, this.params, inputs as ArrayExpr[], this.chunks);
  }

  lower(inputs: readonly Layer[]): Layer {
    const { name, operation, params } = this;
    return taskLayer({ name, size: blockCount(this.chunks), inputs, operation, params });
  }
}
