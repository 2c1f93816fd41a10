// Splits expressions of aggregates into what is computed from each row, what is accumulated, and the results.
import { DaskError, quote } from "../../../base/errors.ts";
import { canBeOrdered } from "../../../compute/hash/key-words.ts";
import {
  type AccumulatorName,
  accumulatorRow,
  type AccumulatorSpec,
} from "../../../compute/reduce/group-accumulator-table.ts";
import type { Feed, GroupSpec } from "../../../compute/reduce/groups.ts";
import { FLOAT64, NULL, type Schema, typeName } from "../../../values/types.ts";
import { bind, bindColumn, explained, type Resolver } from "../../expr/bind.ts";
import { type Bound, field } from "../../expr/bound.ts";
import type { AggregateName, Expression } from "../../expr/expression.ts";
import { PENDING } from "../../expr/functions.ts";
import { Interner } from "../../expr/interner.ts";
import { missingOf, nullAs } from "../../expr/nulls.ts";
import { byOrder } from "../../expr/ordered.ts";
import { AGGREGATES, type States } from "./aggregates.ts";

export interface GroupingPlan {
  readonly spec: GroupSpec;
  /** For each feed, of one of its batches: the keys, then whatever is finished. The first feed is the input itself. */
  readonly rows: readonly (readonly Bound[])[];
  /** Each further feed is the result of one of these: the distinct combinations of the keys and one value. */
  readonly distincts: readonly GroupingPlan[];
  /** The results of accumulators that follow the keys in the last batch. */
  readonly finished: readonly (readonly [accumulator: number, result: number])[];
  /** Of that batch: the keys, then the aggregates. */
  readonly results: readonly Bound[];
}

/** The aggregates whose result may be text or a time, if the values are. */
const OF_THE_VALUES_TYPE: readonly AggregateName[] = ["min", "max", "first", "last", "mean", "median", "quantile"];

export function planGrouping(
  schema: Schema,
  keyNames: readonly string[],
  expressions: readonly Expression[],
): GroupingPlan {
  const keys = keyNames.map((name) => bindKey(name, schema));
  const planner = new Planner(keys);
  const resolve: Resolver = (expression) => {
    if (expression.kind === "column") {
      const key = keyNames.indexOf(expression.name);
      if (key >= 0) return field(key, keys[key].type);
      bindColumn(expression.name, schema);
      throw new DaskError(
        `Column ${quote(expression.name)} must be reduced, as in col(${quote(expression.name)}).sum().`,
      );
    }
    if (expression.kind !== "aggregate") return undefined;
    const args = expression.args.map((each) => bind(each, schema));
    if (args.some((arg) => arg.type.kind === "unknown")) return PENDING;
    const typed = args.map((arg) => nullAs(FLOAT64, arg));
    const reduce = (...values: Bound[]): Bound => AGGREGATES[expression.name](planner.input, values, expression.option);
    const isExtreme = expression.name === "min" || expression.name === "max";
    const result = explained(expression, schema, () => (isExtreme ? byOrder(typed[0], reduce) : reduce(...typed)));
    return args[0]?.type.kind === "null" && OF_THE_VALUES_TYPE.includes(expression.name)
      ? missingOf(NULL, result)
      : result;
  };
  return planner.plan(expressions.map((expression) => bind(expression, schema, resolve)));
}

function bindKey(name: string, schema: Schema): Bound {
  const key = bindColumn(name, schema);
  if (canBeOrdered(key.type)) return key;
  throw new DaskError(
    `Rows cannot be grouped by ${quote(name)}, which is ${typeName(key.type)}. Convert it with astype.`,
  );
}

/** A list without repeats. */
class Expressions {
  readonly list: Bound[];
  readonly #interner = new Interner();
  readonly #places: Map<Bound, number>;

  /** @param first These come first, even if they repeat. */
  constructor(first: readonly Bound[] = []) {
    this.list = first.map(this.#interner.intern);
    this.#places = new Map(this.list.map((expression, at) => [expression, at]));
  }

  /** Adds the expression if there is no equal one. */
  placeOf(given: Bound): number {
    const expression = this.#interner.intern(given);
    if (!this.#places.has(expression)) this.#places.set(expression, this.list.push(expression) - 1);
    return this.#places.get(expression) as number;
  }
}

const asFields = (columns: readonly Bound[]): Bound[] => columns.map(({ type }, at) => field(at, type));

/** Notes what aggregates ask for, so that each accumulator and each input of one is computed once. */
class Planner {
  readonly #accumulators: AccumulatorSpec[] = [];
  readonly #accumulatorsById = new Map<string, number>();
  readonly #feeds: Feed[number][][] = [[]];
  readonly #rows: Expressions[];
  readonly #distinctValues = new Expressions();
  readonly #finished = new Map<string, readonly [position: number, accumulator: number, result: number]>();
  readonly input = this.#statesOf(0);

  constructor(private readonly keys: readonly Bound[]) {
    this.#rows = [new Expressions(keys)];
  }

  plan(aggregates: readonly Bound[]): GroupingPlan {
    return {
      spec: { keys: this.keys.map((key) => key.type), accumulators: this.#accumulators, feeds: this.#feeds },
      rows: this.#rows.map(({ list }) => list),
      distincts: this.#distinctValues.list.map((value) => new Planner([...this.keys, value]).plan([])),
      finished: [...this.#finished.values()].map(([, accumulator, result]) => [accumulator, result]),
      results: [...asFields(this.keys), ...aggregates],
    };
  }

  #statesOf(feed: number): States {
    return {
      of: (name, inputs, result = 0) => this.#resultOf(this.#accumulatorOf(feed, name, inputs), result),
      quantile: (input, q) => {
        const accumulator = this.#accumulatorOf(feed, "quantiles", [input]);
        const { quantiles } = this.#accumulators[accumulator];
        return this.#resultOf(accumulator, quantiles.includes(q) ? quantiles.indexOf(q) : quantiles.push(q) - 1);
      },
      distinct: (value) => {
        const distinct = 1 + this.#distinctValues.placeOf(value);
        this.#feeds[distinct] ??= [];
        this.#rows[distinct] ??= new Expressions(asFields([...this.keys, value]));
        return [this.#statesOf(distinct), field(this.keys.length, value.type)];
      },
    };
  }

  #accumulatorOf(feed: number, name: AccumulatorName, values: readonly Bound[]): number {
    const inputs = values.map((value) => this.#rows[feed].placeOf(value));
    const id = `${feed} ${name} ${inputs.join()}`;
    if (!this.#accumulatorsById.has(id)) {
      const type = accumulatorRow(name).type?.(values[0]?.type) ?? values[0].type;
      this.#accumulatorsById.set(id, this.#accumulators.length);
      this.#feeds[feed].push({ accumulator: this.#accumulators.length, inputs });
      this.#accumulators.push({ name, type, quantiles: [] });
    }
    return this.#accumulatorsById.get(id) as number;
  }

  #resultOf(accumulator: number, result: number): Bound {
    const id = `${accumulator} ${result}`;
    const entry = this.#finished.get(id) ?? ([this.keys.length + this.#finished.size, accumulator, result] as const);
    this.#finished.set(id, entry);
    return field(entry[0], this.#accumulators[accumulator].type);
  }
}
