// Counts of small integers in one pass. Each block's counts are as long as its values need, and are added up in a tree.
import { checkCount, DaskError } from "../../base/errors.ts";
import { formatCount } from "../../base/sizes.ts";
import { apply, cast, input } from "../../compute/elementwise/ir.ts";
import { Program } from "../../compute/elementwise/program.ts";
import { countIntegers } from "../../compute/reduce/counts.ts";
import { type Layer, taskLayer } from "../../graph/layer.ts";
import { defineOperation } from "../../graph/operation.ts";
import { mergeInTree } from "../../graph/tree.ts";
import type { Expr } from "../../plan/expr.ts";
import { isFloat, type NumericType, type TypedArray } from "../../values/numeric-types.ts";
import { formatShape } from "../../values/shape.ts";
import { Axis } from "../plan/axis.ts";
import { allocateBlock, type ShapedBlock } from "../plan/block.ts";
import { ArrayExpr, ofSameTypes } from "../plan/expr.ts";
import { whenSized } from "../plan/staged.ts";
import { checkBins, mostBins, withWeights } from "./histogram.ts";

interface Counting {
  readonly type: NumericType;
  readonly minlength: number;
  readonly mostBins: number;
}

const COUNT_INTEGERS = defineOperation<Counting>("array-bincount", ({ params, inputs, workspace }) => {
  const [values, weights] = inputs as [TypedArray, Float64Array?];
  return countIntegers(
    { type: params.type, values, weights },
    { fewest: params.minlength, most: params.mostBins },
    (value) => binsFor(value, params.mostBins),
    (bins) => allocateBlock("float64", [bins], workspace),
  );
});

function binsFor(value: number | bigint, most: number): number {
  if (value < 0) throw new DaskError(`bincount cannot count the negative value ${value}.`);
  if (value < most) return Number(value) + 1;
  throw new DaskError(
    `bincount cannot count the value ${value}: memory-limit has room for ${formatCount(most)} bins. ` +
      "Use histogram, or raise the limit.",
  );
}

const ADD_COUNTS = defineOperation<undefined>("array-bincount-add", ({ inputs, workspace }) => {
  const parts = inputs as Float64Array[];
  const length = Math.max(...parts.map((part) => part.length));
  const counts = (allocateBlock("float64", [length], workspace) as Float64Array).fill(0);
  using program = new Program([apply("add", [input(0, "float64"), input(1, "float64")])]);
  for (const part of parts) program.run([counts, part], part.length, () => counts.subarray(0, part.length));
  return counts;
});

const FINISH_COUNTS = defineOperation<NumericType>("array-bincount-finish", ({ params, inputs, workspace }) => {
  const counts = inputs[0] as Float64Array;
  const shape = [counts.length];
  if (params === "float64") return { data: counts, shape } satisfies ShapedBlock;
  using program = new Program([cast(input(0, "float64"), "int64")]);
  const [data] = program.run([counts], counts.length, (type) => allocateBlock(type, shape, workspace));
  return { data, shape } satisfies ShapedBlock;
});

/** Counts may be as large as a block. */
const FAN_IN = 4;

class Bincount extends ArrayExpr {
  readonly name = "bincount";

  /** @param arrays The values, and perhaps their weights in the same chunks. */
  constructor(
    readonly arrays: readonly ArrayExpr[],
    readonly minlength: number,
  ) {
    super(arrays, [Axis.unknown(1)], arrays.length > 1 ? "float64" : "int64");
  }

  withInputs(inputs: readonly Expr[]): Bincount {
    return new Bincount(ofSameTypes(this.arrays, inputs), this.minlength);
  }

  lower(inputs: readonly Layer[]): Layer {
    const { name, minlength, dtype } = this;
    const params = { type: this.arrays[0].dtype, minlength, mostBins: Math.max(mostBins(), minlength) };
    const parts = taskLayer({ name, size: inputs[0].size, inputs, operation: COUNT_INTEGERS, params });
    const total = mergeInTree(parts, FAN_IN, "bincount-add", { operation: ADD_COUNTS, params: undefined });
    return taskLayer({ name: "bincount-finish", size: 1, inputs: [total], operation: FINISH_COUNTS, params: dtype });
  }
}

/** How often each of 0, 1, 2 and so on occurs. */
export function bincount(array: ArrayExpr, options: { weights?: ArrayExpr; minlength?: number }): ArrayExpr {
  const { weights, minlength = 0 } = options;
  checkBins(checkCount("minlength", minlength));
  if (array.ndim !== 1 || isFloat(array.dtype)) {
    throw new DaskError(
      `bincount needs one axis of integers, not ${array.dtype} of shape ${formatShape(array.shape)}.`,
    );
  }
  const arrays = weights ? [array, weights] : [array];
  if (arrays.every((each) => each.isSized)) return new Bincount(withWeights(arrays), minlength);
  const outline = { chunks: [Axis.unknown(1)], dtype: weights ? "float64" : "int64" } as const;
  return whenSized("bincount", arrays, outline, (sized) => new Bincount(withWeights(sized), minlength));
}
