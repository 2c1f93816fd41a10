import { Disproved } from "../../base/errors.ts";
import { andThen, type Eventually } from "../../base/eventually.ts";
import { keysOf, type Layer, taskLayer } from "../../graph/layer.ts";
import { defineOperation } from "../../graph/operation.ts";
import type { Guess } from "../../plan/expr.ts";
import type { Stage } from "../../plan/stage.ts";
import type { Batch } from "../../values/column.ts";
import { readerOf, rowReaderOf } from "../../values/convert.ts";
import { columnFromList } from "../../values/from-values.ts";
import { commonType, inferType, settled, UNKNOWN } from "../../values/infer.ts";
import { type DataType, type Schema, typeName } from "../../values/types.ts";
import { FrameExpr } from "../frame-expr.ts";
import { mapBatches } from "../partition.ts";
import { fieldIndex, makeSchema, recordKeys } from "../schema.ts";

/** The type of a user function's results, which only running it on real rows can show. */
class ResultType implements Guess {
  static #count = 0;
  readonly id = `result-${ResultType.#count++}`;
  /** What the results so far call for. */
  seen = UNKNOWN;
  /** What the schema says. */
  type = UNKNOWN;

  learn(fact: unknown): void {
    this.seen = commonType(this.seen, fact as DataType);
    this.type = settled(this.seen);
  }
}

export interface RowFunction {
  readonly fn: (input: never) => unknown;
  /** The column whose values it takes. Without one, it takes rows. */
  readonly of?: string;
  /** Its results' type, where that is known. For "truth", they are only tested. */
  readonly type?: DataType | "truth";
}

interface MapRowsParams {
  /** The names of the row's fields, or the position of the one column. */
  readonly reads: readonly (string | undefined)[] | number;
  readonly type: DataType;
  readonly isTruth: boolean;
  readonly guess: { readonly id: string; readonly seen: DataType } | undefined;
}

export const MAP_ROWS = defineOperation<MapRowsParams>("frame.map-rows", ({ params, inputs, user }) => {
  const { reads, type, isTruth, guess } = params;
  const fn = user as (input: unknown) => unknown;
  return mapBatches(inputs[0], [], (batch): Batch => {
    const read = typeof reads === "number" ? readerOf(batch.columns[reads]) : rowReaderOf(reads, batch);
    const results = new Array<unknown>(batch.length);
    for (let row = 0; row < results.length; row++) results[row] = fn(read(row));
    if (guess || isTruth) {
      const found = inferType(isTruth ? results.filter((result) => result instanceof Promise) : results, "float64");
      if (guess && typeName(commonType(guess.seen, found)) !== typeName(guess.seen))
        throw new Disproved(guess.id, found);
    }
    if (type.kind === "unknown") return { length: 0, columns: [] };
    return {
      length: batch.length,
      columns: [...batch.columns, columnFromList(isTruth ? results.map(Boolean) : results, type)],
    };
  });
});

/** Adds a column of a user function's results. */
export class MapRows extends FrameExpr {
  readonly name = "map";
  readonly schema: Schema;
  readonly #result: ResultType | undefined;
  readonly #params: MapRowsParams;

  constructor(
    input: FrameExpr,
    readonly column: string,
    readonly mapping: RowFunction,
    result = mapping.type ? undefined : new ResultType(),
  ) {
    super([input]);
    this.#result = result;
    const isTruth = mapping.type === "truth";
    const type = mapping.type === "truth" ? ({ kind: "bool" } as const) : (mapping.type ?? result?.type ?? UNKNOWN);
    const reads =
      mapping.of === undefined ? recordKeys(input.schema) : (fieldIndex(input.schema, mapping.of) as number);
    this.#params = { reads, type, isTruth, guess: result && { id: result.id, seen: result.seen } };
    this.schema = makeSchema([...input.schema.fields, { name: column, type }], input.schema.indexLevels);
  }

  override get guess(): Guess | undefined {
    return this.#result;
  }

  override get onlyAddsColumns(): boolean {
    return true;
  }

  override describe(): string {
    return this.mapping.fn.name;
  }

  withInputs([input]: readonly FrameExpr[]): MapRows {
    return new MapRows(input, this.column, this.mapping, this.#result);
  }

  needs(wanted: ReadonlySet<string>): Iterable<string> {
    if (!wanted.has(this.column)) return wanted;
    const { of } = this.mapping;
    const own = of === undefined ? recordKeys(this.inputs[0].schema).filter((name) => name !== undefined) : [of];
    return [...wanted, ...own].filter((name) => name !== this.column);
  }

  narrowed(inputs: readonly FrameExpr[], wanted: ReadonlySet<string>): FrameExpr {
    return wanted.has(this.column) ? this.withInputs(inputs) : inputs[0];
  }

  lower(inputs: readonly Layer[], stage: Stage): Eventually<Layer> {
    const { size } = inputs[0];
    const layer = taskLayer({
      name: this.name,
      size,
      inputs,
      operation: MAP_ROWS,
      params: this.#params,
      user: this.mapping.fn,
    });
    const { type, guess } = this.#params;
    if (!guess || type.kind !== "unknown" || stage.isDraft) return layer;
    // The first result that is not missing ends this stage. So nothing that reads the column runs before it has a type.
    return andThen(stage.run(keysOf(layer)), () => {
      throw new Disproved(guess.id, UNKNOWN);
    });
  }
}
