// Blocks as the values of delayed calls, and back.
import { type Layer, taskLayer } from "../../graph/layer.ts";
import { defineOperation } from "../../graph/operation.ts";
import type { ResultCache } from "../../plan/cache.ts";
import { Expr } from "../../plan/expr.ts";
import type { NumericType, TypedArray } from "../../values/numeric-types.ts";
import type { Shape } from "../../values/shape.ts";
import { Axis } from "./axis.ts";
import type { ShapedBlock } from "./block.ts";
import { boxOf } from "./chunks.ts";
import { ArrayExpr } from "./expr.ts";
import { forUser } from "./lent-arrays.ts";
import { fromUser } from "./user-block.ts";

const FROM_VALUE = defineOperation<{ shape: Shape; dtype: NumericType }>("array-from-value", ({ params, inputs }) =>
  fromUser(inputs[0], params.shape, params.dtype, "The delayed call", "Give fromDelayed the right shape."),
);

/** Without a shape, the block has its own. */
const TO_VALUE = defineOperation<{ shape?: Shape; dtype: NumericType }>(
  "array-to-value",
  ({ params, inputs: [block] }) => {
    const { data, shape } = params.shape ? { data: block as TypedArray, shape: params.shape } : (block as ShapedBlock);
    return forUser(data, shape, params.dtype);
  },
  "user value",
);

export class FromDelayed extends ArrayExpr {
  readonly name = "from-delayed";

  constructor(
    value: Expr,
    shape: Shape,
    dtype: NumericType,
    private readonly results: ResultCache,
  ) {
    super(
      [value],
      shape.map((length) => Axis.even(length)),
      dtype,
    );
  }

  withInputs([value]: readonly Expr[]): FromDelayed {
    return new FromDelayed(value, this.shape, this.dtype, this.results);
  }

  override get cache(): ResultCache {
    return this.results;
  }

  lower(inputs: readonly Layer[]): Layer {
    const { name, shape, dtype } = this;
    return taskLayer({ name, size: 1, inputs, operation: FROM_VALUE, params: { shape, dtype } });
  }
}

/** One block as an `NDArray`. */
export class BlockValue extends Expr {
  readonly name = "block";

  constructor(
    readonly array: ArrayExpr,
    readonly index: number,
  ) {
    super([array]);
  }

  override get token(): string {
    return String(this.index);
  }

  withInputs([array]: readonly Expr[]): BlockValue {
    return new BlockValue(array as ArrayExpr, this.index);
  }

  lower(inputs: readonly Layer[]): Layer {
    const { name, index, array } = this;
    const params = { shape: array.isSized ? boxOf(array.chunks, index).shape : undefined, dtype: array.dtype };
    return taskLayer({ name, size: 1, inputs, reads: () => [{ input: 0, index }], operation: TO_VALUE, params });
  }
}
