import type { Eventually } from "../../../base/eventually.ts";
import { takeRows } from "../../../compute/select/take.ts";
import { type Layer, taskLayer } from "../../../graph/layer.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { ResultCache } from "../../../plan/cache.ts";
import type { Guess } from "../../../plan/expr.ts";
import type { Stage } from "../../../plan/stage.ts";
import type { Schema } from "../../../values/types.ts";
import { aggregate, column } from "../../expr/expression.ts";
import type { Grouping } from "../../plan/aggregate.ts";
import { FrameExpr } from "../../plan/frame-expr.ts";
import { NumberRows } from "../../plan/number-rows.ts";
import { addColumns } from "../../plan/project.ts";
import { select } from "../../plan/reshape.ts";
import { columnNames, hasKnownColumns, hiddenName, makeSchema } from "../../plan/schema.ts";
import { Unary } from "../../plan/unary.ts";
import { groupedRows } from "../aggregate/top.ts";
import { transformed } from "../aggregate/transform.ts";
import { pickColumns } from "../partition.ts";
import { keyPositions, namesText } from "../sort/keys.ts";
import { sortValues } from "../sort/sort.ts";
import { cachingOfFrame } from "./caching.ts";
import { labelOf, mapGroups } from "./each-group.ts";
import { callOnTable, type TableFunction } from "./map-partitions.ts";
import { type ReturnedSchema, takeReturned, type Taking } from "./returned.ts";

interface ApplyParams {
  readonly input: Schema;
  readonly keys: readonly number[];
  readonly taking: Taking;
}

export const APPLY = defineOperation<ApplyParams>("frame.apply", ({ params: { input, keys, taking }, inputs, user }) =>
  mapGroups(inputs[0], keys, (group) =>
    takeReturned(callOnTable(user, input, group, labelOf(group, keys)), taking).map(({ length, columns }) => ({
      length,
      columns: [...takeRows(pickColumns(group[0], keys), new Int32Array(length)).columns, ...columns],
    })),
  ),
);

/** Whatever a function makes of each group, indexed by the keys. `returned` ignores those. */
export function applyToGroups(
  frame: FrameExpr,
  grouping: Grouping,
  user: TableFunction,
  returned: ReturnedSchema,
): FrameExpr {
  return new Apply(inGroups(groupedRows(frame, grouping), grouping), grouping.keys, user, returned);
}

/** Brings each group's rows together, in one partition and in their order. */
function inGroups(frame: FrameExpr, grouping: Grouping): FrameExpr {
  const { keys, sort } = grouping;
  if (sort) return sortValues(frame, keys);
  const [position, first] = [hiddenName(), hiddenName()];
  const firsts = transformed(new NumberRows(frame, position, false), grouping, [aggregate("min", [column(position)])]);
  return select(
    sortValues(addColumns(firsts.frame, [[first, firsts.expressions[0]]]), [first]),
    columnNames(frame.schema),
  );
}

class Apply extends Unary {
  readonly name = "apply";
  readonly schema: Schema;
  protected override readonly dependsOnOrder = true;
  readonly #positions: readonly number[];

  constructor(
    input: FrameExpr,
    private readonly keys: readonly string[],
    private readonly user: TableFunction,
    private readonly returned: ReturnedSchema,
    private readonly results = new ResultCache([user.fn], cachingOfFrame),
  ) {
    super(input, [keys, user, returned, results]);
    this.#positions = keyPositions("groupby", input.schema, keys);
    const own = returned.schema;
    const fields = [...this.#positions.map((at) => input.schema.fields[at]), ...own.fields];
    this.schema = hasKnownColumns(own) ? makeSchema(fields, keys.length + own.indexLevels) : own;
  }

  override get guess(): Guess | undefined {
    return this.returned.guess;
  }

  override get cache(): ResultCache {
    return this.results;
  }

  override describe(): string {
    return `${namesText(this.keys)} ${this.user.fn.name}`.trimEnd();
  }

  lower(inputs: readonly Layer[], stage: Stage): Eventually<Layer> {
    const step = { name: this.name, user: this.user, size: inputs[0].size, inputs, operation: APPLY };
    const params = { input: this.inputs[0].schema, keys: this.#positions };
    return this.returned.lower(stage, (taking) => taskLayer({ ...step, params: { ...params, taking } }));
  }
}
