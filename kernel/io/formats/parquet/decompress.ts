// Decompresses the body of a page.
import { brotliDecompressSync, gunzipSync } from "node:zlib";
import { DaskError } from "../../../base/errors.ts";
import { inOnePiece } from "../../../compute/codecs/zlib.ts";
import { decodeZstdInto } from "../../../compute/codecs/zstd.ts";
import { discard } from "../../../memory/garbage.ts";
import { CODEC } from "./format.ts";
import type { PageArena, Span } from "./kernels.ts";

/** Before each of Hadoop's LZ4 blocks, two big-endian words give its size decompressed and as it is. */
const HADOOP_HEADER = 8;

/** Fills `out` exactly. For zstd, `loadZstd` must have settled. */
export function decompress(arena: PageArena, codec: number, body: Span, out: Span): void {
  if (!fills(arena, codec, body, out)) throw new Error("a page does not decompress to the size that it claims");
}

function fills(arena: PageArena, codec: number, body: Span, out: Span): boolean {
  const size = out.end - out.start;
  const viewOf = ({ start, end }: Span): Uint8Array => new Uint8Array(arena.buffer, start, end - start);
  switch (codec) {
    case CODEC.none:
      if (body.end - body.start !== size) return false;
      arena.runtime.exports.copy(out.start, body.start, size);
      return true;
    case CODEC.snappy:
      return arena.exports.decodeSnappy(body.start, body.end, out.start, out.end) !== 0;
    case CODEC.lz4:
      return fillsByLz4(arena, body, out);
    case CODEC.hadoopLz4:
      // Early versions of Parquet's C++ library wrote bare blocks under this name.
      return fillsByHadoop(arena, body, out) || fillsByLz4(arena, body, out);
    case CODEC.zstd:
      return decodeZstdInto(viewOf(body), viewOf(out)) === size;
    case CODEC.gzip:
    case CODEC.brotli: {
      const bytes = (codec === CODEC.gzip ? gunzipSync : brotliDecompressSync)(viewOf(body), inOnePiece(size));
      if (bytes.length !== size) return false;
      arena.copyIn(bytes, out.start);
      discard(bytes);
      return true;
    }
    case CODEC.lzo:
      throw new DaskError("It is compressed with LZO. Write it again with another codec.");
    default:
      throw new Error("its codec is unknown");
  }
}

function fillsByLz4(arena: PageArena, body: Span, out: Span): boolean {
  return arena.exports.decodeLz4(body.start, body.end, out.start, out.start, out.end) >>> 0 === out.end;
}

function fillsByHadoop(arena: PageArena, body: Span, out: Span): boolean {
  let [at, to] = [body.start, out.start];
  while (at + HADOOP_HEADER <= body.end) {
    const part = { start: to, end: to + arena.bytes.readUInt32BE(at) };
    const block = { start: at + HADOOP_HEADER, end: at + HADOOP_HEADER + arena.bytes.readUInt32BE(at + 4) };
    if (block.end > body.end || part.end > out.end || !fillsByLz4(arena, block, part)) return false;
    [at, to] = [block.end, part.end];
  }
  return at === body.end && to === out.end;
}
