import type { Eventually } from "../../base/eventually.ts";
import { checkOrder } from "../../compute/convert/ordered.ts";
import type { Layer } from "../../graph/layer.ts";
import type { Stage } from "../../plan/stage.ts";
import type { Schema } from "../../values/types.ts";
import type { GroupOrder } from "../exec/aggregate/final.ts";
import { groupLayer } from "../exec/aggregate/layers.ts";
import { type GroupingPlan, planGrouping } from "../exec/aggregate/plan.ts";
import { namesText } from "../exec/sort/keys.ts";
import { sortValues } from "../exec/sort/sort.ts";
import {
  aggregate,
  column,
  columnsIn,
  type Expression,
  type NamedExpression,
  namedExpressionsText,
} from "../expr/expression.ts";
import { operandsFirst } from "../expr/walk.ts";
import { combinationsOf, rowWidth } from "./estimates.ts";
import { FrameExpr } from "./frame-expr.ts";
import { NumberRows } from "./number-rows.ts";
import { select } from "./reshape.ts";
import { columnNames, HIDDEN, makeSchema } from "./schema.ts";
import type { Estimate } from "./source.ts";

export interface Grouping extends GroupOrder {
  readonly keys: readonly string[];
  /** Whether a later step puts the groups in order of first appearance. */
  readonly isOrderedLater?: boolean;
}

export const WHOLE_FRAME: Grouping = { keys: [], sort: false, dropna: false };

const USUAL_ROWS_A_GROUP = 4;

const FIRST_ROW = `${HIDDEN}first-row`;

/** A row for each group, indexed by its keys. */
export class Aggregate extends FrameExpr {
  readonly name: string;
  readonly schema: Schema;
  readonly #plan: GroupingPlan;

  /** @param isWhole Whether it must have the one partition that it says it has. */
  constructor(
    input: FrameExpr,
    readonly grouping: Grouping,
    readonly outputs: readonly NamedExpression[],
    readonly isWhole = true,
  ) {
    super([input]);
    const { keys } = grouping;
    this.name = keys.length > 0 ? "groupby" : "reduce";
    this.#plan = planGrouping(
      input.schema,
      keys,
      outputs.map(([, expression]) => expression),
    );
    if (grouping.sort) this.#plan.spec.keys.forEach(checkOrder);
    const names = [...keys, ...outputs.map(([name]) => name)];
    this.schema = makeSchema(
      this.#plan.results.map(({ type }, at) => ({ name: names[at], type })),
      keys.length,
    );
  }

  override get npartitions(): number {
    return 1;
  }

  override get isSorted(): boolean {
    return this.grouping.sort && this.grouping.keys.length === 1;
  }

  protected override estimateSize(): Estimate | undefined {
    const [{ keys }, [input]] = [this.grouping, this.inputs];
    const combinations = combinationsOf(keys.map((key) => input.columnEstimate(key)));
    const rows = Math.min(combinations, Math.max(1, (input.estimate?.rows ?? Infinity) / USUAL_ROWS_A_GROUP));
    return rows < Infinity ? { rows, bytes: rows * rowWidth(this.schema) } : undefined;
  }

  override get wantsFewTasks(): boolean {
    const { spec, distincts } = this.#plan;
    const passes = distincts.length + Math.min(1, spec.feeds[0].length);
    return passes <= 1;
  }

  override describe(): string {
    const { keys, sort } = this.grouping;
    return `${keys.length > 0 ? `${namesText(keys)}${sort ? "" : " unsorted"} ` : ""}${namedExpressionsText(this.outputs)}`;
  }

  override get token(): string {
    return `${this.grouping.dropna} ${this.describe()}`;
  }

  override passesFilter(name: string): string | undefined {
    return this.grouping.keys.includes(name) ? name : undefined;
  }

  override needsOrder(_input: number, isWanted: boolean): boolean {
    return (isWanted && this.#isUnordered) || this.outputs.some(([, expression]) => dependsOnOrder(expression));
  }

  override inOrder(): FrameExpr {
    if (!this.#isUnordered) return this;
    const outputs: NamedExpression[] = [...this.outputs, [FIRST_ROW, aggregate("min", [column(FIRST_ROW)])]];
    const rows = new NumberRows(this.inputs[0], FIRST_ROW, false);
    const groups = new Aggregate(rows, { ...this.grouping, isOrderedLater: true }, outputs);
    return select(sortValues(groups, [FIRST_ROW]), columnNames(this.schema));
  }

  withInputs([input]: readonly FrameExpr[]): Aggregate {
    return new Aggregate(input, this.grouping, this.outputs, this.isWhole);
  }

  override needs(wanted: ReadonlySet<string>): Set<string> {
    const names = new Set(this.grouping.keys);
    for (const [name, expression] of this.outputs) if (wanted.has(name)) columnsIn(expression, names);
    return names;
  }

  override narrowed([input]: readonly FrameExpr[], wanted: ReadonlySet<string>): Aggregate {
    const outputs = this.outputs.filter(([name]) => wanted.has(name));
    return new Aggregate(input, this.grouping, outputs, this.isWhole);
  }

  lower([input]: readonly Layer[], stage: Stage): Eventually<Layer> {
    return groupLayer(input, this.#plan, this.grouping, this.isWhole, stage);
  }

  get #isUnordered(): boolean {
    const { keys, sort, isOrderedLater } = this.grouping;
    return keys.length > 0 && !sort && !isOrderedLater;
  }
}

function dependsOnOrder(expression: Expression): boolean {
  return operandsFirst(expression).some((node) => node.kind === "aggregate" && ["first", "last"].includes(node.name));
}
