// Compresses the body of a page.
import { brotliCompressSync, constants, gzipSync } from "node:zlib";
import type { Compression, Table } from "parquet-wasm/node";
import { bytesOf } from "../../base/bytes.ts";
import { encodeZstd } from "../codecs/zstd.ts";
import type { Engine, Library } from "./engine.ts";
import { CODEC, MAGIC, PAGE_HEADER, PHYSICAL, REPETITION } from "./format.ts";
import { decodeThrift } from "./thrift.ts";

/** By the library's names. */
export const CODECS = {
  none: "UNCOMPRESSED",
  snappy: "SNAPPY",
  gzip: "GZIP",
  brotli: "BROTLI",
  zstd: "ZSTD",
  lz4: "LZ4_RAW",
} as const satisfies Record<string, keyof typeof Compression>;

export type Codec = keyof typeof CODECS;

/** Higher levels take several times as long, and save a few per cent. */
const GZIP = { level: 4 };
const BROTLI = { params: { [constants.BROTLI_PARAM_QUALITY]: 4 } };

/** What it gives is valid until the engine is next used. */
export function compress(engine: Engine, codec: Codec, parts: readonly Uint8Array[]): Uint8Array {
  const length = parts.reduce((total, part) => total + part.length, 0);
  const excerpt = engine.newExcerpt();
  excerpt.startLeaf(CODEC.none);
  excerpt.appendPlainHeader(1, length);
  for (const part of parts) excerpt.append(part);
  const body = excerpt.view(excerpt.size - length, excerpt.size);
  if (codec === "none") return body;
  if (codec === "gzip") return gzipSync(body, GZIP);
  if (codec === "brotli") return brotliCompressSync(body, BROTLI);
  if (codec === "zstd") return encodeZstd(body);

  // The library has the other compressors but does not export them. So it copies a file whose only value is the body.
  const element = { name: "", type: PHYSICAL.fixedBytes, typeLength: length, repetition: REPETITION.required };
  const file = engine.call((library) =>
    writeTable(library, library.readParquet(excerpt.file([element], 1), { batchSize: 1 }), codec, false),
  );
  const page = file.subarray(MAGIC.length);
  const { value, size } = decodeThrift(PAGE_HEADER, page);
  return page.subarray(size, size + value.size);
}

/** @param isData Whether dictionaries and statistics are wanted. */
export function writeTable(library: Library, table: Table, codec: Codec, isData: boolean): Buffer {
  const { Compression, EnabledStatistics, WriterPropertiesBuilder, writeParquet } = library;
  const properties = new WriterPropertiesBuilder()
    .setCompression(Compression[CODECS[codec]])
    .setDictionaryEnabled(isData)
    .setStatisticsEnabled(isData ? EnabledStatistics.Chunk : EnabledStatistics.None);
  return bytesOf(writeParquet(table, properties.build()));
}
