// What a file format gives the writer of frames.
import type { Batch } from "../values/column.ts";
import type { Schema } from "../values/types.ts";
import type { FileKind } from "./commit/destination.ts";
import type { Piece } from "./commit/part-writer.ts";
import type { StoredFile } from "./storage/backends/backend.ts";

export interface PieceEncoder<Summary> extends Disposable {
  /** The batch is borrowed. */
  add(batch: Batch): void;
  finish(): Summary;
}

/**
 * A file is a head, pieces and a tail. A piece must not depend on where it lies. `Params` and `Summary` are plain data.
 * Each schema is that of the stored fields: index levels first, and no column of `partitionOn`.
 */
export interface FrameFormat<Params, Summary, Options = unknown> extends FileKind {
  /** Such as "csv". */
  readonly name: string;
  /** Checks the format's own options, and the columns' types. */
  prepare(schema: Schema, options: Options, path: string): Params;
  /** Is awaited in a task before its first encoder is made, since an encoder cannot wait. */
  load?(params: Params): Promise<unknown> | undefined;
  /** `write` is done with the bytes when it returns. */
  encoder(schema: Schema, params: Params, write: (bytes: Uint8Array) => void): PieceEncoder<Summary>;
  head?(schema: Schema, params: Params): Uint8Array;
  tail?(schema: Schema, params: Params, pieces: readonly Piece<Summary>[]): Uint8Array;
  /** Whether a file can hold only one piece. */
  isOnePiece?(schema: Schema): boolean;
  /** Throws if the new rows would not read together with these files. */
  checkAppend?(schema: Schema, params: Params, existing: readonly StoredFile[]): Promise<void>;
  /** The options that format new rows like those of these files. Throws if none can, or the given ones do not. */
  appendOptions?(
    schema: Schema,
    options: Options,
    existing: readonly StoredFile[],
    isOneFile: boolean,
  ): Promise<Options>;
}

/** What a format's tasks need. */
export interface Encoding<Params> {
  readonly schema: Schema;
  readonly own: Params;
}
