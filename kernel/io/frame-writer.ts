// The one writer of frames. A format gives only its encoder.
import { DaskError } from "../base/errors.ts";
import type { FrameExpr } from "../frame/plan/frame-expr.ts";
import { nameForIndex, withIndexNamed } from "../frame/plan/index/unnamed.ts";
import { withoutRowNumbers } from "../frame/plan/reshape.ts";
import { fieldNames, hasKnownColumns, pickFields } from "../frame/plan/schema.ts";
import { type Layer, valueLayer } from "../graph/layer.ts";
import { Stream } from "../graph/stream.ts";
import { Expr } from "../plan/expr.ts";
import type { Stage } from "../plan/stage.ts";
import type { Batch } from "../values/column.ts";
import type { Schema } from "../values/types.ts";
import { writeSafely } from "./commit/commit.ts";
import { checkDestination, destinationOf, type WriteOptions } from "./commit/destination.ts";
import { PartWriter, type Piece } from "./commit/part-writer.ts";
import type { Encoding, FrameFormat } from "./frame-format.ts";
import { checkSameFolders, HiveWriter, partitionFields } from "./hive/write.ts";
import { FIRST_LEVEL } from "./tables/pandas.ts";

export type { Piece };

export interface FrameWriteOptions extends WriteOptions {
  /** Columns whose values name folders, as in `year=2024/`. The files then leave them out. */
  readonly partitionOn?: string | readonly string[];
}

export interface FrameWriter {
  /** The options may include the format's own. */
  plan(frame: FrameExpr, path: string, options: FrameWriteOptions): Expr;
}

export function defineFrameWriter<Params, Summary, Options>(
  format: FrameFormat<Params, Summary, Options>,
): FrameWriter {
  const name = `to-${format.name}`;
  const hive = new HiveWriter(`${name}-folders`, format);
  const parts = new PartWriter<Encoding<Params>, Summary>({
    name,
    head: ({ schema, own }) => format.head?.(schema, own),
    tail: ({ schema, own }, pieces) => format.tail?.(schema, own, pieces),
    async piece(partitions, { schema, own }, write) {
      await format.load?.(own);
      using encoder = format.encoder(schema, own, write);
      await Stream.concat(partitions as Stream<Batch>[]).drain((batch) => {
        if (batch.length > 0) encoder.add(batch);
        return true;
      });
      return encoder.finish();
    },
  });

  function plan(source: FrameExpr, path: string, options: FrameWriteOptions): Expr {
    const frame = withoutRowNumbers(source);
    const shown = checkDestination(path, options).path;

    const prepare = (whole: Schema): { keys: number[]; params: Encoding<Params> } => {
      const keys = partitionFields(whole, options.partitionOn);
      const stored = whole.fields.flatMap((_, at) => (keys.includes(at) ? [] : [at]));
      if (stored.length === 0) throw new DaskError(`${format.caller} needs at least one column to put in the files.`);
      const unnamed = format.isText ? nameForIndex(fieldNames(whole)) : FIRST_LEVEL;
      const schema = withIndexNamed(pickFields(whole, stored), unnamed);
      return { keys, params: { schema, own: format.prepare(schema, options as Options, shown) } };
    };
    const hasTypes = frame.schema.fields.every(({ type }) => type.kind !== "unknown");
    if (hasKnownColumns(frame.schema) && hasTypes) prepare(frame.schema);

    return new WriteFrame(name, frame, shown, async (whole, input, stage) => {
      const { keys, params } = prepare(whole);
      const destination = await destinationOf(path, format, options, keys.length > 0);
      await writeSafely({ ...destination, source }, async (staging, existing) => {
        const old = destination.append ? [...existing.values()].filter((file) => file.size > 0) : [];
        let { own } = params;
        if (old.length > 0) {
          if (!destination.isOneFile) checkSameFolders(existing, whole, keys);
          await format.checkAppend?.(params.schema, params.own, old);
          const adopted = await format.appendOptions?.(params.schema, options as Options, old, destination.isOneFile);
          if (adopted) own = format.prepare(params.schema, adopted, shown);
        }
        const job = { staging, isGzip: destination.isGzip, params: { ...params, own } };
        const writing = { stage, input, destination, existing, job };
        if (keys.length > 0) return await hive.write(writing, whole, keys);
        return await parts.write(writing, format.isOnePiece?.(params.schema));
      });
    });
  }

  return { plan };
}

/** It has no blocks: it writes while it is lowered, so that the commit comes last. */
class WriteFrame extends Expr {
  constructor(
    readonly name: string,
    readonly frame: FrameExpr,
    readonly path: string,
    readonly write: (schema: Schema, input: Layer, stage: Stage) => Promise<void>,
  ) {
    super([frame]);
  }

  override describe(): string {
    return this.path;
  }

  withInputs([frame]: readonly Expr[]): Expr {
    return new WriteFrame(this.name, frame as FrameExpr, this.path, this.write);
  }

  async lower([input]: readonly Layer[], stage: Stage): Promise<Layer> {
    await this.write(this.frame.schema, input, stage);
    return valueLayer(this.name, 0, () => null);
  }
}
