// Has parquet-wasm encode one row group.
import type { Compression } from "parquet-wasm/node";
import { bytesOf } from "../../base/bytes.ts";
import { loadArrow, toArrowTable } from "../../values/arrow-export.ts";
import type { Batch } from "../../values/column.ts";
import type { DataType, Schema } from "../../values/types.ts";
import { conform } from "./conform.ts";
import { Engine } from "./engine.ts";
import { pandasNote } from "./pandas.ts";

/** Plain "LZ4" is a deprecated framing that readers disagree about. */
export const CODECS = {
  none: "UNCOMPRESSED",
  snappy: "SNAPPY",
  gzip: "GZIP",
  brotli: "BROTLI",
  zstd: "ZSTD",
  lz4: "LZ4_RAW",
} as const satisfies Record<string, keyof typeof Compression>;

export type Codec = keyof typeof CODECS;

/** Gives a whole Parquet file that holds the batch. */
export function encodeBatch(schema: Schema, { length, columns }: Batch, codec: Codec): Buffer {
  const fields = schema.fields.map(({ name, type }) => ({ name, type: storedType(type) }));
  const stored = columns.map((column, i) => conform(column, column.type, fields[i].type));
  const table = toArrowTable({ fields, indexLevels: 0 }, [{ length, columns: stored }]);
  // pyarrow looks for the note in Arrow's schema, and other readers in the footer itself.
  const note = pandasNote(schema);
  table.schema.metadata.set("pandas", note);
  const stream = loadArrow().tableToIPC(table);

  using engine = new Engine();
  return engine.call(({ Compression, EnabledStatistics, Table, WriterPropertiesBuilder, writeParquet }) => {
    const properties = new WriterPropertiesBuilder()
      .setCompression(Compression[CODECS[codec]])
      .setStatisticsEnabled(EnabledStatistics.Chunk)
      .setKeyValueMetadata(new Map([["pandas", note]]));
    return bytesOf(writeParquet(Table.fromIPCStream(stream), properties.build()));
  });
}

/** Parquet has no timestamps in seconds. */
function storedType(type: DataType): DataType {
  switch (type.kind) {
    case "timestamp":
      return type.unit === "s" ? { ...type, unit: "ms" } : type;
    case "list":
      return { ...type, item: storedType(type.item) };
    case "struct":
      return { ...type, fields: type.fields.map((field) => ({ ...field, type: storedType(field.type) })) };
    default:
      return type;
  }
}
