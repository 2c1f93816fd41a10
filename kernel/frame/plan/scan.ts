import type { Layer } from "../../graph/layer.ts";
import { joinRuns } from "../../graph/task-runs.ts";
import type { Guess } from "../../plan/expr.ts";
import type { Stage } from "../../plan/stage.ts";
import type { Column } from "../../values/column.ts";
import type { Schema } from "../../values/types.ts";
import { column, columnsIn, type Expression, expressionText, namedExpressionsText } from "../expr/expression.ts";
import { FrameExpr } from "./frame-expr.ts";
import { fieldNames, pickFields, positionsOf, UNNAMED } from "./schema.ts";
import type { Estimate, FrameSource } from "./source.ts";

/** A run may have either. Longer ones would leave too few tasks to even out the workers' loads, or to show progress. */
const LONGEST_RUN = { partitions: 8, rows: 2 ** 23 };

export class Scan extends FrameExpr {
  readonly name: string;
  readonly schema: Schema;

  /**
   * @param picked Positions in the source's schema, ascending.
   * @param isInRuns Whether its reader wants few tasks, and does not care where partitions end.
   * @param conditions What a filter above it will ask of each row.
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

  override get estimate(): Estimate | undefined {
    const { estimate, schema } = this.source;
    const share = this.picked.length / Math.max(1, schema.fields.length);
    return estimate && { rows: estimate.rows, bytes: estimate.bytes * share };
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
    const tested = new Set(
      this.conditions.flatMap((condition) => Array.from(columnsIn(condition), (name) => expressionText(column(name)))),
    );
    const skips = tested.size > 0 ? ` may skip by ${[...tested].join(", ")}` : "";
    return `${this.source.detail} [${columns}]${skips}`.trimStart();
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
