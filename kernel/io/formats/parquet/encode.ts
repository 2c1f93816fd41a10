// Turns batches into row groups.
import { bytesOf } from "../../../base/bytes.ts";
import { MIB } from "../../../base/sizes.ts";
import { checkStop } from "../../../base/stop.ts";
import { loadArrow, toArrowTable } from "../../../compute/convert/arrow-export.ts";
import { conform } from "../../../compute/convert/conform.ts";
import { Arena } from "../../../compute/runtime/arena.ts";
import { BatchBuffer, batchBytes } from "../../../compute/select/batch-buffer.ts";
import { sliceRows } from "../../../compute/select/slice.ts";
import { canDivideBy, sortKeyReader } from "../../../frame/plan/index/labels.ts";
import type { Batch, Column } from "../../../values/column.ts";
import type { Field, Schema } from "../../../values/types.ts";
import type { PieceEncoder } from "../../frame-format.ts";
import { writeWithChecksums } from "./checksums.ts";
import type { Codec } from "./compress.ts";
import { type ChunkOutput, encodeFlat, isFlat } from "./encode-flat.ts";
import { Engine } from "./engine.ts";
import { chunkStart, footerIn } from "./footer.ts";
import type { Chunk, Element } from "./format.ts";

export interface WriteParams {
  readonly codec: Codec;
  /** Each with the type that the file gives it, and its subtree of the file's schema. */
  readonly fields: readonly (Field & { readonly elements: readonly Element[] })[];
}

/** A row group, placed from the start of its piece of the file. */
export interface WrittenGroup {
  readonly rows: number;
  readonly chunks: readonly Chunk[];
  /** Whether its rows are in the ascending order of the first column, which is the index. */
  readonly isSorted: boolean;
}

const LIBRARY_CODECS = {
  none: "UNCOMPRESSED",
  snappy: "SNAPPY",
  gzip: "GZIP",
  brotli: "BROTLI",
  zstd: "ZSTD",
  lz4: "LZ4_RAW",
} as const satisfies Record<Codec, string>;

/** A row group ends at either. */
const ROW_GROUP_ROWS = 2 ** 20;
const ROW_GROUP_BYTES = 40 * MIB;
/** A batch that is in memory anyway may make a larger one, which spares a wide table many short chunks. */
const LARGEST_UNCOPIED = 80 * MIB;

export class GroupEncoder implements PieceEncoder<WrittenGroup[]> {
  readonly #schema: Schema;
  readonly #params: WriteParams;
  readonly #write: (bytes: Uint8Array) => void;
  readonly #rows: BatchBuffer;
  readonly #groups: WrittenGroup[] = [];
  #size = 0;

  constructor(schema: Schema, params: WriteParams, write: (bytes: Uint8Array) => void) {
    this.#schema = schema;
    this.#params = params;
    this.#write = write;
    this.#rows = new BatchBuffer(schema.fields.map((field) => field.type));
  }

  add(batch: Batch): void {
    const mostRows = Math.ceil((batch.length * LARGEST_UNCOPIED) / Math.max(1, batchBytes(batch)));
    for (let start = 0; start < batch.length;) {
      checkStop();
      const end = Math.min(batch.length, start + mostRows, start + ROW_GROUP_ROWS - this.#rows.length);
      const slice = sliceRows(batch, start, end);
      // Rows that fill half a group by themselves need no copy.
      if (2 * slice.length >= ROW_GROUP_ROWS || 2 * batchBytes(slice) >= ROW_GROUP_BYTES) {
        this.#flush();
        this.#encode(slice);
      } else this.#rows.append(slice);
      if (this.#rows.length === ROW_GROUP_ROWS || this.#rows.byteLength >= ROW_GROUP_BYTES) this.#flush();
      start = end;
    }
  }

  finish(): WrittenGroup[] {
    this.#flush();
    return this.#groups;
  }

  #flush(): void {
    if (this.#rows.length > 0) this.#encode(this.#rows.finish());
    this.#rows.clear();
  }

  #encode({ length, columns }: Batch): void {
    using scratch = new Arena();
    const output = {
      codec: this.#params.codec,
      size: this.#size,
      allocate: scratch.allocate,
      write: (bytes: Uint8Array): void => {
        this.#write(bytes);
        output.size += bytes.length;
      },
    };
    const chunks = this.#params.fields.flatMap((field, at) => {
      checkStop();
      scratch.clear();
      const column = conform(columns[at], columns[at].type, field.type);
      return isFlat(field.type) ? encodeFlat(column, field.elements[0], output) : encodeOther(column, field, output);
    });
    this.#size = output.size;
    this.#groups.push({ rows: length, chunks, isSorted: this.#schema.indexLevels === 1 && isAscending(columns[0]) });
  }

  [Symbol.dispose](): void {
    this.#rows[Symbol.dispose]();
  }
}

/** Has parquet-wasm write a file of the one column, and takes its chunks. */
function encodeOther(column: Column, field: Field, output: ChunkOutput): Chunk[] {
  const file = libraryFile([field], [{ length: column.length, columns: [column] }], output.codec);
  return Array.from(footerIn(file).rowGroups[0].columns, ({ chunk }) => {
    const start = chunkStart(chunk);
    return writeWithChecksums(chunk, file.subarray(start, start + chunk.size), output.size, (bytes) =>
      output.write(bytes),
    );
  });
}

export function libraryFile(
  fields: readonly Field[],
  batches: readonly Batch[],
  codec: Codec,
  metadata: ReadonlyMap<string, string> = new Map(),
): Buffer {
  const table = toArrowTable({ fields, indexLevels: 0 }, batches);
  for (const [key, value] of metadata) table.schema.metadata.set(key, value);
  const stream = loadArrow().tableToIPC(table);
  using engine = new Engine();
  return engine.call(({ Compression, EnabledStatistics, Table, WriterPropertiesBuilder, writeParquet }) => {
    const properties = new WriterPropertiesBuilder()
      .setCompression(Compression[LIBRARY_CODECS[codec]])
      .setDictionaryEnabled(true)
      .setStatisticsEnabled(EnabledStatistics.Chunk);
    return bytesOf(writeParquet(Table.fromIPCStream(stream), properties.build()));
  });
}

function isAscending(labels: Column): boolean {
  if (labels.validity || labels.type.kind === "ordered" || !canDivideBy(labels.type)) return false;
  const read = sortKeyReader(labels);
  for (let row = 1, last = read(0); row < labels.length; row++) {
    const label = read(row);
    if (label < last) return false;
    last = label;
  }
  return true;
}
