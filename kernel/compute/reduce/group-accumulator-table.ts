// The folds, a row each.
import { type DataType, FLOAT64, INT64 } from "../../values/types.ts";
import {
  CountFold,
  decimalSumFold,
  type Fold,
  integerSumFold,
  MissingFold,
  momentsFold,
  productFold,
  TileFold,
  TruesFold,
} from "./group-accumulators.ts";
import type { Records } from "./group-states.ts";
import { PickFold, type Preference } from "./pick-accumulator.ts";
import { ListFold, QuantileFold } from "./quantile-accumulators.ts";

export interface FoldSpec {
  readonly name: FoldName;
  /** That of its results. */
  readonly type: DataType;
  /** The quantiles that are wanted, a result each. */
  readonly quantiles: number[];
}

interface FoldRow {
  readonly make: (records: Records, spec: Omit<FoldSpec, "name">, isLast: boolean) => Fold;
  /** The type of its results, if not that of its input. */
  readonly type?: (input: DataType) => DataType;
  /** How many columns its states take, if not one. */
  readonly width?: number;
}

const tiled = (how: "sum" | "min" | "max"): FoldRow => ({
  make: (records, { type }) => new TileFold(how, records, type),
});

const picking = (preference: Preference): FoldRow => ({
  make: ({ arena }, { type }) => new PickFold(preference, arena, type),
});

export const FOLDS = {
  count: { make: (records) => new CountFold(records), type: () => INT64 },
  missing: { make: (records) => new MissingFold(records), type: () => INT64 },
  trues: { make: (records) => new TruesFold(records), type: () => INT64 },
  sum: tiled("sum"),
  integerSum: { make: (records, { type }) => integerSumFold(records, type), width: 2 },
  decimalSum: {
    make: (records, { type }) => decimalSumFold(records, type),
    type: (input) => ({ ...input, precision: 38 }) as DataType,
  },
  product: { make: (records, { type }) => productFold(records, type) },
  min: tiled("min"),
  max: tiled("max"),
  moments: { make: (records) => momentsFold("Moments", records, 3), width: 3, type: () => FLOAT64 },
  pairs: { make: (records) => momentsFold("Pairs", records, 6), width: 6, type: () => FLOAT64 },
  first: picking("first"),
  last: picking("last"),
  least: picking("least"),
  greatest: picking("greatest"),
  quantiles: {
    make: ({ arena }, { quantiles }, isLast) => (isLast ? new QuantileFold(arena, quantiles) : new ListFold(arena)),
  },
} satisfies Record<string, FoldRow>;

export type FoldName = keyof typeof FOLDS;

export function foldRow(name: FoldName): FoldRow {
  return FOLDS[name];
}
