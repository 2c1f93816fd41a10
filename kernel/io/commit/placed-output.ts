// One staged file whose pieces have known places. On a disk, tasks write them there at once, so nothing is copied.
import { closeSync, constants, existsSync, openSync, writeSync } from "node:fs";
import { type Place, storageOf, within } from "../storage/backends/place.ts";
import { notShared, ONE_FILE, pieceName, stageFile } from "./output.ts";
import { STAGED } from "./staging.ts";

const LARGEST_WRITE = 2 ** 30;

/** Writes the file's head, and lets `produce` have each of `count` pieces written by `writePlaced`. */
export function placePieces(
  staging: Place,
  head: Uint8Array,
  count: number,
  produce: () => Promise<unknown>,
): Promise<void> {
  return stageFile(staging, ONE_FILE, async (output) => {
    output.write(head);
    await produce();
    if (storageOf(staging) !== "local") for (let at = 0; at < count; at++) await output.take(pieceName(at));
  });
}

export async function writePlaced(staging: Place, index: number, offset: number, bytes: Uint8Array): Promise<void> {
  if (storageOf(staging) !== "local") return stageFile(staging, pieceName(index), (output) => output.write(bytes));
  const file = within(staging, ONE_FILE + STAGED);
  // A worker that made the file for itself would leave a hole in the real one.
  if (!existsSync(file.path)) throw notShared(file);
  const descriptor = openSync(file.path, constants.O_WRONLY);
  try {
    for (let done = 0; done < bytes.length;) {
      done += writeSync(descriptor, bytes, done, Math.min(bytes.length - done, LARGEST_WRITE), offset + done);
    }
  } finally {
    closeSync(descriptor);
  }
}
