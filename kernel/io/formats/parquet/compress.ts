// Compresses the body of a page.
import { brotliCompressSync, constants, gzipSync } from "node:zlib";
import { encodeLz4Block, encodeSnappy } from "../../../compute/codecs/lz77.ts";
import { encodeZstd } from "../../../compute/codecs/zstd.ts";
import type { Arena } from "../../../compute/runtime/arena.ts";
import { writeVarint } from "./thrift.ts";

/** Higher levels take several times as long, and save a few per cent. */
const GZIP = { level: 4 };
const BROTLI = { params: { [constants.BROTLI_PARAM_QUALITY]: 4 } };

const SAMPLE_BYTES = 4096;
/** Snappy's tag for bytes that are stored as they are, when their count less one follows in four bytes. */
const LONG_LITERAL = 0xfc;

/** Each gives the parts of the compressed body, which may lie in the arena. */
export const COMPRESSORS = {
  none: (body) => [body],
  snappy,
  gzip: (body) => [gzipSync(body, GZIP)],
  brotli: (body) => [brotliCompressSync(body, BROTLI)],
  zstd: (body) => [encodeZstd(body)],
  lz4: (body, arena) => [encodeLz4Block(body, arena)],
} satisfies Record<string, (body: Uint8Array, arena: Arena) => Uint8Array[]>;

export type Codec = keyof typeof COMPRESSORS;

/** The search is slowest on what it can hardly shrink, as packed codes and most floats, so it is tried on a sample first. */
function snappy(body: Uint8Array, arena: Arena): Uint8Array[] {
  if (body.length < 2 * SAMPLE_BYTES) return [encodeSnappy(body, arena)];
  const middle = (body.length - SAMPLE_BYTES) >>> 1;
  const shrunk = encodeSnappy(body.subarray(middle, middle + SAMPLE_BYTES), arena);
  if (shrunk.length < (15 / 16) * SAMPLE_BYTES) return [encodeSnappy(body, arena)];
  const head: number[] = [];
  writeVarint(body.length, head);
  return [Uint8Array.of(...head, LONG_LITERAL, ...new Uint8Array(Uint32Array.of(body.length - 1).buffer)), body];
}
