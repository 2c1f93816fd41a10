import type { Layer } from "../../graph/layer.ts";
import { joinRuns } from "../../graph/runs.ts";
import type { Guess } from "../../plan/expr.ts";
import type { Stage } from "../../plan/stage.ts";
import type { Schema } from "../../values/types.ts";
import { column, namedFormulasText } from "../formula/formula.ts";
import { FrameExpr } from "../frame-expr.ts";
import { fieldNames, pickFields, positionsOf, UNNAMED } from "../schema.ts";
import type { FrameSource } from "../source.ts";

/** Longer runs would leave too few tasks to even out the workers' loads, or to show progress. */
const LONGEST_RUN = 8;

export class Scan extends FrameExpr {
  readonly name: string;
  readonly schema: Schema;

  /**
   * @param picked Positions in the source's schema, ascending.
   * @param isInRuns Whether its reader wants few tasks, and does not care where partitions end.
   */
  constructor(
    readonly source: FrameSource,
    readonly picked: readonly number[] = source.schema.fields.map((_, at) => at),
    readonly isInRuns = false,
  ) {
    super([]);
    this.name = source.name;
    this.schema = pickFields(source.schema, picked);
  }

  override get npartitions(): number {
    return this.source.npartitions;
  }

  override get guess(): Guess | undefined {
    return this.source.guess;
  }

  override describe(): string {
    const names = fieldNames(this.schema).filter((name) => name !== UNNAMED);
    return `${this.source.detail} [${namedFormulasText(names.map((name) => [name, column(name)]))}]`.trimStart();
  }

  withInputs(): Scan {
    return new Scan(this.source, this.picked, this.isInRuns);
  }

  needs(): string[] {
    return [];
  }

  narrowed(_inputs: unknown, wanted: ReadonlySet<string>): Scan {
    return new Scan(this.source, positionsOf(this.source.schema, wanted));
  }

  lower(_inputs: unknown, { workers }: Stage): Layer {
    const layer = this.source.scan(this.picked);
    return this.isInRuns ? joinRuns(layer, workers * Math.ceil(layer.size / (workers * LONGEST_RUN))) : layer;
  }
}
