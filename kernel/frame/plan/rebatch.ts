import { withResource } from "../../base/eventually.ts";
import { DictionaryEncoder } from "../../compute/hash/dictionary-encoder.ts";
import { Arena, withScratch } from "../../compute/runtime/arena.ts";
import { keptDictionary, suitsDictionary } from "../../compute/select/dictionaries.ts";
import { type Layer, taskLayer } from "../../graph/layer.ts";
import { defineOperation } from "../../graph/operation.ts";
import { Stream } from "../../graph/stream.ts";
import type { Allocate } from "../../values/allocate.ts";
import type { Batch, Column } from "../../values/column.ts";
import type { DataType } from "../../values/types.ts";
import { type BatchLength, inLongBatches } from "../exec/long-batches.ts";
import type { Partition } from "../exec/partition.ts";
import { KeepsColumns } from "./unary.ts";

const PERSISTED_BATCH: BatchLength = { full: 65_536, enough: 1 / 6 };

/** Smaller batches are not worth encoding. */
const FEWEST_ENCODED_ROWS = 1024;

export const REBATCH = defineOperation<readonly DataType[]>("frame.rebatch", ({ params: types, inputs }) =>
  withTextEncoded(inLongBatches(inputs[0] as Partition, types, PERSISTED_BATCH), types),
);

function withTextEncoded(rows: Partition, types: readonly DataType[]): Partition {
  return new Stream<Batch>((sink) =>
    withResource(new Arena(), (arena) => {
      const encoders: DictionaryEncoder[] = [];
      const encode = (column: Column, at: number, allocate: Allocate): Column => {
        const { dictionary } = column;
        if (dictionary && suitsDictionary(dictionary)) return { ...column, dictionary: keptDictionary(dictionary) };
        return types[at].kind === "string"
          ? (encoders[at] ??= new DictionaryEncoder(arena)).encode(column, allocate)
          : column;
      };
      return rows.drain(({ length, columns }) =>
        length < FEWEST_ENCODED_ROWS
          ? sink({ length, columns })
          : withScratch((allocate) =>
              sink({ length, columns: columns.map((column, at) => encode(column, at, allocate)) }),
            ),
      );
    }),
  );
}

/** Before rows are persisted, joins small batches and dictionary-encodes text of few values, since every later task would pay. */
export class Rebatch extends KeepsColumns {
  readonly name = "rebatch";

  override get onlyAddsColumns(): boolean {
    return true;
  }

  lower(inputs: readonly Layer[]): Layer {
    if (inputs[0].kind === "held") return inputs[0];
    const params = this.schema.fields.map((field) => field.type);
    return taskLayer({ name: this.name, size: inputs[0].size, inputs, operation: REBATCH, params });
  }
}
