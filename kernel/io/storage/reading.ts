// Reads the bytes of stored files.
import { setImmediate } from "node:timers/promises";
import { checkStop } from "../../base/stop.ts";
import type { FileReader, StoredFile } from "./backends/backend.ts";
import { LocalReader } from "./backends/local.ts";
import { storageOf } from "./backends/place.ts";
import { RemoteReader } from "./backends/remote-reader.ts";
import { mapAtOnce, REQUESTS_AT_ONCE } from "./backends/requests.ts";

/** Local files are read without a pause, so the thread is let go this often. */
const LONGEST_TURN_MS = 20;

export function openFile(file: StoredFile): FileReader {
  return storageOf(file) === "local" ? new LocalReader(file) : new RemoteReader(file);
}

/** A range in memory of its own, cut short where the file ends. */
export async function readRange(reader: FileReader, start: number, length: number): Promise<Buffer> {
  const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(length, reader.file.size - start)));
  await reader.read(bytes, start);
  return bytes;
}

/** Opens a file for one range, which by default is all of it. */
export async function readFile(file: StoredFile, start = 0, length = file.size): Promise<Buffer> {
  using reader = openFile(file);
  return await readRange(reader, start, length);
}

/** Gives the results in order. Remote files are visited several at once. */
export function mapFiles<File extends StoredFile, Result>(
  files: readonly File[],
  map: (file: File, index: number) => Promise<Result>,
): Promise<Result[]> {
  let turnStart = performance.now();
  return mapAtOnce(
    files,
    files.every((file) => storageOf(file) === "local") ? 1 : REQUESTS_AT_ONCE,
    async (file, at) => {
      if (performance.now() - turnStart > LONGEST_TURN_MS) {
        await setImmediate();
        turnStart = performance.now();
      }
      checkStop();
      return await map(file, at);
    },
  );
}
