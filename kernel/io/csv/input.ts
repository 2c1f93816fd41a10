// A file's text as UTF-8 bytes. Positions count those bytes.
import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { DaskError, quote } from "../../base/errors.ts";
import type { Eventually } from "../../base/eventually.ts";
import { KIB } from "../../base/sizes.ts";
import { checkStop } from "../../base/stop.ts";
import { type FileReader, openFile, type StoredFile } from "../storage.ts";
import { CR, LF } from "./machine.ts";

export interface TextFile extends StoredFile {
  /** As `TextDecoder` spells it. */
  readonly encoding: string;
}

export interface Input extends Disposable {
  /** Fills `target`, or as much as the text allows, and returns the count. Reads go forward unless the file is plain. */
  read(target: Uint8Array, position: number): Eventually<number>;
}

const CHUNK = 64 * KIB;

const isPacked = (file: TextFile): boolean => /\.gz$/i.test(file.path);

/** Whether the file's bytes are its text, so that it can be read from anywhere. */
export function isPlain(file: TextFile): boolean {
  return file.encoding === "utf-8" && !isPacked(file);
}

/** @param sep If given, a file that is not plain ends as `tableEnd` says. */
export function openInput(file: TextFile, sep?: string): Input {
  return isPlain(file) ? openFile(file) : new DecodedInput(file, sep);
}

export async function readBytes(file: TextFile, position: number, length: number): Promise<Buffer> {
  using input = openInput(file);
  const bytes = Buffer.allocUnsafe(isPlain(file) ? Math.min(length, file.size) : length);
  return bytes.subarray(0, await input.read(bytes, position));
}

/** Where the first whole line begins among the separators, spaces and line breaks at the end of `bytes`. */
function emptyRowsStart(bytes: Uint8Array, sep: string): number {
  const padding = [sep.charCodeAt(0), 32];
  let start = bytes.length;
  for (let at = bytes.length - 1; at >= 0; at--) {
    if (bytes[at] === LF || bytes[at] === CR) start = at;
    else if (!padding.includes(bytes[at])) break;
  }
  return start;
}

/** Where the table ends. Spreadsheets leave rows of bare separators below it. */
export async function tableEnd(file: TextFile, sep: string): Promise<number> {
  if (!isPlain(file)) return Number.MAX_SAFE_INTEGER;
  for (let length = 4 * KIB; ; length *= 4) {
    const from = Math.max(0, file.size - length);
    const tail = await readBytes(file, from, length);
    const start = emptyRowsStart(tail, sep);
    const hasContent = tail.subarray(0, start).some((byte) => byte !== 32 && byte !== sep.charCodeAt(0));
    if (hasContent || from === 0) return from + start;
  }
}

/** Calls `visit` with the start of each line that begins after `position`, until it returns false. */
export async function visitLines(file: TextFile, position: number, visit: (start: number) => boolean): Promise<void> {
  using input = openInput(file);
  let last = 0;
  for (let size = KIB; ; size = Math.min(2 * size, CHUNK)) {
    checkStop();
    const bytes = Buffer.allocUnsafe(size);
    const count = await input.read(bytes, position);
    for (let at = 0; at < count; last = bytes[at++]) {
      if (last <= CR && (last === LF || (last === CR && bytes[at] !== LF)) && !visit(position + at)) return;
    }
    if (count < size) return;
    position += count;
  }
}

/** The lines, from 1, on which the ascending positions lie. */
export async function linesAt(file: TextFile, positions: readonly number[]): Promise<number[]> {
  const lines: number[] = [];
  let line = 1;
  await visitLines(file, 0, (start) => {
    while (lines.length < positions.length && positions[lines.length] < start) lines.push(line);
    line++;
    return lines.length < positions.length;
  });
  return positions.map((_, at) => lines[at] ?? line);
}

/** An error about the line on which `position` lies. */
export async function errorAt(file: TextFile, position: number, problem: string): Promise<DaskError> {
  const [line] = await linesAt(file, [position]);
  return new DaskError(`${quote(file.path)}, line ${line}: ${problem}`);
}

export const ENCODING_ADVICE = 'Give the file\'s encoding, such as { encoding: "latin1" } or { encoding: "utf-16" }.';

class DecodedInput implements Input {
  readonly #reader: FileReader;
  readonly #chunks: AsyncIterator<Buffer, void>;
  #chunk: Buffer = Buffer.alloc(0);
  #chunkStart = 0;

  constructor(file: TextFile, sep: string | undefined) {
    this.#reader = openFile(file);
    const text = decode(file, rawChunks(this.#reader));
    this.#chunks = sep === undefined ? text : withoutEmptyEnd(text, sep);
  }

  async read(target: Uint8Array, position: number): Promise<number> {
    let filled = 0;
    while (filled < target.length) {
      const offset = position + filled - this.#chunkStart;
      if (offset < this.#chunk.length) {
        filled += this.#chunk.copy(target, filled, offset);
        continue;
      }
      const next = await this.#chunks.next();
      if (next.done) break;
      this.#chunkStart += this.#chunk.length;
      this.#chunk = next.value;
    }
    return filled;
  }

  [Symbol.dispose](): void {
    void this.#chunks.return?.();
    this.#reader[Symbol.dispose]();
  }
}

async function* rawChunks(reader: FileReader): AsyncGenerator<Buffer> {
  reader.willRead(0, reader.file.size);
  for (let position = 0; position < reader.file.size; position += CHUNK) {
    const chunk = Buffer.allocUnsafe(CHUNK);
    yield chunk.subarray(0, await reader.read(chunk, position));
  }
}

async function* decode(file: TextFile, raw: AsyncIterable<Buffer>): AsyncGenerator<Buffer, void> {
  // A pipeline's failure also reaches the loop below, so its callback has nothing to do.
  const chunks = isPacked(file) ? pipeline(Readable.from(raw), createGunzip({ chunkSize: CHUNK }), () => {}) : raw;
  const decoder = file.encoding === "utf-8" ? undefined : new TextDecoder(file.encoding, { fatal: true });
  try {
    for await (const chunk of chunks as AsyncIterable<Buffer>) {
      yield decoder ? Buffer.from(decoder.decode(chunk, { stream: true })) : chunk;
    }
    decoder?.decode();
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code?.startsWith("Z_")) throw new DaskError(`${quote(file.path)} is not a whole gzip file: ${message}.`);
    if (!code?.startsWith("ERR_ENCODING")) throw error;
    throw new DaskError(`${quote(file.path)} is not valid ${file.encoding}. ${ENCODING_ADVICE}`);
  }
}

/** Holds back empty rows until something follows them. */
async function* withoutEmptyEnd(chunks: AsyncIterable<Buffer>, sep: string): AsyncGenerator<Buffer, void> {
  let held: Buffer[] = [];
  for await (const chunk of chunks) {
    const joined = held.length > 0 ? Buffer.concat([Buffer.of(LF), chunk]) : chunk;
    const start = emptyRowsStart(joined, sep) - (joined.length - chunk.length);
    if (start >= 0) {
      yield* held;
      yield chunk.subarray(0, start);
      held = [];
    }
    if (start < chunk.length) held.push(chunk.subarray(Math.max(0, start)));
  }
}
