// Gets a range of a remote file, whatever the server makes of the request: HTTP lets it answer with the whole file.
import { createReadStream, existsSync } from "node:fs";
import { DaskError, quote } from "../../../base/errors.ts";
import type { Answer, StoredFile } from "./backend.ts";
import { remoteBackendOf } from "./choose.ts";
import { download } from "./download.ts";
import { changedFile } from "./place.ts";

/** The whole files that this thread was sent, in place of a range or of a copy on another machine. Each is sent once. */
const copies = new Map<string, Promise<string>>();

/** Makes one attempt. The bytes begin at `start`, and may end before or after `end`. */
export async function fetchRange(
  file: StoredFile,
  start: number,
  end: number,
  signal: AbortSignal,
): Promise<AsyncIterable<Uint8Array>> {
  if (file.copy && existsSync(file.copy)) return createReadStream(file.copy, { start, end: end - 1 });
  const key = JSON.stringify(file);
  if (!copies.has(key)) {
    const answer = await (await remoteBackendOf(file)).fetch(file, start, end, signal);
    const { range } = answer;
    if (range?.start === start && (range.size ?? file.size) === file.size) return answer.body;
    if (range || copies.has(key)) answer.discard();
    else copies.set(key, keep(file, answer, key));
    if (range?.start === start) throw changedFile(file);
    if (range) throw new DaskError(`Cannot read ${quote(file.path)}: the server sent other bytes than were asked for.`);
  }
  return createReadStream(await (copies.get(key) as Promise<string>), { start, end: end - 1 });
}

async function keep(file: StoredFile, { body }: Answer, key: string): Promise<string> {
  try {
    const { size, version, copy } = await download(file, body, file.size);
    if (size !== file.size || (file.copy && version !== file.version)) throw changedFile(file);
    return copy;
  } catch (error) {
    copies.delete(key);
    throw error;
  }
}
