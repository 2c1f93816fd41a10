// A pivot table is a group-by whose last key is then spread into columns. Only running it shows which there are.
import { DaskError, Disproved, quote } from "../../../base/errors.ts";
import { andThen, type Eventually } from "../../../base/eventually.ts";
import { castToText } from "../../../compute/convert/to-text.ts";
import { rowsOfCells } from "../../../compute/hash/cells.ts";
import { GroupTable, type Numbered } from "../../../compute/hash/group-table.ts";
import { Arena, withScratch } from "../../../compute/runtime/arena.ts";
import { takeOrMissing } from "../../../compute/select/missing.ts";
import { mapThrough } from "../../../compute/select/rows.ts";
import { take, takeRows } from "../../../compute/select/take.ts";
import { keysOf, type Layer, taskLayer } from "../../../graph/layer.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { Stream } from "../../../graph/stream.ts";
import type { Guess } from "../../../plan/expr.ts";
import type { Stage } from "../../../plan/stage.ts";
import type { Batch, Column } from "../../../values/column.ts";
import type { DataType, Schema } from "../../../values/types.ts";
import { withWhole } from "../../exec/partition.ts";
import { typesOf } from "../../exec/shuffle/sizes.ts";
import { sortValues } from "../../exec/sort/sort.ts";
import type { PlainReduction } from "../../expr/aggregate-name.ts";
import { aggregate, call, column } from "../../expr/expression.ts";
import { Aggregate } from "../aggregate.ts";
import { whenKnown } from "../deferred.ts";
import { FrameExpr } from "../frame-expr.ts";
import { Head } from "../head.ts";
import { filter } from "../reshape.ts";
import { hiddenName, makeSchema, UNKNOWN_SCHEMA } from "../schema.ts";

export interface Pivoting {
  readonly index: readonly string[];
  readonly columns: string;
  readonly values: string;
  readonly aggfunc: PlainReduction | "size";
}

interface SpreadParams {
  /** Of the index levels, the key that names columns, and the values. */
  readonly types: readonly DataType[];
  readonly names: readonly string[];
  readonly guess: string;
}

const MOST_COLUMNS = 20_000;
const CELLS_A_BATCH = 2 ** 20;

/** The names of the columns. Data that has changed since, and has another, has them found again. */
class ColumnNames implements Guess {
  static #count = 0;
  readonly id = `pivot-${ColumnNames.#count++}`;
  names: readonly string[] | null = null;

  learn(fact: unknown): void {
    this.names = fact as string[] | null;
  }
}

function numbered(keys: Batch, arena: Arena): Numbered {
  const types = keys.columns.map(({ type }) => type);
  return new GroupTable(arena, types).number(keys, arena.allocate);
}

function placesOf(labels: Column, { names, guess }: SpreadParams, arena: Arena): Int32Array {
  const positions = new Map(names.map((name, at) => [name, at]));
  const { ids, firstRows } = numbered({ length: labels.length, columns: [labels] }, arena);
  const places = Int32Array.from(castToText(take(labels, firstRows)), (name) => positions.get(name as string) ?? -1);
  if (places.includes(-1)) throw new Disproved(guess, null);
  return mapThrough(ids, places);
}

/** Takes rows that are sorted by the index levels. */
export const SPREAD = defineOperation<SpreadParams>("frame.spread", ({ params, inputs }) => {
  const width = params.names.length;
  return new Stream<Batch>((sink) =>
    withWhole(inputs[0], params.types, ({ length, columns }) => {
      using arena = new Arena();
      const [labels, values] = columns.slice(-2);
      const keys = { length, columns: columns.slice(0, -2) };
      const [{ ids, firstRows }, places] = [numbered(keys, arena), placesOf(labels, params, arena)];
      const height = Math.ceil(CELLS_A_BATCH / Math.max(width, 16));
      for (let start = 0, wantsMore = true; start < firstRows.length && wantsMore; start += height) {
        wantsMore = withScratch((allocate) => {
          const index = takeRows(keys, firstRows.subarray(start, start + height), allocate);
          const cells = rowsOfCells(
            ids,
            places,
            [firstRows[start], firstRows[start + height] ?? length],
            width,
            allocate,
          );
          const spread = cells.map((rows) => takeOrMissing(values, rows, allocate));
          return sink({ length: index.length, columns: [...index.columns, ...spread] });
        });
      }
    }),
  );
});

class Pivot extends FrameExpr {
  readonly name = "pivot";
  readonly schema: Schema;
  protected override readonly dependsOnOrder = true;
  readonly #names: readonly string[] | null;

  /** @param inputs The cells, and until their names are known, the first labels of the columns. */
  constructor(
    inputs: readonly FrameExpr[],
    private readonly found: ColumnNames,
  ) {
    super(inputs);
    const { names } = found;
    const { fields } = inputs[0].schema;
    const { type } = fields[fields.length - 1];
    this.#names = names;
    this.schema = names
      ? makeSchema([...fields.slice(0, -2), ...names.map((name) => ({ name, type }))], fields.length - 2)
      : UNKNOWN_SCHEMA;
  }

  override get guess(): Guess {
    return this.found;
  }

  withInputs(inputs: readonly FrameExpr[]): Pivot {
    return new Pivot(inputs, this.found);
  }

  /** Once the names are known, nothing is run to find them. */
  override narrowed(inputs: readonly FrameExpr[]): Pivot {
    return this.withInputs(this.#names ? inputs.slice(0, 1) : inputs);
  }

  lower([cells, labels]: readonly Layer[], stage: Stage): Eventually<Layer> {
    const { id } = this.found;
    const params = { types: typesOf(this.inputs[0].schema), names: this.#names ?? [], guess: id };
    const layer = taskLayer({ name: this.name, size: cells.size, inputs: [cells], operation: SPREAD, params });
    if (this.#names || stage.isDraft) return layer;
    const fetched = andThen(stage.run(keysOf(labels)), (blocks) => stage.fetch(blocks));
    return andThen(fetched, (partitions) => {
      const names = (partitions.flat() as Batch[]).flatMap((batch) => castToText(batch.columns[0]));
      if (names.length <= MOST_COLUMNS) throw new Disproved(id, names);
      const { name } = this.inputs[1].schema.fields[0];
      throw new DaskError(`${quote(name)} would make over ${MOST_COLUMNS} columns. Group by it, or make it the index.`);
    });
  }
}

/** As in pandas, missing keys are left out, and so are rows and columns that would have no value. */
export function pivotTable(input: FrameExpr, { index, columns, values, aggfunc }: Pivoting): FrameExpr {
  return whenKnown([input], (frame) => {
    const value = hiddenName();
    const grouping = { keys: [...index, columns], sort: false, dropna: true };
    const groups = new Aggregate(frame, grouping, [[value, aggregate(aggfunc, [column(values)])]]);
    const cells = filter(groups, call("not", [call("isna", [column(value)])]));
    const labels = new Head(new Aggregate(cells, { keys: [columns], sort: true, dropna: true }, []), MOST_COLUMNS + 1);
    return new Pivot([sortValues(cells, index), labels], new ColumnNames());
  });
}
