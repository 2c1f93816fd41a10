// The window functions, a row each.
import { wideType } from "../../values/cast.ts";
import type { Column } from "../../values/column.ts";
import { canBeKey } from "../../values/key-coder.ts";
import { type DataType, storageType } from "../../values/types.ts";
import { type Bound, castTo } from "../formula/bound.ts";
import { expected, FLOAT64, isNumeric } from "../formula/build.ts";
import { asFloat } from "../formula/decimals.ts";
import { accumulate, fill, shift } from "./cumulative.ts";
import type { Ranking } from "./rank.ts";
import { type Rolling, rolling } from "./rolling.ts";
import type { Runs } from "./runs.ts";

interface Direction {
  /** Whether the rows are taken from last to first, as for `bfill`. */
  readonly isBackward?: boolean;
}

/** The windows that read only the rows on one side of each row. */
export type SlidingSpec = Direction &
  (
    | { readonly name: "shift"; readonly periods: number }
    | { readonly name: "fill"; readonly limit?: number }
    | { readonly name: "cumsum" | "cumprod" | "cummax" | "cummin" }
    | ({ readonly name: "rolling" } & Rolling)
  );

export type WindowSpec = SlidingSpec | (Direction & Ranking & { readonly name: "rank" });

export interface WindowFunction {
  /** Checks the values' type, and converts them to the one that is computed on. */
  readonly prepare: (values: Bound) => Bound;
  /** What a row's result needs of the rows before it in its group: so many of their values, or the last result. */
  readonly reach: number | "last result";
  readonly mayGiveNaN?: boolean;
  readonly compute: (runs: Runs) => Column;
}

const asIs = (values: Bound): Bound => values;

function numbers(values: Bound): Bound {
  if (isNumeric(asFloat(values))) return asFloat(values);
  throw expected("numbers", values);
}

const widened = (values: Bound): Bound => castTo({ kind: wideType(numbers(values).type) }, numbers(values));

function checked(isFit: (type: DataType) => unknown, what: string): WindowFunction["prepare"] {
  return (values) => {
    if (isFit(values.type)) return values;
    throw expected(what, values);
  };
}

export const rankable = checked(canBeKey, "numbers, times or text");

export function windowFunction(spec: SlidingSpec): WindowFunction {
  switch (spec.name) {
    case "shift":
      return { prepare: asIs, reach: spec.periods, compute: (runs) => shift(runs, spec.periods) };
    case "fill":
      return {
        prepare: asIs,
        reach: spec.limit ?? "last result",
        compute: (runs) => fill(runs, spec.limit ?? Infinity, "forward"),
      };
    case "cumsum": {
      const prepare = (values: Bound): Bound => (values.type.kind === "duration" ? values : widened(values));
      return { prepare, mayGiveNaN: true, reach: "last result", compute: (runs) => accumulate(runs, spec.name) };
    }
    case "cumprod":
      return {
        prepare: widened,
        mayGiveNaN: true,
        reach: "last result",
        compute: (runs) => accumulate(runs, spec.name),
      };
    case "cummax":
    case "cummin":
      return {
        prepare: checked(storageType, "numbers or times"),
        reach: "last result",
        compute: (runs) => accumulate(runs, spec.name),
      };
    case "rolling":
      return {
        prepare: (values) => castTo(FLOAT64, numbers(values)),
        reach: spec.size - 1,
        compute: (runs) => rolling(runs, spec),
      };
  }
}
