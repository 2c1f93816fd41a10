import { DaskError } from "../../base/errors.ts";
import { type Layer, type Read, taskLayer } from "../../graph/layer.ts";
import type { Expr } from "../../plan/expr.ts";
import { promote } from "../../values/promotion.ts";
import { checkAxis, checkShape, formatShape, offsetOf, stridesOf, unravel } from "../../values/shape.ts";
import { Axis } from "../plan/axis.ts";
import { blockLimits, SAME_BLOCK } from "../plan/block.ts";
import { astype } from "../plan/blockwise.ts";
import { blockCount, type Chunks, gridOf, shapeOf } from "../plan/chunks.ts";
import { ArrayExpr, ofSameTypes } from "../plan/expr.ts";
import { whenSized } from "../plan/staged.ts";
import { withChunks } from "../tiling/rechunk.ts";
import { expandDims } from "./axes.ts";

/** The arrays have one type, and the same chunks along every other axis. */
class Concatenate extends ArrayExpr {
  readonly name = "concatenate";

  constructor(
    readonly arrays: readonly ArrayExpr[],
    readonly axis: number,
  ) {
    const joined = Axis.of(arrays.flatMap((array) => array.chunks[axis].sizes()));
    super(arrays, arrays[0].chunks.with(axis, joined), arrays[0].dtype);
  }

  override get token(): string {
    return String(this.axis);
  }

  withInputs(inputs: readonly Expr[]): Concatenate {
    return new Concatenate(ofSameTypes(this.arrays, inputs), this.axis);
  }

  lower(inputs: readonly Layer[]): Layer {
    const { arrays, axis, chunks, name } = this;
    const owners = Axis.of(arrays.map((array) => array.chunks[axis].count));
    const reads = (block: number): Read[] => {
      const position = unravel(block, gridOf(chunks));
      const input = owners.chunkAt(position[axis]);
      position[axis] -= owners.start(input);
      return [{ input, index: offsetOf(position, stridesOf(gridOf(arrays[input].chunks))) }];
    };
    const size = blockCount(chunks);
    return taskLayer({ name, size, inputs, reads, operation: SAME_BLOCK, params: undefined, ...blockLimits(this) });
  }
}

export function concatenate(arrays: readonly ArrayExpr[], along = 0): ArrayExpr {
  if (arrays.length === 0) throw new DaskError("There are no arrays to join. Give a list of at least one.");
  const axis = checkAxis(along, arrays[0].shape);
  const dtype = arrays.map((array) => array.dtype).reduce(promote);
  const common = commonChunks(arrays, axis);
  const total = (measure: (axis: Axis) => number): number =>
    arrays.reduce((sum, array) => sum + measure(array.chunks[axis]), 0);
  if (!arrays.every((array) => array.isSized)) {
    const sizes = arrays.flatMap((array) => array.chunks[axis].sizes());
    const chunks = common.with(axis, sizes.includes(NaN) ? Axis.unknown(sizes.length) : Axis.of(sizes));
    return whenSized("concatenate", arrays, { chunks, dtype }, (sized) => concatenate(sized, axis));
  }
  checkShape(
    "shape",
    shapeOf(common).with(
      axis,
      total(({ length }) => length),
    ),
  );
  const present = arrays.filter((array) => array.shape[axis] > 0);
  const parts = (present.length > 0 ? present : [arrays[0]]).map((array) =>
    withChunks(astype(array, dtype), common.with(axis, array.chunks[axis])),
  );
  return parts.length === 1 ? parts[0] : new Concatenate(parts, axis);
}

function commonChunks(arrays: readonly ArrayExpr[], axis: number): Chunks {
  return arrays.reduce((common, { chunks }) => {
    const differs = (own: Axis, at: number): boolean => at !== axis && Math.abs(own.length - common[at].length) > 0;
    if (chunks.length !== common.length || chunks.some(differs)) {
      const shapes = `${formatShape(shapeOf(common))} and ${formatShape(shapeOf(chunks))}`;
      throw new DaskError(`The shapes ${shapes} cannot be joined along axis ${axis}: all other axes must be equal.`);
    }
    return common.map((own, at) => (at === axis ? own : own.refine(chunks[at])));
  }, arrays[0].chunks);
}

/** Joins arrays of one shape along a new axis. */
export function stack(arrays: readonly ArrayExpr[], axis = 0): ArrayExpr {
  const expanded = arrays.map((array) => expandDims(array, axis));
  return concatenate(expanded, axis);
}
