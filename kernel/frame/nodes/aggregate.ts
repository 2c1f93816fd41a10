import { type Layer, readsAll, taskLayer } from "../../graph/layer.ts";
import type { Pass } from "../../plan/expr.ts";
import type { Schema } from "../../values/types.ts";
import { column, columnsIn, formulaText, type NamedFormula, namedFormulasText } from "../formula/formula.ts";
import { FrameExpr } from "../frame-expr.ts";
import { FINISH, FOLD, type GroupOrder, MERGE } from "../grouping/operations.ts";
import { type GroupingPlan, planGrouping } from "../grouping/plan.ts";
import { lengthenScans } from "../lengthen-scans.ts";
import { makeSchema } from "../schema.ts";

export interface Grouping extends GroupOrder {
  readonly keys: readonly string[];
}

export const WHOLE_FRAME: Grouping = { keys: [], sort: false, dropna: false };

/** How many partial results one task merges. */
const FAN_IN = 16;

const lengthenScansOfGroupBys: Pass = (roots) =>
  lengthenScans(roots, (node) => node instanceof Aggregate && node.grouping.keys.length > 0);

/** A row for each group, indexed by its keys. Each partition is folded, and the states are merged in a tree. */
export class Aggregate extends FrameExpr {
  readonly name: string;
  readonly schema: Schema;
  readonly #plan: GroupingPlan;

  constructor(
    input: FrameExpr,
    readonly grouping: Grouping,
    readonly outputs: readonly NamedFormula[],
  ) {
    super([input]);
    const { keys } = grouping;
    this.name = keys.length > 0 ? "groupby" : "reduce";
    this.#plan = planGrouping(
      input.schema,
      keys,
      outputs.map(([, formula]) => formula),
    );
    const names = [...keys, ...outputs.map(([name]) => name)];
    this.schema = makeSchema(
      this.#plan.results.map(({ type }, at) => ({ name: names[at], type })),
      keys.length,
    );
  }

  override get npartitions(): number {
    return 1;
  }

  override get passes(): readonly Pass[] {
    return [...super.passes, lengthenScansOfGroupBys];
  }

  override describe(): string {
    const keys = this.grouping.keys.map((key) => formulaText(column(key)));
    return `${keys.length > 0 ? `[${keys.join(", ")}] ` : ""}${namedFormulasText(this.outputs)}`;
  }

  override get token(): string {
    return `${this.grouping.sort} ${this.grouping.dropna} ${this.describe()}`;
  }

  withInputs([input]: readonly FrameExpr[]): Aggregate {
    return new Aggregate(input, this.grouping, this.outputs);
  }

  needs(wanted: ReadonlySet<string>): Set<string> {
    const names = new Set(this.grouping.keys);
    for (const [name, formula] of this.outputs) if (wanted.has(name)) columnsIn(formula, names);
    return names;
  }

  narrowed([input]: readonly FrameExpr[], wanted: ReadonlySet<string>): Aggregate {
    return new Aggregate(
      input,
      this.grouping,
      this.outputs.filter(([name]) => wanted.has(name)),
    );
  }

  lower(inputs: readonly Layer[]): Layer {
    const { rows, fold, merge, results } = this.#plan;
    let layer = taskLayer({ name: this.name, size: inputs[0].size, inputs, operation: FOLD, params: { rows, fold } });
    while (layer.size !== 1) {
      const parts = layer;
      layer = taskLayer({
        name: "merge",
        size: Math.max(1, Math.ceil(parts.size / FAN_IN)),
        inputs: [parts],
        reads: (index) => readsAll(parts, index * FAN_IN, (index + 1) * FAN_IN),
        operation: MERGE,
        params: merge,
      });
    }
    const { keys, sort, dropna } = this.grouping;
    const params = { sort, dropna, keyCount: keys.length, results };
    return taskLayer({ name: "finish", size: 1, inputs: [layer], operation: FINISH, params });
  }
}
