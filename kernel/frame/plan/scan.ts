import type { Layer } from "../../graph/layer.ts";
import { joinRuns } from "../../graph/task-runs.ts";
import type { Guess } from "../../plan/expr.ts";
import type { Stage } from "../../plan/stage.ts";
import type { Column } from "../../values/column.ts";
import type { Schema } from "../../values/types.ts";
import { column, columnsIn, type Expression, expressionText, namedExpressionsText } from "../expr/expression.ts";
import { type ColumnEstimate, columnOfSource, reshaped, scaled, unknownColumn } from "./estimates.ts";
import { FrameExpr } from "./frame-expr.ts";
import { fieldIndex, fieldNames, pickFields, positionsOf, UNNAMED } from "./schema.ts";
import { filteredColumn, selectivity } from "./selectivity.ts";
import type { Estimate, FrameSource } from "./source.ts";

/** A run may have either. Longer ones would leave too few tasks to even out the workers' loads, or to show progress. */
const LONGEST_RUN = { partitions: 8, rows: 2 ** 23 };

export class Scan extends FrameExpr {
  readonly name: string;
  readonly schema: Schema;

  /**
   * @param picked Positions in the source's schema, ascending.
   * @param isInRuns Whether its reader wants few tasks, and does not care where partitions end.
   * @param conditions What is asked of each row: by the source if it `applies` them, and otherwise by a filter above.
   */
  constructor(
    readonly source: FrameSource,
    readonly picked: readonly number[] = source.schema.fields.map((_, at) => at),
    readonly isInRuns = false,
    readonly conditions: readonly Expression[] = [],
  ) {
    super([], source.mayGainColumns && picked.length === source.schema.fields.length);
    this.name = source.name;
    this.schema = pickFields(source.schema, picked);
  }

  override get npartitions(): number {
    return this.source.npartitions;
  }

  override get lengths(): readonly number[] | undefined {
    return this.conditions.length === 0 && !this.isInRuns ? this.source.lengths : undefined;
  }

  override get isSorted(): boolean {
    return this.schema.indexLevels === 1 && this.source.isSorted === true;
  }

  override get divisions(): Column | undefined {
    return this.isSorted && !this.isInRuns ? this.source.divisions : undefined;
  }

  protected override estimateSize(): Estimate | undefined {
    const { source, schema } = this;
    const share = selectivity(this.#applied, (name) => this.#sourceColumn(name));
    return scaled(reshaped(source.estimate, source.schema, schema), share);
  }

  protected override estimateColumn(name: string): ColumnEstimate {
    return filteredColumn(name, this.#sourceColumn(name), this.#applied);
  }

  #sourceColumn(name: string): ColumnEstimate {
    const { source } = this;
    const at = fieldIndex(source.schema, name) as number;
    const [rows, statistics] = [source.estimate?.rows, source.statistics?.(at)];
    return rows && statistics ? columnOfSource(rows, source.schema.fields[at].type, statistics) : unknownColumn(rows);
  }

  /** The conditions that need no filter above. */
  get #applied(): Expression[] {
    return this.conditions.filter((condition) => this.source.applies?.(condition));
  }

  override get guess(): Guess | undefined {
    return this.source.guess;
  }

  override get lineageKey(): object {
    return this.source;
  }

  override describe(): string {
    const names = fieldNames(this.schema).filter((name) => name !== UNNAMED);
    const columns = namedExpressionsText(names.map((name) => [name, column(name)]));
    const applied = this.#applied;
    const hints = this.conditions.filter((condition) => !applied.includes(condition));
    const tested = new Set(
      hints.flatMap((hint) => Array.from(columnsIn(hint), (name) => expressionText(column(name)))),
    );
    const where = applied.length > 0 ? ` where ${applied.map(expressionText).join(" and ")}` : "";
    const skips = tested.size > 0 ? ` may skip by ${[...tested].join(", ")}` : "";
    return `${this.source.detail} [${columns}]${where}${skips}`.trimStart();
  }

  withInputs(): Scan {
    return new Scan(this.source, this.mayGainColumns ? undefined : this.picked, this.isInRuns, this.conditions);
  }

  override needs(): string[] {
    return [];
  }

  override narrowed(_inputs: unknown, wanted: ReadonlySet<string>): Scan {
    return new Scan(this.source, positionsOf(this.source.schema, wanted), this.isInRuns, this.conditions);
  }

  lower(_inputs: unknown, { workers }: Stage): Layer {
    const { source, picked, conditions } = this;
    if (!this.isInRuns) return source.scan(picked, conditions);
    const rows = source.estimate?.rows ?? Infinity;
    const fewest = Math.min(source.npartitions / LONGEST_RUN.partitions, Math.max(rows, 1) / LONGEST_RUN.rows);
    const runs = workers * Math.ceil(fewest / workers);
    return joinRuns(source.scan(picked, conditions, runs), runs);
  }
}
