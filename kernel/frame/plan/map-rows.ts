import type { Eventually } from "../../base/eventually.ts";
import { withScratch } from "../../compute/runtime/arena.ts";
import { type Layer, taskLayer } from "../../graph/layer.ts";
import { defineOperation } from "../../graph/operation.ts";
import { Stream } from "../../graph/stream.ts";
import { type Caching, ResultCache } from "../../plan/cache.ts";
import type { Guess } from "../../plan/expr.ts";
import type { Stage } from "../../plan/stage.ts";
import { textOf } from "../../shipping/syntax.ts";
import type { Batch } from "../../values/column.ts";
import type { DataType, Schema } from "../../values/types.ts";
import { cachingOfColumn } from "../exec/functions/caching.ts";
import { lowerFunction, ResultType } from "../exec/functions/result-type.ts";
import { mapRows, type RowMapping } from "../exec/functions/results.ts";
import { fieldsUsedBy } from "../exec/functions/used-columns.ts";
import type { Partition } from "../exec/partition.ts";
import { bindColumn } from "../expr/bind.ts";
import { FrameExpr } from "./frame-expr.ts";
import { fieldIndex, recordKeys, withField } from "./schema.ts";
import { AddsColumn } from "./unary.ts";

export interface RowFunction {
  readonly fn: (input: never) => unknown;
  /** The column whose values it takes. Without one, it takes rows. */
  readonly of?: string;
  /** Its results' type, where that is known. For "truth", they are only tested. */
  readonly type?: DataType | "truth";
}

export const MAP_ROWS = defineOperation<RowMapping>("frame.map-rows", ({ params, inputs, user }) => {
  const callee = { fn: user, text: textOf(user as object) };
  return new Stream<Batch>((sink) =>
    (inputs[0] as Partition).drain((batch) =>
      withScratch((allocate) => {
        const column = batch.length > 0 && mapRows(callee, params, batch, allocate);
        return !column || sink({ length: batch.length, columns: [...batch.columns, column] });
      }),
    ),
  );
});

/** By the function as it was given, since its node is built anew if the frame gains columns. */
const caches = new WeakMap<RowFunction, ResultCache<MapRows>>();

/** The kinds of result that a later partition seldom widens. */
const FINAL_KINDS: readonly string[] = ["float64", "string", "bool", "timestamp"];

function cachingOf(node: MapRows): Caching {
  const { mapping, schema, column } = node;
  const isFinal = mapping.type !== undefined || FINAL_KINDS.includes(schema.fields[schema.fields.length - 1].type.kind);
  return cachingOfColumn(node, column, isFinal);
}

/** Adds a column of a user function's results. */
export class MapRows extends AddsColumn {
  readonly name = "map";
  readonly schema: Schema;
  readonly #type: DataType | "truth";

  constructor(
    input: FrameExpr,
    readonly column: string,
    readonly mapping: RowFunction,
    private readonly result = mapping.type ? undefined : new ResultType(),
  ) {
    super(input, [column, mapping, result]);
    if (mapping.of !== undefined) bindColumn(mapping.of, input.schema);
    this.#type = mapping.type ?? (result as ResultType).type;
    const type = this.#type === "truth" ? ({ kind: "bool" } as const) : this.#type;
    this.schema = withField(input.schema, column, type);
  }

  override get guess(): Guess | undefined {
    return this.result;
  }

  override get cache(): ResultCache {
    const { mapping } = this;
    if (!caches.has(mapping)) caches.set(mapping, new ResultCache([mapping.fn], cachingOf));
    return caches.get(mapping) as ResultCache<MapRows>;
  }

  override describe(): string {
    return this.mapping.fn.name;
  }

  override passesFilter(name: string): string | undefined {
    return name === this.column ? undefined : name;
  }

  override passesLimit(): boolean {
    return true;
  }

  /** The same column of a frame that has other rows. */
  replayedOn(input: FrameExpr): MapRows {
    return new MapRows(input, this.column, { ...this.mapping }, this.result);
  }

  protected reads(): string[] {
    return this.mapping.of === undefined ? this.#rowKeys().filter((name) => name !== undefined) : [this.mapping.of];
  }

  lower(inputs: readonly Layer[], stage: Stage): Eventually<Layer> {
    const { of, fn } = this.mapping;
    const reads = of === undefined ? this.#rowKeys() : (fieldIndex(this.inputs[0].schema, of) as number);
    const step = { name: this.name, size: inputs[0].size, inputs, operation: MAP_ROWS, user: fn };
    if (caches.get(this.mapping)?.entry) this.result?.keep();
    return lowerFunction(this.result, stage, (expected) =>
      taskLayer({ ...step, params: { reads, type: this.#type, expected } }),
    );
  }

  /** A row has only the fields that the function can be seen to read. */
  #rowKeys(): (string | undefined)[] {
    const used = fieldsUsedBy(this.mapping.fn);
    return recordKeys(this.inputs[0].schema).map((name) => (used?.has(name as string) === false ? undefined : name));
  }
}
