// The reductions, a row each: which fold they take, and how its result is finished.
import { DaskError } from "../../base/errors.ts";
import { type Eventually, eventually } from "../../base/eventually.ts";
import { apply, cast, input, type IrNode } from "../../compute/elementwise/ir.ts";
import type { FoldKind } from "../../compute/reduce/reducer.ts";
import type { Fold } from "../../compute/tiling/reduce.ts";
import { type Layer, taskLayer } from "../../graph/layer.ts";
import type { Expr, Pass } from "../../plan/expr.ts";
import type { Stage } from "../../plan/stage.ts";
import { isFloat, itemSize, type NumericType } from "../../values/numeric-types.ts";
import { widestOfKind } from "../../values/promotion.ts";
import { checkAxes, formatShape, sizeOf } from "../../values/shape.ts";
import { Axis } from "../plan/axis.ts";
import { blockLimits } from "../plan/block.ts";
import { mapValues } from "../plan/blockwise.ts";
import { areSameChunks, type Chunks } from "../plan/chunks.ts";
import { filled } from "../plan/creation.ts";
import { ArrayExpr } from "../plan/expr.ts";
import { FromBlocks } from "../plan/from-blocks.ts";
import { ARRAY_PASSES } from "../plan/passes.ts";
import { againWhenSized, layerOf } from "../plan/staged.ts";
import { withChunks } from "../tiling/rechunk.ts";
import { Aggregate } from "./aggregate.ts";
import { PICK_RESULT, typeOfResult } from "./reduce-block.ts";

export interface ReduceOptions {
  /** The axis or axes to reduce, counted from the end if negative. By default, all. */
  readonly axis?: number | readonly number[] | null;
  /** Whether the reduced axes stay, with length 1. */
  readonly keepdims?: boolean;
}

export interface VarianceOptions extends ReduceOptions {
  /** The divisor is the number of values less this. By default, 0. */
  readonly ddof?: number;
}

interface Row {
  readonly kind: FoldKind;
  /** The type in which values of a type are folded. */
  readonly foldsIn: (type: NumericType) => NumericType;
  /** The fold of no values, if there is one. */
  readonly ofNothing?: number;
  /** @param count How many values went into each result, less `ddof`. */
  readonly finish?: (folded: IrNode, count: number, type: NumericType) => IrNode;
}

const same = (type: NumericType): NumericType => type;
const widened = (type: NumericType): NumericType => (isFloat(type) ? type : widestOfKind(type));
const ofTwoBytes = (type: NumericType): NumericType => (itemSize(type) < 2 ? "int16" : type);
const floating = (type: NumericType): NumericType => (isFloat(type) ? type : "float64");
const average = (total: IrNode, count: number): IrNode => apply("div", [total, count]);

/** Long integers are measured from a pivot before they are rounded. */
const MOMENTS: Row = { kind: "moments", foldsIn: (type) => (itemSize(type) === 8 ? type : "float64"), ofNothing: NaN };

const REDUCTIONS = {
  sum: { kind: "sum", foldsIn: widened, ofNothing: 0 },
  prod: { kind: "prod", foldsIn: widened, ofNothing: 1 },
  min: { kind: "min", foldsIn: same },
  max: { kind: "max", foldsIn: same },
  /** `argReduce` gives these, and their two forms below, a single axis. */
  argmin: { kind: "argmin", foldsIn: ofTwoBytes },
  argmax: { kind: "argmax", foldsIn: ofTwoBytes },
  /** These six take only floats. */
  nansum: { kind: "nansum", foldsIn: same, ofNothing: 0 },
  count: { kind: "count", foldsIn: () => "float64", ofNothing: 0 },
  nanargmin: { kind: "nanargmin", foldsIn: same },
  nanargmax: { kind: "nanargmax", foldsIn: same },
  nanmin: { kind: "nanmin", foldsIn: same },
  nanmax: { kind: "nanmax", foldsIn: same },
  any: { kind: "max", foldsIn: () => "bool", ofNothing: 0 },
  all: { kind: "min", foldsIn: () => "bool", ofNothing: 1 },
  mean: { kind: "sum", foldsIn: floating, ofNothing: 0, finish: average },
  var: { ...MOMENTS, finish: (squares, count, type) => cast(average(squares, count), floating(type)) },
  std: { ...MOMENTS, finish: (squares, count, type) => cast(apply("sqrt", [average(squares, count)]), floating(type)) },
} satisfies Record<string, Row>;

export type ReductionName = keyof typeof REDUCTIONS;

/** The result of one of an aggregate's folds. */
class ArrayReduction extends ArrayExpr {
  constructor(
    readonly name: string,
    readonly aggregate: Aggregate,
    readonly fold: Fold,
    chunks: Chunks,
  ) {
    super([aggregate], chunks, typeOfResult(fold));
  }

  override describe(): string {
    return "";
  }

  override get token(): string {
    return String(this.chunks.length);
  }

  override get passes(): readonly Pass[] {
    return ARRAY_PASSES;
  }

  withInputs([aggregate]: readonly Expr[]): ArrayReduction {
    return new ArrayReduction(this.name, aggregate as Aggregate, this.fold, this.chunks);
  }

  lower(inputs: readonly Layer[], stage: Stage): Eventually<Layer> {
    const { name, aggregate, chunks } = this;
    const picked = taskLayer({
      name,
      size: inputs[0].size,
      inputs,
      operation: PICK_RESULT,
      params: aggregate.positionOf(this.fold),
      ...blockLimits(this),
    });
    const pieces = reducedChunks(aggregate.taskChunks(), aggregate.axes, chunks.length === aggregate.chunks.length);
    if (areSameChunks(pieces, chunks)) return picked;
    return eventually(layerOf(withChunks(new FromBlocks(picked, pieces, this.dtype), chunks), stage));
  }
}

function reducedChunks(chunks: Chunks, axes: readonly number[], keepdims: boolean): Chunks {
  return chunks.flatMap((axis, at) => (!axes.includes(at) ? [axis] : keepdims ? [Axis.even(1)] : []));
}

/** Checks the options of any reduction. The axes are in ascending order, and the chunks are the result's. */
export function planReduction(
  array: ArrayExpr,
  options: ReduceOptions,
): { axes: number[]; chunks: Chunks; keepdims: boolean } {
  const keepdims = options.keepdims ?? false;
  const axes = checkAxes(options.axis, array.shape).sort((a, b) => a - b);
  return { axes, chunks: reducedChunks(array.chunks, axes, keepdims), keepdims };
}

export function reduce(name: ReductionName, array: ArrayExpr, options: VarianceOptions = {}): ArrayExpr {
  const { kind, foldsIn, ofNothing, finish }: Row = REDUCTIONS[name];
  const { axes, chunks } = planReduction(array, options);
  const { ddof = 0 } = options;
  if (!Number.isFinite(ddof)) throw new DaskError(`ddof must be a number, not ${String(ddof)}.`);
  const count = sizeOf(axes.map((axis) => array.chunks[axis].length));
  const fold = { kind, type: foldsIn(array.dtype) };

  if (!array.isSized) {
    const dtype = finish?.(input(0, typeOfResult(fold)), 1, array.dtype).type ?? typeOfResult(fold);
    return againWhenSized(name, [array], { chunks, dtype }, ([sized]) => reduce(name, sized, options));
  }

  let folded: ArrayExpr;
  if (count > 0) {
    const expression = { node: input(0, array.dtype), leaves: [0], names: [] };
    folded = new ArrayReduction(
      finish ? kind : name,
      new Aggregate(expression, [array], array.chunks, axes, [fold]),
      fold,
      chunks,
    );
  } else if (ofNothing !== undefined) {
    folded = filled(name, ofNothing, typeOfResult(fold), chunks);
  } else {
    throw new DaskError(`There is no ${name} of no values: a reduced axis of ${formatShape(array.shape)} is empty.`);
  }
  if (!finish) return folded;
  return mapValues(name, [folded], ([value]) => finish(value, Math.max(count - ddof, 0), array.dtype));
}
