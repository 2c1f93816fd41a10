// `toArrow(path)`: Arrow's part of the frame writer.
import { bytesOf } from "../../../base/bytes.ts";
import { checkStop } from "../../../base/stop.ts";
import { loadZstd } from "../../../compute/codecs/zstd.ts";
import { Arena } from "../../../compute/runtime/arena.ts";
import { BatchBuffer, batchBytes } from "../../../compute/select/batch-buffer.ts";
import type { Batch } from "../../../values/column.ts";
import { isCategory, type Schema } from "../../../values/types.ts";
import type { PieceEncoder } from "../../frame-format.ts";
import { defineFrameWriter, type FrameWriteOptions } from "../../frame-writer.ts";
import { Categories } from "./categories.ts";
import { type Codec, MessageWriter } from "./encode-batch.ts";
import { encodeFooter, encodeSchema } from "./encode-metadata.ts";
import { CONTINUATION, DATA_FILES, EXTENSIONS, MAGIC } from "./format.ts";
import type { Block } from "./messages.ts";

export interface ArrowWriteOptions extends FrameWriteOptions {
  /** "none" unless given, so that a read decodes nothing. */
  readonly compression?: Codec;
  /** "file" unless given, or unless the path ends in `.arrows`. */
  readonly format?: "file" | "stream";
}

interface Params {
  readonly codec: Codec;
  readonly isStream: boolean;
}

interface Blocks {
  readonly dictionaries: Block[];
  readonly batches: Block[];
}

/** A batch with fewer rows and bytes than these waits for more. */
const FEWEST_ROWS = 16_384;
const FEWEST_BYTES = 2 ** 20;

const END_OF_STREAM = bytesOf(Int32Array.of(CONTINUATION, 0));

export const ARROW_WRITER = defineFrameWriter<Params, Blocks, ArrowWriteOptions>({
  name: "arrow",
  caller: "toArrow",
  extensions: EXTENSIONS,
  dataFiles: DATA_FILES,
  prepare(_schema, options, path) {
    const { compression = "none", format = path.toLowerCase().endsWith(".arrows") ? "stream" : "file" } = options;
    return { codec: compression, isStream: format === "stream" };
  },
  isOnePiece: (schema) => schema.fields.some(({ type }) => isCategory(type)),
  load: ({ codec }) => (codec === "zstd" ? loadZstd() : undefined),
  encoder: (schema, params, write) => new Encoder(schema, params, write),
  head(schema, { isStream }) {
    const message = encodeSchema(schema);
    return isStream ? message : Buffer.concat([MAGIC, Buffer.alloc(2), message]);
  },
  tail(schema, { isStream }, pieces) {
    if (isStream) return END_OF_STREAM;
    const [dictionaries, batches] = (["dictionaries", "batches"] as const).map((kind) =>
      pieces.flatMap(({ start, summary }) => summary[kind].map((block) => ({ ...block, start: start + block.start }))),
    );
    const footer = encodeFooter(schema, dictionaries, batches);
    return Buffer.concat([END_OF_STREAM, footer, bytesOf(Int32Array.of(footer.length)), MAGIC]);
  },
});

/** A stream has a dictionary before each batch. A file may have only one for a column, so that comes last. */
class Encoder implements PieceEncoder<Blocks> {
  readonly #blocks: Blocks = { dictionaries: [], batches: [] };
  readonly #arena = new Arena();
  readonly #categories = new Map<number, Categories>();
  readonly #writer: MessageWriter;
  readonly #waiting: BatchBuffer;
  readonly #isStream: boolean;

  constructor({ fields }: Schema, { codec, isStream }: Params, write: (bytes: Uint8Array) => void) {
    this.#writer = new MessageWriter(codec, write);
    this.#waiting = new BatchBuffer(fields.map(({ type }) => type));
    this.#isStream = isStream;
    fields.forEach(({ type }, at) => isCategory(type) && this.#categories.set(at, new Categories(type, this.#arena)));
  }

  add(batch: Batch): void {
    checkStop();
    if (batch.length >= FEWEST_ROWS || batchBytes(batch) >= FEWEST_BYTES) {
      this.#flush();
      this.#addBatch(batch);
    } else {
      this.#waiting.append(batch);
      if (this.#waiting.length >= 2 * FEWEST_ROWS || this.#waiting.byteLength >= 4 * FEWEST_BYTES) this.#flush();
    }
  }

  finish(): Blocks {
    this.#flush();
    if (!this.#isStream) this.#addDictionaries();
    return this.#blocks;
  }

  #flush(): void {
    if (this.#waiting.length > 0) this.#addBatch(this.#waiting.finish());
    this.#waiting.clear();
  }

  #addBatch({ length, columns }: Batch): void {
    const encoded = columns.map((column, at) => this.#categories.get(at)?.encode(column) ?? column);
    if (this.#isStream) this.#addDictionaries();
    this.#blocks.batches.push(this.#writer.add(length, encoded));
  }

  #addDictionaries(): void {
    this.#arena.clear();
    for (const [id, { values, type }] of this.#categories) {
      this.#blocks.dictionaries.push(this.#writer.add(values.length, [values.finish()], id));
      this.#categories.set(id, new Categories(type, this.#arena));
    }
  }

  [Symbol.dispose](): void {
    this.#arena[Symbol.dispose]();
    this.#waiting[Symbol.dispose]();
    this.#writer[Symbol.dispose]();
  }
}
