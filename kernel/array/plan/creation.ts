// Arrays that follow from a few numbers. They are generated wherever they are read.
import { checkCount, DaskError } from "../../base/errors.ts";
import { type Generator, typeGenerated } from "../../compute/elementwise/generators.ts";
import { apply, cast, constant, converterTo, input, type IrNode } from "../../compute/elementwise/ir.ts";
import { checkType } from "../../values/ndarray.ts";
import { isFloat, type NumericType, type Scalar } from "../../values/numeric-types.ts";
import { isInteger, typeOfScalar } from "../../values/promotion.ts";
import { checkShape, type Shape } from "../../values/shape.ts";
import { Blockwise } from "./blockwise-expr.ts";
import { checkFinite } from "./checks.ts";
import { type Chunks, type ChunkSpec, normalizeChunks } from "./chunks.ts";
import type { ArrayExpr } from "./expr.ts";

export interface CreateOptions {
  /** By default `"auto"`: blocks of up to the `array.chunk-size` setting. */
  readonly chunks?: ChunkSpec;
  readonly dtype?: NumericType;
}

export interface ArangeOptions extends CreateOptions {
  /** By default, 1. */
  readonly step?: number | bigint;
}

export interface LinspaceOptions extends CreateOptions {
  /** How many values. By default, 50. */
  readonly num?: number;
  /** Whether the last value is `stop`, as it is by default. */
  readonly endpoint?: boolean;
}

/** An array of what `finish` makes of a generator's values. */
export function generated(
  name: string,
  generator: Generator,
  shape: Shape,
  chunks: ChunkSpec | undefined,
  finish = (value: IrNode): IrNode => value,
): ArrayExpr {
  const node = finish(input(0, typeGenerated(generator)));
  const expression = { node, leaves: [{ generator, shape }], names: [name] };
  return new Blockwise(expression, [], normalizeChunks(chunks, shape, node.type));
}

/** The row-major position of each value in an array of this shape. */
export function positions(shape: Shape, chunks: ChunkSpec = -1): ArrayExpr {
  return generated("positions", { kind: "integerRamp", start: 0n, step: 1n }, shape, chunks);
}

export function filled(name: string, value: Scalar, type: NumericType, chunks: Chunks): ArrayExpr {
  return new Blockwise({ node: constant(value, type), leaves: [], names: [name] }, [], chunks);
}

/** @param type The type if the options give none. By default, that of the value. */
export function full(
  name: string,
  shape: number | Shape,
  value: Scalar,
  options: CreateOptions,
  type?: NumericType,
): ArrayExpr {
  const dtype = checkType(options.dtype ?? type ?? typeOfScalar(value));
  return filled(name, value, dtype, normalizeChunks(options.chunks, checkShape("shape", shape), dtype));
}

export function arange(start: number | bigint, stop: number | bigint, options: ArangeOptions): ArrayExpr {
  const bounds = [checkFinite("start", start), checkFinite("stop", stop), checkFinite("step", options.step ?? 1)];
  if (Number(bounds[2]) === 0) throw new DaskError("The step of arange must not be 0.");
  const isWhole = bounds.every((bound) => !isFloat(typeOfScalar(bound)));
  const { generator, length, ends } = isWhole ? integerRange(bounds.map(BigInt)) : floatRange(bounds.map(Number));
  const dtype = checkType(options.dtype ?? typeGenerated(generator));
  if (length > 0) ends.forEach(converterTo(dtype));
  if (length > 0 && isWhole && dtype !== "uint64") ends.forEach(converterTo("int64"));
  const shape = checkShape("the range", Math.max(length, 0));
  return generated("arange", generator, shape, options.chunks, (value) => cast(value, dtype));
}

interface Range {
  readonly generator: Generator;
  readonly length: number;
  /** The first and the last value. */
  readonly ends: readonly Scalar[];
}

function integerRange([start, stop, step]: readonly bigint[]): Range {
  const length = (stop - start + step - (step > 0n ? 1n : -1n)) / step;
  const ends = [start, start + (length - 1n) * step];
  return { generator: { kind: "integerRamp", start, step }, length: Number(length), ends };
}

function floatRange([start, stop, step]: readonly number[]): Range {
  const length = Math.ceil((stop - start) / step);
  // NumPy steps by the distance between its first two values.
  const generator = { kind: "floatRamp", start, step: start + step - start } as const;
  return { generator, length, ends: [start, start + (length - 1) * step] };
}

export function linspace(start: number, stop: number, options: LinspaceOptions): ArrayExpr {
  const { num = 50, dtype = "float64" } = options;
  const [first, last] = [Number(checkFinite("start", start)), Number(checkFinite("stop", stop))];
  const steps = checkCount("num", num) - Number(options.endpoint ?? true);
  const step = checkFinite("The distance from start to stop", last - first) / Math.max(steps, 1);
  const exact = steps > 0 ? { index: steps, value: last } : undefined;
  const finish = (value: IrNode): IrNode => cast(isInteger(checkType(dtype)) ? apply("floor", [value]) : value, dtype);
  return generated("linspace", { kind: "floatRamp", start: first, step, exact }, [num], options.chunks, finish);
}
