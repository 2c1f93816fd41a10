import { DaskError } from "../../../base/errors.ts";
import { andThen, type Eventually, eventually } from "../../../base/eventually.ts";
import { listOfColumn } from "../../../compute/convert/to-values.ts";
import { concatBatches } from "../../../compute/select/concat.ts";
import { type Layer, taskLayer } from "../../../graph/layer.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { ResultCache } from "../../../plan/cache.ts";
import type { Guess } from "../../../plan/expr.ts";
import type { Stage } from "../../../plan/stage.ts";
import type { DataType, Schema } from "../../../values/types.ts";
import { column } from "../../expr/expression.ts";
import type { Grouping } from "../../plan/aggregate.ts";
import type { FrameColumns } from "../../plan/align.ts";
import { FrameExpr } from "../../plan/frame-expr.ts";
import { fieldIndex, hiddenName, indexNames, withField } from "../../plan/schema.ts";
import { AddsColumn } from "../../plan/unary.ts";
import { awayAndBack } from "../aggregate/round-trip.ts";
import { unlessDropped } from "../aggregate/transform.ts";
import { pickColumns } from "../partition.ts";
import { typesOf } from "../shuffle/sizes.ts";
import { keyPositions, namesText } from "../sort/keys.ts";
import { sortLayer } from "../sort/sort-layers.ts";
import { cachingOfFrame } from "./caching.ts";
import { labelOf, mapGroups } from "./each-group.ts";
import { callOnTable, type TableFunction } from "./map-partitions.ts";
import { type Expectation, ResultType } from "./result-type.ts";
import { columnOfResults } from "./results.ts";
import { isTable } from "./returned.ts";

interface TransformParams {
  readonly keys: readonly number[];
  /** The series that the function takes, and the positions of its fields. */
  readonly series: Schema;
  readonly picked: readonly number[];
  readonly type: DataType;
  readonly expected: Expectation;
}

export const TRANSFORM_GROUPS = defineOperation<TransformParams>(
  "frame.transform-groups",
  ({ params, inputs, user }) => {
    const { keys, series, picked, type, expected } = params;
    return mapGroups(inputs[0], keys, (group) => {
      const rows = group.length === 1 ? group[0] : concatBatches(group);
      const returned = callOnTable(user, series, [pickColumns(rows, picked)], labelOf(group, keys));
      const results = columnOfResults(valuesOf(returned, rows.length), type, expected);
      return results ? [{ length: rows.length, columns: [...rows.columns, results] }] : [];
    });
  },
);

function valuesOf(returned: unknown, length: number): unknown[] {
  const isList = Array.isArray(returned) || ArrayBuffer.isView(returned);
  if (!isList && !isTable(returned)) return new Array<unknown>(length).fill(returned);
  const list = isTable(returned)
    ? listOfColumn(returned.batches, returned.schema.indexLevels)
    : Array.from(returned as ArrayLike<unknown>);
  if (list.length === length) return list;
  throw new DaskError(
    `transform's function gave ${list.length} values for a group of ${length}. Give one each, or one in all.`,
  );
}

/** What the function makes of each of those columns. */
export function transformedBy(
  frame: FrameExpr,
  grouping: Grouping,
  names: readonly string[],
  user: TableFunction,
): FrameColumns {
  const added = names.map(() => hiddenName());
  return {
    frame: names.reduce(
      (rows, of, at) => new TransformGroups(rows, added[at], { keys: grouping.keys, of, user }),
      frame,
    ),
    expressions: added.map((name) => unlessDropped(column(name), grouping)),
  };
}

interface GroupFunction {
  readonly keys: readonly string[];
  /** The column that the function takes, as a series. */
  readonly of: string;
  readonly user: TableFunction;
}

/** Adds a column of what a function makes of each group's values. The rows stay where they are. */
class TransformGroups extends AddsColumn {
  readonly name = "transform";
  readonly schema: Schema;
  protected override readonly dependsOnOrder = true;

  constructor(
    input: FrameExpr,
    readonly column: string,
    private readonly mapping: GroupFunction,
    private readonly result = new ResultType(),
    private readonly results = new ResultCache([mapping.user.fn], cachingOfFrame),
  ) {
    super(input, [column, mapping, result, results]);
    this.schema = withField(input.schema, column, result.type);
  }

  override get guess(): Guess {
    return this.result;
  }

  override get cache(): ResultCache {
    return this.results;
  }

  override describe(): string {
    return `${namesText(this.mapping.keys)} ${this.mapping.user.fn.name}`.trimEnd();
  }

  protected reads(): string[] {
    return [...indexNames(this.schema), ...this.mapping.keys, this.mapping.of];
  }

  lower([input]: readonly Layer[], stage: Stage): Eventually<Layer> {
    const { schema } = this.inputs[0];
    const { type } = this.result;
    const keys = keyPositions("groupby", schema, this.mapping.keys);
    const picked = [...indexNames(schema), this.mapping.of].map((name) => fieldIndex(schema, name) as number);
    const params = { keys, picked, type, series: { ...schema, fields: picked.map((at) => schema.fields[at]) } };
    const step = { name: this.name, user: this.mapping.user, operation: TRANSFORM_GROUPS };
    const extend = (rows: Layer, types: readonly DataType[]): Eventually<Layer> =>
      andThen(sortLayer(rows, { types, keys, ascending: [] }, Math.max(rows.size, stage.workers), stage), ({ layer }) =>
        this.result.lower(stage, (expected) =>
          taskLayer({ ...step, size: layer.size, inputs: [layer], params: { ...params, expected } }),
        ),
      );
    return eventually(awayAndBack(input, typesOf(schema), [type], extend, stage));
  }
}
