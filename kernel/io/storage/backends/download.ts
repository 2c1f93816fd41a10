// Keeps the whole of a response in a temporary file, which lasts as long as the process.
import { createHash } from "node:crypto";
import { closeSync, openSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { config } from "../../../base/config.ts";
import { DaskError, quote } from "../../../base/errors.ts";
import type { StoredFile } from "./backend.ts";
import { checkExpansion } from "./expansion.ts";
import { namesIn } from "./local.ts";
import { isAbandoned, ownedName } from "./owner.ts";
import type { Place } from "./place.ts";
import { codeOf, Transient } from "./requests.ts";

const KIND = "dask-ts-download";
const GZIP_START = 0x1f;

const kept: string[] = [];

/**
 * @param sent How many bytes the body has on the wire.
 * @param isEncoded Whether it came with a Content-Encoding.
 */
export async function download(
  place: Place,
  body: AsyncIterable<Uint8Array>,
  sent: number,
  isEncoded = false,
): Promise<StoredFile & { readonly copy: string }> {
  const copy = newPath();
  const descriptor = openSync(copy, "wx", 0o600);
  const hash = createHash("sha256");
  let size = 0;
  let isUnpacked = false;
  try {
    for await (const chunk of body) {
      if (size === 0) isUnpacked = isEncoded && chunk[0] !== GZIP_START;
      checkExpansion(place, sent, (size += chunk.length));
      hash.update(chunk);
      writeFileSync(descriptor, chunk);
    }
    return { ...place, size, version: hash.digest("hex"), copy, isUnpacked };
  } catch (error) {
    rmSync(copy);
    if (error instanceof DaskError) throw error;
    const message = `Cannot download ${quote(place.path)} (${codeOf(error)}).`;
    throw (error as NodeJS.ErrnoException).syscall === "write"
      ? new DaskError(`${message} Set "temporary-directory" to a folder with room.`)
      : new Transient(message);
  } finally {
    closeSync(descriptor);
  }
}

function newPath(): string {
  const folder = config.get("temporary-directory");
  if (kept.length === 0) {
    process.once("exit", () => kept.forEach(removeIfAllowed));
    for (const name of namesIn(folder)) if (isAbandoned(KIND, name)) removeIfAllowed(join(folder, name));
  }
  const path = join(folder, ownedName(KIND));
  kept.push(path);
  return path;
}

function removeIfAllowed(path: string): void {
  try {
    rmSync(path);
  } catch {
    // It is gone already, or another user's.
  }
}
