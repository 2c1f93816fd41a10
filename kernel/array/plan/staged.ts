// Arrays whose plan depends on data. Such a node promises only an outline. When it is lowered, it looks at what it
// needs and builds an ordinary expression on the blocks of its inputs.
import { DaskError } from "../../base/errors.ts";
import { type Eventually, eventually, type Steps, wait } from "../../base/eventually.ts";
import { keysOf, type Layer, taskLayer } from "../../graph/layer.ts";
import { type Expr, standingFor } from "../../plan/expr.ts";
import { hold } from "../../plan/hold.ts";
import { lower } from "../../plan/lower.ts";
import { optimize } from "../../plan/optimize.ts";
import type { Stage } from "../../plan/stage.ts";
import type { NDArray } from "../../values/ndarray.ts";
import type { NumericType } from "../../values/numeric-types.ts";
import { formatShape, type Shape } from "../../values/shape.ts";
import { withChunks } from "../tiling/rechunk.ts";
import { joinBlocks } from "./assemble.ts";
import { Axis } from "./axis.ts";
import { ADD_SHAPE, DATA_OF_BLOCK, SAME_BLOCK, SHAPE_OF_BLOCK } from "./block.ts";
import { blockCount, boxOf, type Chunks, chunksOfBlocks, gridOf, shapeOf } from "./chunks.ts";
import { ArrayExpr, ofSameTypes } from "./expr.ts";
import { FromBlocks } from "./from-blocks.ts";

/** What is built gets these chunks. Along an unknown axis, it gets this many. */
export interface Outline {
  readonly chunks: Chunks;
  readonly dtype: NumericType;
  /** If what is built calls a user's functions. */
  readonly cache?: Expr["cache"];
}

/** The sizes of the arrays are all known. */
export type Build = (arrays: readonly ArrayExpr[], stage: Stage) => Eventually<ArrayExpr>;

/** The layers of unsized arrays whose sizes have been found, each with the same values as a sized array. */
const measurements = new WeakMap<Layer, ArrayExpr>();

export class Staged extends ArrayExpr {
  readonly #cache: Expr["cache"];

  constructor(
    readonly name: string,
    readonly arrays: readonly ArrayExpr[],
    { chunks, dtype, cache }: Outline,
    readonly build: Build,
  ) {
    super(arrays, chunks, dtype);
    this.#cache = cache;
  }

  override get cache(): Expr["cache"] {
    return this.#cache;
  }

  withInputs(inputs: readonly Expr[]): ArrayExpr {
    return new Staged(this.name, ofSameTypes(this.arrays, inputs), this, this.build);
  }

  lower(inputs: readonly Layer[], stage: Stage): Eventually<Layer> {
    return stage.isDraft ? this.#sketch(inputs) : eventually(this.#lower(inputs, stage));
  }

  *#lower(inputs: readonly Layer[], stage: Stage): Steps<Layer> {
    const arrays: ArrayExpr[] = [];
    for (const [at, array] of this.arrays.entries()) arrays.push(yield* measured(array, inputs[at], stage));
    let built = yield* wait(standingFor(this, () => this.build(arrays, stage)));
    if (!built.isSized) built = yield* measured(built, yield* layerOf(built, stage), stage);
    const chunks = this.#chunksFor(built);
    const layer = yield* layerOf(withChunks(built, chunks), stage);
    if (this.isSized) return layer;
    const arg = (block: number): Shape => boxOf(chunks, block).shape;
    const { name } = this;
    const shaped = taskLayer({ name, size: layer.size, inputs: [layer], operation: ADD_SHAPE, params: undefined, arg });
    measurements.set(shaped, new FromBlocks(layer, chunks, this.dtype));
    return shaped;
  }

  #chunksFor({ chunks, shape }: ArrayExpr): Chunks {
    return this.chunks.map((promised, at) => {
      if (!promised.isKnown)
        return promised.count === chunks[at].count ? chunks[at] : Axis.inParts(shape[at], promised.count);
      if (promised.length === shape[at]) return promised;
      const expected = formatShape(shapeOf(this.chunks));
      throw new DaskError(`${this.name} should give the shape ${expected}, but the data gives ${formatShape(shape)}.`);
    });
  }

  #sketch(inputs: readonly Layer[]): Layer {
    const size = blockCount(this.chunks);
    return taskLayer({
      name: this.name,
      size,
      inputs,
      reads: (block) => inputs.map((layer, input) => ({ input, index: Math.floor((block * layer.size) / size) })),
      operation: SAME_BLOCK,
      params: undefined,
    });
  }
}

/** Puts off an operation until the chunk sizes of its arrays are known. */
export function whenSized(name: string, arrays: readonly ArrayExpr[], outline: Outline, build: Build): ArrayExpr {
  return new Staged(name, arrays, outline, build);
}

/** The same for an operation that `build` starts afresh, whatever its arrays. It can then follow a change of their types. */
export function againWhenSized(
  name: string,
  arrays: readonly ArrayExpr[],
  outline: Outline,
  build: (arrays: readonly ArrayExpr[]) => ArrayExpr,
): ArrayExpr {
  return new Repeated(name, arrays, outline, build);
}

class Repeated extends Staged {
  declare readonly build: (arrays: readonly ArrayExpr[]) => ArrayExpr;

  override withInputs(inputs: readonly Expr[]): ArrayExpr {
    return this.build(inputs as ArrayExpr[]);
  }
}

export function* layerOf(array: ArrayExpr, stage: Stage): Steps<Layer> {
  return (yield* wait(lower(optimize([array]), stage)))[0];
}

export function* blocksOf<Block>(layer: Layer, stage: Stage): Steps<Block[]> {
  return (yield* wait(stage.fetch(yield* wait(stage.run(keysOf(layer)))))) as Block[];
}

/** Computes a small array. */
export function* valuesOf(array: ArrayExpr, stage: Stage): Steps<NDArray> {
  return joinBlocks(array.chunks, array.dtype, yield* blocksOf(yield* layerOf(array, stage), stage));
}

function* measured(array: ArrayExpr, layer: Layer, stage: Stage): Steps<ArrayExpr> {
  if (array.isSized) return new FromBlocks(layer, array.chunks, array.dtype);
  if (!measurements.has(layer)) {
    const spec = { size: layer.size, inputs: [yield* wait(hold(layer, stage))], params: undefined };
    const shapes = yield* blocksOf<Shape>(
      taskLayer({ ...spec, name: "chunk-sizes", operation: SHAPE_OF_BLOCK }),
      stage,
    );
    const data = taskLayer({ ...spec, name: layer.name, operation: DATA_OF_BLOCK });
    measurements.set(layer, new FromBlocks(data, chunksOfBlocks(gridOf(array.chunks), shapes), array.dtype));
  }
  return measurements.get(layer) as ArrayExpr;
}
