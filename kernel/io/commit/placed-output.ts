// One staged file whose pieces have known places. On a disk, tasks write them there at once, so nothing is copied.
import { closeSync, constants, openSync, writeSync } from "node:fs";
import { DaskError, quote } from "../../base/errors.ts";
import { storageOf, within } from "../storage/backends/place.ts";
import { createOutput, ONE_FILE, pieceName, type Staging } from "./output.ts";
import { STAGED } from "./staging.ts";

const LARGEST_WRITE = 2 ** 30;

/** Writes the file's head, and lets `produce` have each of `count` pieces written by `writePlaced`. */
export async function placePieces(
  staging: Staging,
  head: Uint8Array,
  count: number,
  produce: () => Promise<unknown>,
): Promise<void> {
  using output = createOutput(staging, ONE_FILE);
  output.write(head);
  await produce();
  if (storageOf(staging.folder) !== "local") for (let at = 0; at < count; at++) await output.take(pieceName(at));
  await output.finish();
}

export async function writePlaced(staging: Staging, index: number, offset: number, bytes: Uint8Array): Promise<void> {
  if (storageOf(staging.folder) !== "local") {
    using output = createOutput(staging, pieceName(index));
    output.write(bytes);
    return await output.finish();
  }
  const descriptor = openExisting(within(staging.folder, ONE_FILE + STAGED).path);
  try {
    for (let done = 0; done < bytes.length;) {
      done += writeSync(descriptor, bytes, done, Math.min(bytes.length - done, LARGEST_WRITE), offset + done);
    }
  } finally {
    closeSync(descriptor);
  }
}

/** A worker that made the file for itself would leave a hole in the real one. */
function openExisting(path: string): number {
  try {
    return openSync(path, constants.O_WRONLY);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
    throw new DaskError(`${quote(path)} is not there. Write to S3, or to a disk that all workers share.`);
  }
}
