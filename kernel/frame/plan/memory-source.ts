// Frames whose rows are in memory already: the caller's own, computed ones, or persisted ones.
import { DaskError, quote } from "../../base/errors.ts";
import { columnFromList } from "../../compute/convert/from-values.ts";
import { inferType, settled } from "../../compute/convert/infer.ts";
import { withScratch } from "../../compute/runtime/arena.ts";
import { BatchBuffer, batchBytes } from "../../compute/select/batch-buffer.ts";
import { batchCopier } from "../../compute/select/concat.ts";
import { sliceRows } from "../../compute/select/slice.ts";
import { markNaNsMissing } from "../../compute/select/validity.ts";
import { type Layer, taskLayer } from "../../graph/layer.ts";
import { defineOperation, registerOperation } from "../../graph/operation.ts";
import { Stream } from "../../graph/stream.ts";
import { type Batch, type Column, totalLength } from "../../values/column.ts";
import { typeOfData } from "../../values/ndarray.ts";
import type { TypedArray } from "../../values/numeric-types.ts";
import { type DataType, type Field, INT64, type Schema } from "../../values/types.ts";
import { mapBatches, pickColumns } from "../exec/partition.ts";
import { field } from "../expr/bound.ts";
import { border } from "./index/repartition.ts";
import { rowNumbers } from "./number-rows.ts";
import { offsetsOf } from "./positions.ts";
import { PROJECT } from "./project.ts";
import { rowWidth } from "./estimates.ts";
import { makeSchema, UNNAMED } from "./schema.ts";
import type { FrameSource, Layout } from "./source.ts";

export const BATCH_ROWS = 65_536;

interface Given {
  readonly batches: readonly Batch[];
  /** Where a first column of row numbers starts, if one is to be made. */
  readonly firstRow?: number;
}

export const FROM_BATCHES = defineOperation<undefined, Given>("frame.from-batches", ({ arg: { batches, firstRow } }) =>
  numberedFrom(firstRow, Stream.of(batches)),
);

export const SELECT_PERSISTED = registerOperation({
  ...PROJECT,
  name: "frame.select-persisted",
  hasLastingInputs: true,
});

/** Puts row numbers before the columns, if there is a first one. */
function numberedFrom(firstRow: number | undefined, rows: Stream<Batch>): Stream<Batch> {
  let next = firstRow ?? 0;
  return mapBatches(rows, [], ({ length, columns }, { allocate }) => {
    const numbers = firstRow === undefined ? [] : [rowNumbers(next, length, allocate)];
    next += length;
    return { length, columns: [...numbers, ...columns] };
  });
}

/** The layout of rows that are indexed from 0. */
export function numberedLayout(lengths: readonly number[]): Layout {
  const offsets = offsetsOf(lengths);
  const labels = [...offsets.slice(0, -1), Math.max(offsets[lengths.length] - 1, offsets[lengths.length - 1])];
  return { npartitions: lengths.length, lengths, isSorted: true, divisions: columnFromList(labels, INT64) };
}

/** Copies consecutive runs of rows, of the given lengths, into full batches. */
function cutRows(batches: readonly Batch[], types: readonly DataType[], lengths: readonly number[]): Batch[][] {
  using buffer = new BatchBuffer(types);
  const copy = batchCopier();
  let [at, used] = [0, 0];
  const nextBatch = (length: number): Batch => {
    buffer.clear();
    while (buffer.length < length) {
      while (used === batches[at].length) [at, used] = [at + 1, 0];
      const end = Math.min(batches[at].length, used + length - buffer.length);
      withScratch((allocate) => buffer.append(sliceRows(batches[at], used, end, allocate)));
      used = end;
    }
    return copy(buffer.finish());
  };
  return lengths.map((length) =>
    Array.from({ length: Math.ceil(length / BATCH_ROWS) }, (_, done) =>
      nextBatch(Math.min(BATCH_ROWS, length - done * BATCH_ROWS)),
    ),
  );
}

/** Copies rows into partitions of nearly equal length, indexed from 0. */
export function sourceOfRows(columns: readonly Field[], batches: readonly Batch[], npartitions: number): FrameSource {
  const rows = totalLength(batches);
  const borders = Array.from({ length: npartitions + 1 }, (_, at) => border(rows, at, npartitions));
  const lengths = borders.slice(1).map((end, at) => end - borders[at]);
  const types = columns.map(({ type }) => type);
  const partitions = cutRows(batches, types, lengths);
  return {
    ...numberedLayout(lengths),
    name: "from-memory",
    detail: "",
    schema: makeSchema([{ name: UNNAMED, type: INT64 }, ...columns], 1),
    estimate: { rows, bytes: partitions.flat().reduce((total, batch) => total + batchBytes(batch), 8 * rows) },
    scan(fields) {
      const picked = fields.filter((at) => at > 0).map((at) => at - 1);
      return givenLayer(npartitions, (at) => ({
        batches: partitions[at].map((batch) => pickColumns(batch, picked)),
        firstRow: fields[0] === 0 ? borders[at] : undefined,
      }));
    },
  };
}

/** A computed frame's batches, as they are, in one partition. */
export function sourceOfBatches(schema: Schema, batches: readonly Batch[]): FrameSource {
  const rows = totalLength(batches);
  return {
    name: "from-memory",
    detail: "",
    schema: withoutGuesses(schema),
    npartitions: 1,
    lengths: [rows],
    estimate: { rows, bytes: rows * rowWidth(schema) },
    scan: (picked) => givenLayer(1, () => ({ batches: batches.map((batch) => pickColumns(batch, picked)) })),
  };
}

/** @param layout That of the expression whose blocks these are. */
export function sourceOfBlocks(schema: Schema, blocks: Layer, layout: Layout): FrameSource {
  const { lengths, isSorted, divisions } = layout;
  const bytes = blocks.kind === "held" ? blocks.blocks.reduce((total, block) => total + block.bytes, 0) : 0;
  return {
    name: "persisted",
    detail: "",
    schema: withoutGuesses(schema),
    npartitions: blocks.size,
    lengths,
    isSorted,
    divisions,
    estimate: { rows: lengths?.reduce((a, b) => a + b) ?? Math.ceil(bytes / rowWidth(schema)), bytes },
    scan(picked) {
      if (picked.length === schema.fields.length) return blocks;
      const params = picked.map((at) => field(at, schema.fields[at].type));
      const isPicked = new Set(picked);
      const trim = ({ length, columns }: Batch): unknown => ({
        length,
        columns: columns.map((column, at) => (isPicked.has(at) ? column : null)),
      });
      return taskLayer({
        name: "select",
        size: blocks.size,
        inputs: [blocks],
        trim,
        operation: SELECT_PERSISTED,
        params,
      });
    },
  };
}

function givenLayer(size: number, arg: (partition: number) => Given): Layer {
  return taskLayer({ name: "from-memory", size, operation: FROM_BATCHES, params: undefined, arg });
}

function withoutGuesses(schema: Schema): Schema {
  if (!schema.fields.some(({ guessed, type }) => guessed || type.kind === "list" || type.kind === "struct"))
    return schema;
  return { ...schema, fields: schema.fields.map(({ name, type }) => ({ name, type: settled(type) })) };
}

/** Builds columns from lists of JavaScript values, of one length. A typed array is used as it is, and not copied. */
export function batchOfLists(names: readonly string[], lists: readonly ArrayLike<unknown>[], length: number): Batch {
  const columns = lists.map((list, at): Column => {
    try {
      if (list?.length !== length || typeof list === "string")
        throw new DaskError(`Expected a list of ${length} values.`);
      const kind = typeOfData(list);
      if (kind) return markNaNsMissing({ type: { kind }, length, values: list as TypedArray });
      const values = Array.isArray(list) ? list : Array.from(list);
      return columnFromList(values, settled(inferType(values, "int64")));
    } catch (error) {
      throw error instanceof DaskError ? new DaskError(`In column ${quote(names[at])}: ${error.message}`) : error;
    }
  });
  return { length, columns };
}
