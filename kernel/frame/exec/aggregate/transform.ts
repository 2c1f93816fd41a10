// Gives each row a value of its group, and leaves the rows where they are.
import { eventually, type Eventually, type Steps, wait, withResource } from "../../../base/eventually.ts";
import { GroupTable } from "../../../compute/hash/group-table.ts";
import { Arena } from "../../../compute/runtime/arena.ts";
import { BatchBuilder } from "../../../compute/select/concat.ts";
import { takeRows } from "../../../compute/select/take.ts";
import { type Layer, type Read, readsAll, taskLayer } from "../../../graph/layer.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { Stream } from "../../../graph/stream.ts";
import { hold } from "../../../plan/hold.ts";
import type { Stage } from "../../../plan/stage.ts";
import type { Batch } from "../../../values/column.ts";
import type { DataType, Schema } from "../../../values/types.ts";
import {
  call,
  column,
  type Expression,
  expressionText,
  literal,
  type NamedExpression,
  rewrite,
  rowWiseArgs,
} from "../../expr/expression.ts";
import { Aggregate, type Grouping } from "../../plan/aggregate.ts";
import type { FrameColumns } from "../../plan/align.ts";
import { withScalars } from "../../plan/broadcast.ts";
import { FrameExpr } from "../../plan/frame-expr.ts";
import { columnNames, fieldIndex, hiddenName, indexNames, makeSchema } from "../../plan/schema.ts";
import { mapBatches, type Partition, pickColumns } from "../partition.ts";
import { drainStored } from "../shuffle/shuffle-partitions.ts";
import { shuffleByKeys } from "../shuffle/shuffle.ts";
import { estimateBytes, shufflePartitionsEach, taskCapacity, typesOf } from "../shuffle/sizes.ts";
import { namesText } from "../sort/keys.ts";
import { awayAndBack } from "./round-trip.ts";

interface LookUpParams {
  /** Positions among the rows' columns. */
  readonly keys: readonly number[];
  /** Of the groups: the keys, then the values. */
  readonly types: readonly DataType[];
}

/** Its inputs are rows, and then groups that have all of their keys. */
export const LOOK_UP = defineOperation<LookUpParams>("frame.look-up-groups", ({ params: { keys, types }, inputs }) => {
  const [rows, ...groups] = inputs as Partition[];
  return new Stream<Batch>((sink) =>
    withResource(new Arena(), (arena) => {
      const groupTable = keys.length > 0 ? new GroupTable(arena, types.slice(0, keys.length)) : undefined;
      const builder = new BatchBuilder(types.slice(keys.length));
      drainStored(Stream.concat(groups), (batch) => {
        groupTable?.intern(batch.columns.slice(0, keys.length));
        builder.append({ length: batch.length, columns: batch.columns.slice(keys.length) });
        return true;
      });
      const values = builder.finish();
      return mapBatches(rows, [], (batch) => {
        const ids = groupTable?.idsOf(pickColumns(batch, keys)) ?? new Int32Array(batch.length);
        return { length: batch.length, columns: [...batch.columns, ...takeRows(values, ids).columns] };
      }).drain(sink);
    }),
  );
});

/** Expressions of each row, in which a reduced column stands for the reduction of the row's group. */
export function transformed(frame: FrameExpr, grouping: Grouping, expressions: readonly Expression[]): FrameColumns {
  const outputs = new Map<string, NamedExpression>();
  const perRow = (part: Expression): Expression => {
    if (part.kind !== "aggregate") return part;
    const output = outputs.get(expressionText(part)) ?? [hiddenName(), part];
    outputs.set(expressionText(part), output);
    return column(output[0]);
  };
  const values = expressions.map((expression) => unlessDropped(rewrite(expression, perRow, rowWiseArgs), grouping));
  const rows = withScalars(frame, expressions);
  const groups = new Aggregate(rows, { keys: grouping.keys, sort: false, dropna: false }, [...outputs.values()]);
  return { frame: new Transform(rows, groups), expressions: values };
}

/** Missing in the rows that belong to no group. */
export function unlessDropped(value: Expression, { keys, dropna }: Grouping): Expression {
  if (!dropna) return value;
  return keys.reduce((kept, key) => call("where", [call("isna", [column(key)]), literal(null), kept]), value);
}

/** Adds to rows the columns of their groups, which are indexed by the keys. */
class Transform extends FrameExpr {
  readonly name = "transform";
  readonly schema: Schema;
  readonly #keys: readonly string[];
  readonly #added: readonly string[];

  constructor(rows: FrameExpr, groups: FrameExpr) {
    super([rows, groups]);
    const { fields, indexLevels } = groups.schema;
    this.#keys = indexNames(groups.schema);
    this.#added = columnNames(groups.schema);
    this.schema = makeSchema([...rows.schema.fields, ...fields.slice(indexLevels)], rows.schema.indexLevels);
  }

  override get onlyAddsColumns(): boolean {
    return true;
  }

  override describe(): string {
    return namesText(this.#keys);
  }

  override needsOrder(input: number, isWanted: boolean): boolean {
    return input === 0 && isWanted;
  }

  withInputs([rows, groups]: readonly FrameExpr[]): Transform {
    return new Transform(rows, groups);
  }

  override needs(wanted: ReadonlySet<string>, input: number): string[] {
    return [...this.#keys, ...[...wanted].filter((name) => this.#added.includes(name) === (input === 1))];
  }

  override narrowed(inputs: readonly FrameExpr[], wanted: ReadonlySet<string>): FrameExpr {
    return this.#added.some((name) => wanted.has(name)) ? this.withInputs(inputs) : inputs[0];
  }

  lower([rows, groups]: readonly Layer[], stage: Stage): Eventually<Layer> {
    return eventually(this.#lookUp(rows, groups, stage));
  }

  /** Every task reads all of a few groups. To many, the rows are sent. */
  *#lookUp(rows: Layer, allGroups: Layer, stage: Stage): Steps<Layer> {
    const [{ schema }, types] = [this.inputs[0], typesOf(this.inputs[1].schema)];
    const keys = this.#keys.map((key) => fieldIndex(schema, key) as number);
    const step = { name: this.name, operation: LOOK_UP, params: { keys, types } };
    const held = stage.isDraft || keys.length === 0 ? undefined : yield* wait(hold(allGroups, stage));
    if (!held || estimateBytes(held, types) <= taskCapacity()) {
      const groups = held ?? allGroups;
      const reads = (index: number): Read[] => [
        { input: 0, index },
        ...readsAll(groups).map((at) => ({ ...at, input: 1 })),
      ];
      return taskLayer({ ...step, size: rows.size, inputs: [rows, groups], reads });
    }
    const size = stage.workers * shufflePartitionsEach(estimateBytes(held, types), stage.workers);
    const groups = shuffleByKeys(held, types, [...keys.keys()], size);
    const lookUp = (numbered: Layer, rowTypes: readonly DataType[]): Layer =>
      taskLayer({ ...step, size, inputs: [shuffleByKeys(numbered, rowTypes, keys, size), groups] });
    return yield* awayAndBack(rows, typesOf(schema), types.slice(keys.length), lookUp, stage);
  }
}
