// Values that are worked out from their flat index, as plain data.
import type { NumericType } from "./numeric-types.ts";
import { allocateTile, type TileMachine } from "./tiles.ts";

export type Generator =
  | { readonly kind: "integerRamp"; readonly start: bigint; readonly step: bigint }
  /** `exact` gives one index its value, which the steps might miss by rounding. */
  | { readonly kind: "floatRamp"; readonly start: number; readonly step: number; readonly exact?: ExactValue }
  /** Uniform from 0 up to 1. */
  | { readonly kind: "randomFractions"; readonly seed: bigint }
  /** Uniform from `low` up to `low + range`, wrapped to int64. */
  | { readonly kind: "randomIntegers"; readonly seed: bigint; readonly low: bigint; readonly range: bigint };

interface ExactValue {
  readonly index: number;
  readonly value: number;
}

/** Writes the `count` values from flat index `first` on to an address in the machine. It may overrun by a stride. */
export type Fill = (address: number, first: number, count: number) => void;

export function typeGenerated({ kind }: Generator): NumericType {
  return kind === "integerRamp" || kind === "randomIntegers" ? "int64" : "float64";
}

export function openGenerator(machine: TileMachine, generator: Generator): Fill {
  const state = allocateTile(machine, machine.exports.STATE_BYTES.value as number);
  machine.write(state, fieldsOf(generator));
  const generate = machine.exports[generator.kind];
  const exact = generator.kind === "floatRamp" ? generator.exact : undefined;
  return (address, first, count) => {
    generate(state, address, first, count);
    if (exact && exact.index >= first && exact.index < first + count) {
      machine.bytes.writeDoubleLE(exact.value, address + 8 * (exact.index - first));
    }
  };
}

/** Laid out as the classes in assembly/generators.ts. */
function fieldsOf(generator: Generator): ArrayBufferView {
  switch (generator.kind) {
    case "integerRamp":
      return BigInt64Array.of(generator.start, generator.step);
    case "floatRamp":
      return Float64Array.of(generator.start, generator.step);
    case "randomFractions":
      return BigUint64Array.of(generator.seed, 0n, 0n, 0n);
    case "randomIntegers":
      return BigUint64Array.of(generator.seed, generator.low, generator.range, 0n);
  }
}
