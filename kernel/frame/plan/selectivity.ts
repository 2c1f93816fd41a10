// Guesses the share of rows for which a condition is true. Values are taken to be spread evenly, and columns to be independent.
import type { KeyFilter } from "../../compute/hash/key-filter.ts";
import { type Expression, fromLiteral, isColumn } from "../expr/expression.ts";
import { conjunctsOf, disjunctsOf } from "./conditions.ts";
import type { ColumnEstimate } from "./estimates.ts";

/** The option of `mayMatch`. */
export interface RuntimeFilter extends KeyFilter {
  /** About how many keys pass it, and what share of the rows. */
  readonly distinct: number;
  readonly share: number;
}

type Columns = (name: string) => ColumnEstimate;

const [EQUALITY, PATTERN, OTHER] = [0.1, 0.1, 0.4];

/** Larger conditions are not looked into, which also bounds the recursion. */
const MOST_NODES = 500;

const IS_UPPER_BOUND: Partial<Record<string, boolean>> = { lt: true, le: true, gt: false, ge: false };

export function selectivity(conditions: readonly Expression[], columns: Columns): number {
  // Two bounds of one column are far from independent.
  const intervals = new Map<string, [from: number, to: number]>();
  let share = 1;
  for (const conjunct of conditions.flatMap(conjunctsOf)) {
    const bound = boundOf(conjunct, columns);
    if (!bound) {
      share *= shareOf(conjunct, columns);
      continue;
    }
    const [from, to] = intervals.get(bound.name) ?? [0, 1];
    intervals.set(bound.name, bound.isUpper ? [from, Math.min(to, bound.at)] : [Math.max(from, bound.at), to]);
  }
  for (const [name, [from, to]] of intervals) share *= Math.min(1, Math.max(to - from, 0) + 1 / columns(name).most);
  return share;
}

/** The column, after the runtime filters among the conditions. */
export function filteredColumn(name: string, known: ColumnEstimate, conditions: readonly Expression[]): ColumnEstimate {
  const counts = conditions.flatMap((each) =>
    each.kind === "call" && each.name === "mayMatch" && isColumn(each.args[0], name)
      ? [(each.option as RuntimeFilter).distinct]
      : [],
  );
  return counts.length > 0 ? { ...known, filtered: Math.min(...counts, known.filtered ?? Infinity) } : known;
}

/** For a comparison of a column with a constant: where that lies in the column's range, from 0 to 1. */
function boundOf(condition: Expression, columns: Columns): { name: string; isUpper: boolean; at: number } | undefined {
  if (condition.kind !== "call" || IS_UPPER_BOUND[condition.name] === undefined) return undefined;
  const isMirrored = condition.args[0].kind === "literal";
  const [column, constant] = isMirrored ? condition.args.toReversed() : condition.args;
  if (column.kind !== "column" || constant.kind !== "literal") return undefined;
  const [least, greatest] = columns(column.name).range ?? [NaN, NaN];
  const value = fromLiteral(constant.value);
  const at = ((typeof value === "string" ? Date.parse(value) : Number(value)) - least) / (greatest - least);
  const isUpper = IS_UPPER_BOUND[condition.name] !== isMirrored;
  return Number.isFinite(at) ? { name: column.name, isUpper, at } : undefined;
}

function shareOf(condition: Expression, columns: Columns): number {
  if (condition.kind !== "call" || condition.size > MOST_NODES) return OTHER;
  const { name, args, option } = condition;
  const ofOneValue = (): number => {
    const known = args.flatMap((arg) => (arg.kind === "column" ? [columns(arg.name)] : []));
    const counts = known.filter(({ fewest }) => fewest > 1).map(({ fewest, most }) => Math.sqrt(fewest * most));
    return counts.length > 0 ? 1 / Math.max(...counts) : EQUALITY;
  };
  switch (name) {
    case "or":
      return 1 - disjunctsOf(condition).reduce((missed, each) => missed * (1 - selectivity([each], columns)), 1);
    case "not":
      return 1 - selectivity(args, columns);
    case "fillna":
    case "mayHold":
      return selectivity([args[0]], columns);
    case "mayMatch":
      return (option as RuntimeFilter).share;
    case "eq":
      return ofOneValue();
    case "ne":
      return 1 - ofOneValue();
    case "isin":
      return 1 - (1 - ofOneValue()) ** (option as readonly unknown[]).length;
    case "isna":
      return EQUALITY;
    default:
      return name.startsWith("str.") ? PATTERN : OTHER;
  }
}
