// Splits formulas of aggregates into what is computed from each row, what is folded, and what is computed at the end.
import { isDeepStrictEqual } from "node:util";
import { DaskError, quote } from "../../base/errors.ts";
import { canBeKey } from "../../values/key-coder.ts";
import { type Schema, typeName } from "../../values/types.ts";
import { bind, bindColumn, explained, type Resolver } from "../formula/bind.ts";
import { type Bound, field } from "../formula/bound.ts";
import type { Formula } from "../formula/formula.ts";
import { PENDING } from "../formula/functions.ts";
import { AGGREGATES, type UseFold } from "./aggregates.ts";
import { type FoldSpec, foldRow, type GroupSpec } from "./groups.ts";

export interface GroupingPlan {
  /** Of an input batch: the keys, then whatever is folded. */
  readonly rows: readonly Bound[];
  /** Folds those into a batch of keys and states. */
  readonly fold: GroupSpec;
  /** Folds such batches into one. */
  readonly merge: GroupSpec;
  /** Of the last such batch: the keys, then the results. */
  readonly results: readonly Bound[];
}

export function planGrouping(schema: Schema, keyNames: readonly string[], formulas: readonly Formula[]): GroupingPlan {
  const rows = keyNames.map((name) => bindKey(name, schema));
  const keys = rows.map((key) => key.type);
  const folds: FoldSpec[] = [];
  const merges: FoldSpec[] = [];
  const statesByFold = new Map<string, Bound[]>();
  let width = keys.length;

  const positionOf = (input: Bound): number => {
    const known = rows.findIndex((row) => isDeepStrictEqual(row, input));
    return known >= 0 ? known : rows.push(input) - 1;
  };
  const useFold: UseFold = (name, input) => {
    const inputs = input ? [positionOf(input)] : [];
    const id = `${name} ${inputs.join()}`;
    if (!statesByFold.has(id)) {
      const { states = [(input as Bound).type], mergedBy = name } = foldRow(name);
      folds.push({ name, inputs, type: states[0] });
      merges.push({ name: mergedBy, inputs: states.map((_, at) => width + at), type: states[0] });
      statesByFold.set(
        id,
        states.map((type) => field(width++, type)),
      );
    }
    return statesByFold.get(id) as Bound[];
  };
  const resolve: Resolver = (formula) => {
    if (formula.kind === "column") {
      const key = keyNames.indexOf(formula.name);
      if (key >= 0) return field(key, keys[key]);
      bindColumn(formula.name, schema);
      throw new DaskError(`Column ${quote(formula.name)} must be reduced, as in col(${quote(formula.name)}).sum().`);
    }
    if (formula.kind !== "aggregate") return undefined;
    const [arg] = formula.args.map((each) => bind(each, schema));
    if (arg?.type.kind === "unknown") return PENDING;
    return explained(formula, schema, () => AGGREGATES[formula.name](useFold, arg, formula.option));
  };

  const results = [
    ...keys.map((type, at) => field(at, type)),
    ...formulas.map((formula) => bind(formula, schema, resolve)),
  ];
  return { rows, fold: { keys, folds }, merge: { keys, folds: merges }, results };
}

function bindKey(name: string, schema: Schema): Bound {
  const key = bindColumn(name, schema);
  if (canBeKey(key.type) || key.type.kind === "unknown") return key;
  throw new DaskError(
    `Rows cannot be grouped by ${quote(name)}, which is ${typeName(key.type)}. Convert it with astype.`,
  );
}
