import { type Layer, taskLayer } from "../graph/layer.ts";
import type { Expr, Pass } from "../plan/expr.ts";
import type { ElementwiseOp } from "../simd/elementwise.ts";
import type { NumericType, Scalar } from "../simd/numeric-types.ts";
import { isScalar } from "../simd/promotion.ts";
import { apply, cast, input, type Term } from "../simd/term.ts";
import { formatShape } from "../values/shape.ts";
import { broadcastChunks, type Chunks } from "./chunks.ts";
import { EVALUATE } from "./evaluate.ts";
import { ArrayExpr } from "./expr.ts";
import { type Formula, nameOf, placeTasks, tokenOf } from "./formula.ts";
import { ARRAY_PASSES } from "./passes.ts";

/** An array that a formula gives: a generated source, an element-wise operation, or after fusion a chain of them. */
export class Blockwise extends ArrayExpr {
  readonly name: string;

  constructor(
    readonly formula: Formula,
    readonly arrays: readonly ArrayExpr[],
    chunks: Chunks,
  ) {
    super(arrays, chunks, formula.term.type);
    this.name = nameOf(formula.names);
  }

  override describe(): string {
    return `${formatShape(this.shape)} ${this.dtype}`;
  }

  override get token(): string {
    const ownChunks = this.arrays.length === 0 ? this.chunks.map((axis) => axis.token) : [];
    return [tokenOf(this.formula), ...ownChunks].join(";");
  }

  override get passes(): readonly Pass[] {
    return ARRAY_PASSES;
  }

  withFormula(formula: Formula, arrays: readonly ArrayExpr[]): Blockwise {
    return new Blockwise(formula, arrays, this.chunks);
  }

  withInputs(inputs: readonly Expr[]): Blockwise {
    return this.withFormula(this.formula, inputs as ArrayExpr[]);
  }

  lower(inputs: readonly Layer[]): Layer {
    const tasks = placeTasks(this.chunks, this.arrays, inputs);
    return taskLayer({ ...tasks, name: this.name, operation: EVALUATE, params: this.formula });
  }
}

/** The array that `build` makes of the operands' values, position by position. */
export function mapValues(name: string, arrays: readonly ArrayExpr[], build: (values: Term[]) => Term): ArrayExpr {
  const term = build(arrays.map((array, at) => input(at, array.dtype)));
  const chunks = broadcastChunks(arrays.map((array) => array.chunks));
  return new Blockwise({ term, leaves: [...arrays.keys()], names: [name] }, arrays, chunks);
}

export function elementwise(op: ElementwiseOp, operands: readonly (ArrayExpr | Scalar)[]): ArrayExpr {
  const arrays = [...new Set(operands.filter((operand) => operand instanceof ArrayExpr))];
  return mapValues(op, arrays, (values) => {
    const args = operands.map((operand) => (isScalar(operand) ? operand : values[arrays.indexOf(operand)]));
    return apply(op, args);
  });
}

export function astype(array: ArrayExpr, type: NumericType): ArrayExpr {
  return array.dtype === type ? array : mapValues("astype", [array], ([value]) => cast(value, type));
}
