// The accumulators, a row each.
import { type DataType, FLOAT64, INT64 } from "../../values/types.ts";
import { DecimalSumAccumulator, IntegerSumAccumulator } from "./exact-sums.ts";
import {
  type Accumulator,
  CountAccumulator,
  MissingAccumulator,
  momentsAccumulator,
  productAccumulator,
  ReducingAccumulator,
  TruesAccumulator,
} from "./group-accumulators.ts";
import type { GroupStates } from "./group-states.ts";
import type { Preference } from "./kernels.ts";
import { PickAccumulator } from "./pick-accumulator.ts";
import { ListAccumulator, QuantileAccumulator } from "./quantile-accumulators.ts";

export interface AccumulatorSpec {
  readonly name: AccumulatorName;
  /** That of its results. */
  readonly type: DataType;
  /** The quantiles that are wanted, a result each. */
  readonly quantiles: number[];
}

interface AccumulatorRow {
  readonly make: (records: GroupStates, spec: Omit<AccumulatorSpec, "name">, isLast: boolean) => Accumulator;
  /** The type of its results, if not that of its input. */
  readonly type?: (input: DataType) => DataType;
  /** How many columns its states take, if not one. */
  readonly width?: number;
}

const reducing = (how: "sum" | "min" | "max"): AccumulatorRow => ({
  make: (records, { type }) => new ReducingAccumulator(how, records, type),
});

const picking = (preference: Preference): AccumulatorRow => ({
  make: (records, { type }) => new PickAccumulator(preference, records, type),
});

export const ACCUMULATORS = {
  count: { make: (records) => new CountAccumulator(records), type: () => INT64 },
  missing: { make: (records) => new MissingAccumulator(records), type: () => INT64 },
  trues: { make: (records) => new TruesAccumulator(records), type: () => INT64 },
  sum: reducing("sum"),
  integerSum: { make: (records, { type }) => new IntegerSumAccumulator(records, type), width: 2 },
  decimalSum: {
    make: (records, { type }) => new DecimalSumAccumulator(records, type),
    type: (input) => ({ ...input, precision: 38 }) as DataType,
  },
  product: { make: (records, { type }) => productAccumulator(records, type) },
  min: reducing("min"),
  max: reducing("max"),
  moments: { make: (records) => momentsAccumulator("Moments", records, 4), width: 4, type: () => FLOAT64 },
  pairs: { make: (records) => momentsAccumulator("Pairs", records, 8), width: 8, type: () => FLOAT64 },
  first: picking("first"),
  last: picking("last"),
  least: picking("least"),
  greatest: picking("greatest"),
  quantiles: {
    make: ({ arena }, { type, quantiles }, isLast) =>
      isLast ? new QuantileAccumulator(arena, quantiles, type) : new ListAccumulator(arena, type),
  },
} satisfies Record<string, AccumulatorRow>;

export type AccumulatorName = keyof typeof ACCUMULATORS;

export function accumulatorRow(name: AccumulatorName): AccumulatorRow {
  return ACCUMULATORS[name];
}
