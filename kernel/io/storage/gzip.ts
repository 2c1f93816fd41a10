// Reads files that may be packed by gzip.
import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { DaskError, quote } from "../../base/errors.ts";
import { KIB } from "../../base/sizes.ts";
import { checkStop } from "../../base/stop.ts";
import type { FileReader, StoredFile } from "./backends/backend.ts";
import { checkExpansion } from "./backends/expansion.ts";
import { readRange } from "./reading.ts";

/** Each chunk is a trip to Node's thread pool, which unpacks the next while the caller uses this one. */
const CHUNK = 256 * KIB;

export function isGzip(file: StoredFile): boolean {
  return /\.gz$/i.test(file.path) && !file.isUnpacked;
}

/** The whole file in chunks that are the caller's own, unpacked if it is packed. */
export async function* contentsOf(reader: FileReader): AsyncGenerator<Buffer, void> {
  const { file } = reader;
  if (!isGzip(file)) return yield* chunksOf(reader);
  // A pipeline's failure also reaches the loop below, so its callback has nothing to do.
  const packed = Readable.from(chunksOf(reader), { highWaterMark: 1 });
  const gunzip = pipeline(packed, createGunzip({ chunkSize: CHUNK }), () => {});
  let size = 0;
  try {
    for await (const chunk of gunzip as AsyncIterable<Buffer>) {
      checkStop();
      checkExpansion(file, gunzip.bytesWritten, (size += chunk.length));
      yield chunk;
    }
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw code?.startsWith("Z_") ? new DaskError(`${quote(file.path)} is not a whole gzip file: ${message}.`) : error;
  }
}

async function* chunksOf(reader: FileReader): AsyncGenerator<Buffer, void> {
  reader.willRead(0, reader.file.size);
  for (let position = 0; position < reader.file.size; position += CHUNK) {
    checkStop();
    yield await readRange(reader, position, CHUNK);
  }
}
