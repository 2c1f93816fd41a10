// Random orders and samples. Positions are generated, and an array is then indexed by them.
import { checkCount, DaskError } from "../../base/errors.ts";
import { apply, input } from "../../compute/elementwise/ir.ts";
import { evaluateInto } from "../../compute/tiling/evaluate.ts";
import { checkShape, type Shape, sizeOf } from "../../values/shape.ts";
import { getitem } from "../indexing/getitem.ts";
import { Axis } from "../plan/axis.ts";
import { checkRange } from "../plan/checks.ts";
import { generated } from "../plan/creation.ts";
import type { ArrayExpr } from "../plan/expr.ts";
import { fromArray } from "../plan/from-array.ts";
import { whenSized } from "../plan/staged.ts";
import { type RandomOptions, seedOf } from "./random.ts";

export type PermutationOptions = Omit<RandomOptions, "size">;

export interface ChoiceOptions extends RandomOptions {
  /** Whether a value may be picked again. By default, true. */
  readonly replace?: boolean;
  /** The chance of each value. They add up to 1. By default, all are equal. */
  readonly p?: ArrayLike<number>;
}

/** As in NumPy, for chances that were float32. */
const SUM_TOLERANCE = Math.sqrt(2 ** -23);

export function permutation(from: number | ArrayExpr, options: PermutationOptions): ArrayExpr {
  const seed = seedOf(options.seed);
  return pick("permutation", from, undefined, (length) =>
    generated("permutation", { kind: "randomOrder", seed, length }, [length], options.chunks),
  );
}

export function choice(from: number | ArrayExpr, options: ChoiceOptions): ArrayExpr {
  const { p, chunks } = options;
  const replace = options.replace ?? true;
  const shape = checkShape("size", options.size ?? []);
  const seed = seedOf(options.seed);
  return pick("choice", from, shape, (length) => {
    const weights = p && checkChances(p, length);
    const available = weights ? weights.filter((weight) => weight > 0).length : length;
    if (available < (replace ? Math.min(1, sizeOf(shape)) : sizeOf(shape))) {
      throw new DaskError(
        `choice cannot pick ${sizeOf(shape)} ${replace ? "" : "different "}values out of ${available}.`,
      );
    }
    if (weights && !replace)
      return fromArray(raceOf(weights, seed).subarray(0, sizeOf(shape)), { shape, chunks, dtype: "int64" });
    if (weights) return generated("choice", { kind: "randomWeighted", seed, low: 0, weights }, shape, chunks);
    if (!replace) return generated("choice", { kind: "randomOrder", seed, length }, shape, chunks);
    return generated("choice", { kind: "randomIntegers", seed, low: 0n, range: BigInt(length) }, shape, chunks);
  });
}

/** Picks along the first axis. A number stands for the integers below it. Without a shape, that of the array is kept. */
function pick(
  name: string,
  from: number | ArrayExpr,
  shape: Shape | undefined,
  positionsIn: (length: number) => ArrayExpr,
): ArrayExpr {
  if (typeof from === "number") return positionsIn(checkCount(`The number that ${name} picks below`, from));
  if (from.chunks.length === 0)
    throw new DaskError(`${name} takes a whole number, or an array with at least one axis.`);
  if (from.isSized) return getitem(from, [positionsIn(from.shape[0])]);
  const chunks = shape ? [...shape.map((length) => Axis.even(length)), ...from.chunks.slice(1)] : from.chunks;
  return whenSized(name, [from], { chunks, dtype: from.dtype }, ([sized]) => pick(name, sized, shape, positionsIn));
}

function checkChances(p: ArrayLike<number>, length: number): Float64Array {
  if (p.length !== length) throw new DaskError(`p must be a list of ${length} chances, one for each value.`);
  const chances = Float64Array.from(p, (chance) => checkRange("Each chance in p", chance, 1));
  const total = chances.reduce((sum, chance) => sum + chance, 0);
  if (Math.abs(total - 1) > SUM_TOLERANCE) throw new DaskError(`The chances in p must add up to 1, not ${total}.`);
  return chances;
}

/** Positions in the order of exponential waits at the weights' rates, which is that of picking one after another. */
function raceOf(weights: Float64Array, seed: bigint): Uint32Array {
  const node = apply("div", [input(0, "float64"), input(1, "float64")]);
  const operands = [{ kind: "randomExponential", seed }, weights] as const;
  const sources = operands.map((values) => ({ values, first: 0, strides: [1] }));
  const waits = evaluateInto(new Float64Array(weights.length), [weights.length], node, sources);
  return Uint32Array.from(weights.keys()).sort((a, b) => waits[a] - waits[b]);
}
