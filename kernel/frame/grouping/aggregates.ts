// The aggregates, a row each: the folds that it needs, and the formula that makes its result of their states.
import { DaskError } from "../../base/errors.ts";
import { wideType } from "../../values/cast.ts";
import { type DataType, storageType, typeName } from "../../values/types.ts";
import { type Bound, castTo } from "../formula/bound.ts";
import type { AggregateName, FunctionName } from "../formula/formula.ts";
import { bindCall, bindLiteral, isNumeric, isText } from "../formula/functions.ts";
import type { FoldName } from "./groups.ts";

/** Asks for a fold of a formula of the rows, and gives its states. */
export type UseFold = (name: FoldName, input?: Bound) => Bound[];

type Aggregate = (fold: UseFold, x: Bound, option: unknown) => Bound;

const FLOAT64: DataType = { kind: "float64" };
const BOOL: DataType = { kind: "bool" };

const of = (name: FunctionName, ...args: (Bound | number | null)[]): Bound =>
  bindCall(
    name,
    args.map((arg) => (typeof arg === "number" || arg === null ? bindLiteral(arg) : arg)),
  );

const widened = (x: Bound): Bound => castTo({ kind: wideType(x.type) }, x);

function numbers(x: Bound): Bound {
  if (isNumeric(x)) return x;
  const hint = x.type.kind === "decimal" ? ' Use astype("float64") first.' : "";
  throw new DaskError(`Expected numbers, not ${typeName(x.type)}.${hint}`);
}

const size = (fold: UseFold): Bound => fold("count")[0];
const count = (fold: UseFold, x: Bound): Bound => of("sub", size(fold), fold("count", x)[0]);
const sum = (fold: UseFold, x: Bound): Bound => fold("sum", widened(numbers(x)))[0];

const variance: Aggregate = (fold, x, ddof) => {
  const [counted, , squares] = fold("moments", castTo(FLOAT64, numbers(x)));
  const freedom = of("sub", counted, (ddof as number | undefined) ?? 1);
  return of("where", of("gt", freedom, 0), of("div", squares, freedom), null);
};

function extreme(ofNumbers: "min" | "max", ofText: FoldName): Aggregate {
  return (fold, x) => {
    if (isText(x)) return fold(ofText, x)[0];
    if (!storageType(x.type)) numbers(x);
    return castTo(x.type, of("where", of("gt", count(fold, x), 0), fold(ofNumbers, widened(x))[0], null));
  };
}

export const AGGREGATES: Record<AggregateName, Aggregate> = {
  size,
  count,
  // Adding zero takes the sum through a formula, which makes a NaN (of opposite infinities) missing.
  sum: (fold, x) => of("add", sum(fold, x), 0),
  mean: (fold, x) => of("div", sum(fold, castTo(FLOAT64, numbers(x))), count(fold, x)),
  min: extreme("min", "leastText"),
  max: extreme("max", "greatestText"),
  var: variance,
  std: (fold, x, ddof) => of("sqrt", variance(fold, x, ddof)),
  first: (fold, x) => fold("first", x)[0],
  last: (fold, x) => fold("last", x)[0],
  any: (fold, x) => of("gt", sum(fold, castTo(BOOL, numbers(x))), 0),
  all: (fold, x) => of("eq", sum(fold, castTo(BOOL, numbers(x))), count(fold, x)),
};
