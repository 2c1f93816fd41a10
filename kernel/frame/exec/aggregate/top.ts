// The first rows of each group, as they come or by a value. Each task first drops the rows that cannot be among them.
import { DaskError, quote } from "../../../base/errors.ts";
import { andThen, type Eventually } from "../../../base/eventually.ts";
import { withScratch } from "../../../compute/runtime/arena.ts";
import { firstRowsOfRuns } from "../../../compute/sort/group-top-k.ts";
import { type Layer, taskLayer } from "../../../graph/layer.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { Stream } from "../../../graph/stream.ts";
import { memoryLimit } from "../../../memory/budget.ts";
import type { Stage } from "../../../plan/stage.ts";
import type { Batch } from "../../../values/column.ts";
import { storageType, typeName } from "../../../values/types.ts";
import { bindColumn } from "../../expr/bind.ts";
import { call, column, type NamedExpression } from "../../expr/expression.ts";
import type { Grouping } from "../../plan/aggregate.ts";
import { Filter } from "../../plan/filter.ts";
import { FrameExpr } from "../../plan/frame-expr.ts";
import { NumberRows } from "../../plan/number-rows.ts";
import { Project } from "../../plan/project.ts";
import { select } from "../../plan/reshape.ts";
import { columnNames, hiddenName, indexNames, UNNAMED } from "../../plan/schema.ts";
import { KeepsColumns } from "../../plan/unary.ts";
import { emitAscending } from "../emit.ts";
import { type Partition, pickColumns } from "../partition.ts";
import { keyPositions, orderText, type SortOrder, sortSpec } from "../sort/keys.ts";
import { sortLayer } from "../sort/sort-layers.ts";
import { sortValues } from "../sort/sort.ts";
import { PARTIAL_GROUP_TOP } from "./group-top-k.ts";
import { tableBytes } from "./partial.ts";

export interface Ranking {
  readonly by: string;
  readonly ascending: boolean;
}

/** Keeps the first rows of each run of equal keys. */
export const HEADS_OF_RUNS = defineOperation<{ readonly keys: readonly number[]; readonly count: number }>(
  "frame.heads-of-runs",
  ({ params: { keys, count }, inputs }) => {
    return new Stream<Batch>((sink) => {
      const rowsIn = firstRowsOfRuns(count);
      return (inputs[0] as Partition).drain(
        (batch) =>
          batch.length === 0 ||
          withScratch((allocate) => emitAscending(batch, rowsIn(pickColumns(batch, keys), allocate), allocate, sink)),
      );
    });
  },
);

/** The rows that belong to a group. */
export function groupedRows(frame: FrameExpr, { keys, dropna }: Grouping): FrameExpr {
  return (dropna ? keys : []).reduce(
    (rows, key) => new Filter(rows, call("not", [call("isna", [column(key)])])),
    frame,
  );
}

/** In the order that the frame has them. */
export function headsOfGroups(frame: FrameExpr, grouping: Grouping, count: number): FrameExpr {
  const position = hiddenName();
  const heads = new GroupTop(new NumberRows(groupedRows(frame, grouping), position, false), grouping.keys, count);
  return select(sortValues(heads, [position]), columnNames(frame.schema));
}

/** In order of the keys, and then of rank. Of equal values, the earlier wins. Missing ones come last. */
export function bestOfGroups(frame: FrameExpr, grouping: Grouping, count: number, ranking: Ranking): FrameExpr {
  return new GroupTop(groupedRows(frame, grouping), grouping.keys, count, ranking);
}

/** Only the ranked column, indexed by the keys and then by the frame's named levels. */
export function bestValuesOfGroups(frame: FrameExpr, grouping: Grouping, count: number, ranking: Ranking): FrameExpr {
  const levels = [...new Set([...grouping.keys, ...indexNames(frame.schema)])].filter((name) => name !== UNNAMED);
  const name = levels.includes(ranking.by) ? `${ranking.by}_values` : ranking.by;
  const outputs = [
    ...levels.map((level): NamedExpression => [level, column(level)]),
    [name, column(ranking.by)] as const,
  ];
  return new Project(bestOfGroups(frame, grouping, count, ranking), outputs, levels.length);
}

class GroupTop extends KeepsColumns {
  readonly name = "group-top";
  protected override readonly dependsOnOrder = true;
  readonly #order: SortOrder;

  constructor(
    input: FrameExpr,
    private readonly keys: readonly string[],
    private readonly count: number,
    private readonly ranking?: Ranking,
  ) {
    super(input, [keys, count, ranking], ranking ? [...keys, ranking.by] : keys);
    const ascending = keys.map(() => true);
    this.#order = ranking
      ? { by: [...keys, ranking.by], ascending: [...ascending, ranking.ascending] }
      : { by: keys, ascending };
    const type = ranking && bindColumn(ranking.by, input.schema).type;
    if (type && type.kind !== "unknown" && !storageType(type)) {
      throw new DaskError(`Rows are ranked by numbers or times, and ${quote(ranking.by)} is ${typeName(type)}.`);
    }
  }

  override get npartitions(): number {
    return 1;
  }

  override describe(): string {
    return `${this.count} ${orderText(this.#order)}`;
  }

  override get token(): string {
    return `${this.keys.length} ${this.describe()}`;
  }

  override passesFilter(name: string): string | undefined {
    return this.keys.includes(name) ? name : undefined;
  }

  override get wantsFewTasks(): boolean {
    return true;
  }

  lower(inputs: readonly Layer[], stage: Stage): Eventually<Layer> {
    const { name, count, ranking } = this;
    const spec = sortSpec("groupby", this.schema, this.#order);
    const keys = keyPositions("groupby", this.schema, this.keys);
    const rank = ranking && { position: spec.keys[keys.length], ascending: ranking.ascending };
    const params = { types: spec.types, keys, count, rank, capacity: tableBytes(memoryLimit()) };
    const candidates = taskLayer({
      name: "partial-group-top",
      size: inputs[0].size,
      inputs,
      operation: PARTIAL_GROUP_TOP,
      params,
    });
    return andThen(sortLayer(candidates, spec, 1, stage), ({ layer }) =>
      taskLayer({ name, size: 1, inputs: [layer], operation: HEADS_OF_RUNS, params: { keys, count } }),
    );
  }
}
