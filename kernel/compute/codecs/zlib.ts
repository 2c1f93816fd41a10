import { constants, type ZlibOptions } from "node:zlib";

/** Refuses more output than `limit`, and gives it in one piece, which saves joining many. */
export function inOnePiece(limit: number): ZlibOptions {
  return { chunkSize: limit + constants.Z_MIN_CHUNK, maxOutputLength: limit };
}
