// Picks positions along one axis by an array of indices. Indices go to the blocks that have their values, and the
// values back to the blocks of the result, so no task holds more than a block of either.
import { DaskError } from "../../base/errors.ts";
import { type Eventually, eventually, type Steps, wait } from "../../base/eventually.ts";
import { type Layer, type Read, taskLayer } from "../../graph/layer.ts";
import type { Expr } from "../../plan/expr.ts";
import { hold } from "../../plan/hold.ts";
import type { Stage } from "../../plan/stage.ts";
import { isInteger } from "../../values/promotion.ts";
import { checkShape, offsetOf, stridesOf, unravel } from "../../values/shape.ts";
import { Axis } from "../plan/axis.ts";
import { blockLimits } from "../plan/block.ts";
import { astype } from "../plan/blockwise.ts";
import { blockCount, boxOf, type Chunks, gridOf, normalizeChunks } from "../plan/chunks.ts";
import { Chunkwise } from "../plan/chunkwise.ts";
import { ArrayExpr } from "../plan/expr.ts";
import { blocksOf, whenSized } from "../plan/staged.ts";
import { withChunks } from "../tiling/rechunk.ts";
import { alongAxis } from "./axes.ts";
import { ravel, reshape } from "./reshape.ts";
import { CHUNKS_NEEDED, PICK_ROWS, PLACE_ROWS, ROUTE_INDICES, TAKE_WITHIN } from "./take-tasks.ts";

class Take extends ArrayExpr {
  readonly name = "take";

  /** @param indices One axis of float64. */
  constructor(
    readonly array: ArrayExpr,
    readonly indices: ArrayExpr,
    readonly axis: number,
  ) {
    super([array, indices], array.chunks.with(axis, indices.chunks[0]), array.dtype);
  }

  override get token(): string {
    return String(this.axis);
  }

  withInputs([array, indices]: readonly Expr[]): Take {
    return new Take(array as ArrayExpr, indices as ArrayExpr, this.axis);
  }

  lower([values, indices]: readonly Layer[], stage: Stage): Eventually<Layer> {
    return eventually(this.#lower(values, indices, stage));
  }

  *#lower(values: Layer, given: Layer, stage: Stage): Steps<Layer> {
    const { axis, dtype, chunks: to } = this;
    const from = this.array.chunks;
    const indices = stage.isDraft ? given : yield* wait(hold(given, stage));
    const route = { size: indices.size, inputs: [indices], params: { axis, sizes: from[axis].sizes() } };
    const routed = taskLayer({ ...route, name: "take-route", operation: ROUTE_INDICES });

    // Along the axis: the old chunks that each new one needs, and for each old one, which bucket of which new one asks.
    const sources = stage.isDraft
      ? to[axis].sizes().map((_, chunk) => [chunk % from[axis].count])
      : yield* blocksOf<number[]>(taskLayer({ ...route, name: "take-plan", operation: CHUNKS_NEEDED }), stage);
    const askers = from[axis].sizes().map((): Read[] => []);
    const answers = sources.map((chunks, index) =>
      chunks.map((chunk, bucket) => ({ chunk, bucket: askers[chunk].push({ input: 1, index, bucket }) - 1 })),
    );

    const picked = taskLayer({
      name: "take-pick",
      size: values.size,
      inputs: [values, routed],
      reads: (index) => [{ input: 0, index }, ...askers[unravel(index, gridOf(from))[axis]]],
      operation: PICK_ROWS,
      params: { axis, dtype },
      arg: (block) => boxOf(from, block).shape,
    });
    const reads = (block: number): Read[] => {
      const position = unravel(block, gridOf(to));
      const blockOf = (chunk: number): number => offsetOf(position.with(axis, chunk), stridesOf(gridOf(from)));
      return answers[position[axis]].map(({ chunk, bucket }) => ({ input: 0, index: blockOf(chunk), bucket }));
    };
    return taskLayer({
      name: this.name,
      size: blockCount(to),
      inputs: [picked],
      reads,
      operation: PLACE_ROWS,
      params: { axis, dtype },
      arg: (block) => boxOf(to, block).shape,
      ...blockLimits(this),
    });
  }
}

/** The axes of `indices` take the place of `axis`. A negative index counts from the end. */
export function take(array: ArrayExpr, indices: ArrayExpr, axis: number): ArrayExpr {
  if (!isInteger(indices.dtype) && indices.size !== 0) {
    throw new DaskError(`Indices must be integers or bools, not ${indices.dtype}. Use astype("int64").`);
  }
  const outline = array.chunks.toSpliced(axis, 1, ...indices.chunks);
  if (!array.isSized || !indices.isSized) {
    const { dtype } = array;
    return whenSized("take", [array, indices], { chunks: outline, dtype }, ([x, sized]) => take(x, sized, axis));
  }
  const shape = checkShape("shape", array.shape.toSpliced(axis, 1, ...indices.shape));
  const flat = astype(ravel(indices), "float64");
  const cut = withChunks(flat, chunksOfIndices(array, flat.size, axis));
  const taken = array.chunks[axis].count === 1 ? takeWithinBlocks(array, cut, axis) : new Take(array, cut, axis);
  return indices.ndim === 1 ? taken : reshape(taken, shape);
}

function takeWithinBlocks(array: ArrayExpr, indices: ArrayExpr, axis: number): ArrayExpr {
  const { dtype } = array;
  const spec = { name: "take", chunks: array.chunks.with(axis, indices.chunks[0]), dtype, params: { axis, dtype } };
  return new Chunkwise([array, alongAxis(indices, axis, array.ndim)], { ...spec, operation: TAKE_WITHIN });
}

/** A task's lists of positions are its private memory, which bounds them. */
const MOST_INDICES = 2 ** 21;
const FEWEST_INDICES = 2 ** 12;

/** As long as the array's chunks, unless those are so short that the tasks would cost more than the work. */
function chunksOfIndices({ chunks, shape, dtype }: ArrayExpr, length: number, axis: number): Chunks {
  const spec = chunks.map((_, at) => (at === axis ? "auto" : null));
  const roomy = normalizeChunks(spec, shape.with(axis, length), dtype, chunks)[axis].largest;
  const size = Math.max(chunks[axis].largest, Math.min(roomy, FEWEST_INDICES), 1);
  return [Axis.even(length, Math.min(size, MOST_INDICES))];
}
