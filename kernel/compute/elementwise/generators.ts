// Values that are worked out from their flat index, as plain data.
import type { NumericType } from "../../values/numeric-types.ts";
import type { Arena } from "../runtime/arena.ts";

export type Generator =
  | { readonly kind: "integerRamp"; readonly start: bigint; readonly step: bigint }
  /** `exact` gives one index its value, which the steps might miss by rounding. */
  | { readonly kind: "floatRamp"; readonly start: number; readonly step: number; readonly exact?: ExactValue }
  /** Uniform from 0 up to 1, in float64 or in float32. */
  | { readonly kind: "randomFractions" | "randomSingleFractions"; readonly seed: bigint }
  /** Uniform from `low` up to `low + range`, wrapped to int64. */
  | { readonly kind: "randomIntegers"; readonly seed: bigint; readonly low: bigint; readonly range: bigint }
  | { readonly kind: "randomNormal" | "randomExponential"; readonly seed: bigint }
  /** `low` plus a position in the weights, each as likely as its weight. */
  | { readonly kind: "randomWeighted"; readonly seed: bigint; readonly low: number; readonly weights: Float64Array }
  /** Successes in some trials, or without `trials` a Poisson count. The standard deviation must be at least 100. */
  | { readonly kind: "randomCounts"; readonly seed: bigint; readonly mean: number; readonly trials?: number }
  /** Each integer from 0 up to `length` once, in random order. */
  | { readonly kind: "randomOrder"; readonly seed: bigint; readonly length: number };

/** The exports of `assembly/generators.ts` and its neighbours. */
interface GeneratorKernels extends Record<
  Generator["kind"],
  (state: number, out: number, first: number, count: number) => void
> {
  readonly STATE_BYTES: WebAssembly.Global;
}

interface ExactValue {
  readonly index: number;
  readonly value: number;
}

/** Writes the `count` values from flat index `first` on to an address in the arena. It may overrun by a stride. */
export type Fill = (address: number, first: number, count: number) => void;

const OF_FLOATS: readonly Generator["kind"][] = ["floatRamp", "randomFractions", "randomNormal", "randomExponential"];

export function typeGenerated({ kind }: Generator): NumericType {
  if (kind === "randomSingleFractions") return "float32";
  return OF_FLOATS.includes(kind) ? "float64" : "int64";
}

export function openGenerator(parent: Arena, generator: Generator): Fill {
  const arena = parent.child<GeneratorKernels>();
  const state = arena.alloc(arena.exports.STATE_BYTES.value as number);
  arena.copyIn(fieldsOf(arena, generator), state);
  const generate = arena.exports[generator.kind];
  const exact = generator.kind === "floatRamp" ? generator.exact : undefined;
  return (address, first, count) => {
    generate(state, address, first, count);
    if (exact && exact.index >= first && exact.index < first + count) {
      arena.bytes.writeDoubleLE(exact.value, address + 8 * (exact.index - first));
    }
  };
}

/** Laid out as the classes in assembly/generators.ts and assembly/discrete.ts. */
function fieldsOf(arena: Arena, generator: Generator): ArrayBufferView {
  switch (generator.kind) {
    case "integerRamp":
      return BigInt64Array.of(generator.start, generator.step);
    case "floatRamp":
      return Float64Array.of(generator.start, generator.step);
    case "randomFractions":
    case "randomSingleFractions":
    case "randomNormal":
    case "randomExponential":
      return BigUint64Array.of(generator.seed, 0n, 0n, 0n);
    case "randomIntegers":
      return BigUint64Array.of(generator.seed, generator.low, generator.range, 0n);
    case "randomOrder":
      return BigUint64Array.of(generator.seed, 0n, BigInt(generator.length), 0n);
    case "randomWeighted":
      return BigUint64Array.from(
        [generator.seed, generator.low, 0, 0, ...storeWeights(arena, generator.weights)],
        BigInt,
      );
    case "randomCounts": {
      const parameters = new BigUint64Array(Float64Array.of(generator.mean, generator.trials ?? Infinity).buffer);
      return BigUint64Array.of(generator.seed, 0n, 0n, 0n, ...parameters);
    }
  }
}

/** With this many guides for a few weights, most searches end where they start. */
const FEWEST_GUIDES = 1024;

/** Stores the running shares of the weights, and for each of some equal stretches of 0 to 1 the first that reaches into it. */
function storeWeights(arena: Arena, weights: Float64Array): [shares: number, guides: number, count: number] {
  let total = 0;
  const shares = weights.map((weight) => (total += weight)).map((sum) => sum / total);
  // A power of 2 makes the borders of the stretches exact.
  const guides = new Uint32Array(2 ** Math.ceil(Math.log2(Math.max(weights.length, FEWEST_GUIDES))));
  for (let stretch = 0, position = 0; stretch < guides.length; stretch++) {
    while (shares[position] <= stretch / guides.length) position++;
    guides[stretch] = position;
  }
  return [arena.copyIn(shares), arena.copyIn(guides), guides.length];
}
