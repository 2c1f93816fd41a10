// The tasks of a write: one for each partition, and one that joins their files when the result is a single file.
import { closeSync, fstatSync, openSync, readSync, rmSync } from "node:fs";
import { andThen, type Eventually, withResource } from "../../base/eventually.ts";
import { MIB } from "../../base/sizes.ts";
import { checkStop } from "../../base/stop.ts";
import { defineOperation } from "../../graph/operation.ts";
import type { Stream } from "../../graph/stream.ts";
import type { Batch } from "../../values/column.ts";
import { BatchBuilder } from "../../values/concat.ts";
import { rowRange, takeRows } from "../../values/take.ts";
import type { Schema } from "../../values/types.ts";
import { type Codec, encodeBatch } from "./encode.ts";
import { OutputFile } from "./output.ts";

interface PartParams {
  readonly schema: Schema;
  readonly codec: Codec;
}

/** A row group ends at either. Encoding one takes about four times its bytes. */
const ROW_GROUP_ROWS = 1_000_000;
const ROW_GROUP_BYTES = 16 * MIB;
const SLICE_ROWS = 65_536;

export const WRITE_PART = defineOperation<PartParams, string>("to-parquet", ({ params, arg, inputs }) =>
  withResource(new OutputFile(arg), (output) => writePart(inputs[0] as Stream<Batch>, params, output)),
);

function writePart(partition: Stream<Batch>, { schema, codec }: PartParams, output: OutputFile): Eventually<null> {
  const group = new BatchBuilder(schema.fields.map((field) => field.type));
  const flush = (): void => {
    const file = encodeBatch(schema, group.finish(), codec);
    group.clear();
    output.append(file.length, (start, length) => file.subarray(start, start + length));
  };
  const drained = partition.drain((batch) => {
    for (let start = 0; start < batch.length; start += SLICE_ROWS) {
      checkStop();
      if (group.length >= ROW_GROUP_ROWS || group.byteLength >= ROW_GROUP_BYTES) flush();
      const end = Math.min(batch.length, start + SLICE_ROWS);
      group.append(end - start === batch.length ? batch : takeRows(batch, rowRange(start, end)));
    }
    return true;
  });
  return andThen(drained, () => {
    flush();
    output.finish();
    return null;
  });
}

export const JOIN_PARTS = defineOperation<{ parts: readonly string[]; path: string }>("join-parquet", ({ params }) => {
  using output = new OutputFile(params.path);
  for (const part of params.parts) {
    const descriptor = openSync(part, "r");
    try {
      output.append(fstatSync(descriptor).size, (start, length) => {
        const bytes = Buffer.allocUnsafe(length);
        return bytes.subarray(0, readSync(descriptor, bytes, 0, length, start));
      });
    } finally {
      closeSync(descriptor);
    }
    rmSync(part);
  }
  output.finish();
  return null;
});
