// The decompressors that are two to four times as fast as parquet-wasm's own. Its Snappy and LZ4 have no faster rival.
import { brotliDecompressSync, gunzipSync } from "node:zlib";
import { DaskError } from "../../../base/errors.ts";
import type { Eventually } from "../../../base/eventually.ts";
import { inOnePiece } from "../../../compute/codecs/zlib.ts";
import { decodeZstd } from "../../../compute/codecs/zstd.ts";
import { CODEC } from "./format.ts";

/** @param size How many bytes to expect. */
export type Decompress = (bytes: Uint8Array, size: number) => Eventually<Uint8Array>;

export function fasterDecompressor(codec: number): Decompress | undefined {
  switch (codec) {
    case CODEC.gzip:
      return (bytes, size) => gunzipSync(bytes, inOnePiece(size));
    case CODEC.brotli:
      return (bytes, size) => brotliDecompressSync(bytes, inOnePiece(size));
    case CODEC.zstd:
      return decodeZstd;
    case CODEC.lzo:
      throw new DaskError("It is compressed with LZO. Write it again with another codec.");
    default:
      return undefined;
  }
}
