// The window functions, a row each.
import { wideType } from "../../../compute/elementwise/cast.ts";
import { canBeOrdered } from "../../../compute/hash/key-words.ts";
import type { Ranking } from "../../../compute/window/ranks.ts";
import { type Rolling, rolling, rollingQuantile } from "../../../compute/window/rolling.ts";
import { scanColumn, type ScanOp } from "../../../compute/window/scan.ts";
import { fill, fillAmong, shift, shiftAmong } from "../../../compute/window/source-rows.ts";
import type { Groups, Runs } from "../../../compute/window/window-input.ts";
import { WIDEST_DECIMAL } from "../../../values/arrow-types.ts";
import type { Column } from "../../../values/column.ts";
import { type DataType, FLOAT64, INT64, storageType } from "../../../values/types.ts";
import { type Bound, castTo } from "../../expr/bound.ts";
import { expected, isNumeric } from "../../expr/build.ts";
import { asFloat, toDecimal } from "../../expr/decimals.ts";
import { isWhole } from "../../expr/integers.ts";
import { castExactly } from "../../expr/numbers.ts";

interface Direction {
  /** Whether the rows are taken from last to first, as for `bfill`. */
  readonly isBackward?: boolean;
}

/** The windows that read only the rows on one side of each row. */
export type SlidingSpec = Direction &
  (
    | { readonly name: "shift"; readonly periods: number }
    | { readonly name: "fill"; readonly limit?: number }
    | { readonly name: ScanOp }
    | ({ readonly name: "rolling" } & Rolling)
  );

export type WindowSpec = SlidingSpec | (Direction & Ranking & { readonly name: "rank" });

export interface WindowFunction {
  /** Checks the values' type, and converts them to the one that is computed on. */
  readonly prepare: (values: Bound) => Bound;
  /** What a row's result needs of the rows before it in its group: so many of their values, or the last result. */
  readonly reach: number | "last result";
  readonly mayGiveNaN?: boolean;
  /** It may leave out the results before `first`. */
  readonly compute: (runs: Runs, first: number) => Column;
  /** Spares the rows a sort into their groups. It is for windows that carry one row of each. */
  readonly computeAmong?: (run: Runs, groups: Groups) => Column;
}

const asIs = (values: Bound): Bound => values;

function numbers(values: Bound): Bound {
  if (isNumeric(asFloat(values))) return asFloat(values);
  throw expected("numbers", values);
}

const widened = (values: Bound): Bound => castTo({ kind: wideType(numbers(values).type) }, numbers(values));

function summable(values: Bound): Bound {
  const { type } = values;
  if (type.kind === "decimal") return toDecimal(values, { ...type, precision: WIDEST_DECIMAL });
  return type.kind === "duration" ? values : widened(values);
}

/** A sum, minimum or maximum of integers must be exact. Those of a sum stay integers, which tells `rolling` to check it. */
function rolled(values: Bound, { reduction }: Rolling): Bound {
  if (!isWhole(values) || !["sum", "min", "max"].includes(reduction)) return castTo(FLOAT64, values);
  return castExactly(reduction === "sum" ? INT64 : FLOAT64, values);
}

function checked(isFit: (type: DataType) => unknown, what: string): WindowFunction["prepare"] {
  return (values) => {
    if (isFit(values.type)) return values;
    throw expected(what, values);
  };
}

export const rankable = checked(canBeOrdered, "numbers, times or text");

function scanning(op: ScanOp, prepare: WindowFunction["prepare"]): WindowFunction {
  const scan = (runs: Runs, groups?: Groups): Column => scanColumn(runs, op, groups);
  const mayGiveNaN = op === "cumsum" || op === "cumprod";
  return { prepare, mayGiveNaN, reach: "last result", compute: (runs) => scan(runs), computeAmong: scan };
}

export function windowFunction(spec: SlidingSpec): WindowFunction {
  switch (spec.name) {
    case "shift":
      return {
        prepare: asIs,
        reach: spec.periods,
        compute: (runs) => shift(runs, spec.periods),
        computeAmong: spec.periods === 1 ? shiftAmong : undefined,
      };
    case "fill":
      return {
        prepare: asIs,
        reach: spec.limit ?? "last result",
        compute: (runs) => fill(runs, spec.limit ?? Infinity, "forward"),
        computeAmong: spec.limit === undefined ? fillAmong : undefined,
      };
    case "cumsum":
      return scanning(spec.name, summable);
    case "cumprod":
      return scanning(spec.name, widened);
    case "cummax":
    case "cummin":
      return scanning(
        spec.name,
        checked((type) => type.kind === "decimal" || storageType(type), "numbers or times"),
      );
    case "rolling":
      return {
        prepare: (values) => rolled(numbers(values), spec),
        reach: spec.size - 1,
        compute: (runs, first) =>
          spec.reduction === "quantile" ? rollingQuantile(runs, spec, first) : rolling(runs, spec),
      };
  }
}
