// Frames whose rows are in memory already: the caller's own, or persisted ones.
import { DaskError, quote } from "../base/errors.ts";
import { type Layer, taskLayer } from "../graph/layer.ts";
import { defineOperation } from "../graph/operation.ts";
import { Stream } from "../graph/stream.ts";
import type { Batch } from "../values/column.ts";
import { columnFromList } from "../values/from-values.ts";
import { inferType, settled } from "../values/infer.ts";
import { rowRange, takeRows } from "../values/take.ts";
import type { Schema } from "../values/types.ts";
import { field } from "./formula/bound.ts";
import { PROJECT } from "./nodes/project.ts";
import { pickColumns } from "./partition.ts";
import { makeSchema, UNNAMED } from "./schema.ts";
import type { FrameSource } from "./source.ts";

export const FROM_BATCH = defineOperation<undefined, Batch>("frame.from-batch", ({ arg }) => Stream.of([arg]));

/** Cuts rows into partitions of nearly equal length, indexed from 0. */
export function sourceOfRows(names: readonly string[], rows: Batch, npartitions: number): FrameSource {
  const index = columnFromList(Array.from(rowRange(0, rows.length)), { kind: "int64" });
  const columns = [index, ...rows.columns];
  const border = (at: number): number => Math.floor((rows.length * at) / npartitions);
  return {
    name: "from-memory",
    detail: "",
    schema: makeSchema(
      [UNNAMED, ...names].map((name, at) => ({ name, type: columns[at].type })),
      1,
    ),
    npartitions,
    scan(picked) {
      const all = pickColumns({ length: rows.length, columns }, picked);
      const arg = (at: number): Batch => takeRows(all, rowRange(border(at), border(at + 1)));
      return taskLayer({ name: this.name, size: npartitions, operation: FROM_BATCH, params: undefined, arg });
    },
  };
}

/** Builds columns from lists of JavaScript values, of one length. */
export function batchOfLists(names: readonly string[], lists: readonly ArrayLike<unknown>[], length: number): Batch {
  const columns = lists.map((list, at) => {
    try {
      if (list?.length !== length || typeof list === "string")
        throw new DaskError(`Expected a list of ${length} values.`);
      const values = Array.from(list);
      const tag = ArrayBuffer.isView(list)
        ? /^(?:Big)?(\w+\d+)/.exec(Object.prototype.toString.call(list).slice(8))
        : null;
      return columnFromList(
        values,
        tag ? ({ kind: tag[1].toLowerCase() } as never) : settled(inferType(values, "int64")),
      );
    } catch (error) {
      throw error instanceof DaskError ? new DaskError(`In column ${quote(names[at])}: ${error.message}`) : error;
    }
  });
  return { length, columns };
}

export function sourceOfBlocks(schema: Schema, blocks: Layer): FrameSource {
  return {
    name: "persisted",
    detail: "",
    schema: { ...schema, fields: schema.fields.map(({ name, type }) => ({ name, type })) },
    npartitions: blocks.size,
    scan(picked) {
      if (picked.length === schema.fields.length) return blocks;
      const params = picked.map((at) => field(at, schema.fields[at].type));
      return taskLayer({ name: "select", size: blocks.size, inputs: [blocks], operation: PROJECT, params });
    },
  };
}
