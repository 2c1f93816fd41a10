// A file's text as UTF-8 bytes. Positions count those bytes.
import { DaskError, quote } from "../../../base/errors.ts";
import { KIB, MIB } from "../../../base/sizes.ts";
import { checkStop } from "../../../base/stop.ts";
import { contentsOf, isGzip } from "../../storage/gzip.ts";
import { type FileReader, openFile, type StoredFile } from "../../storage/storage.ts";
import { encodingNamed } from "./encodings.ts";
import { CR, LF } from "./kernels.ts";

export interface TextFile extends StoredFile {
  /** Its place among the files that were listed. */
  readonly index: number;
  /** As `TextDecoder` names it. */
  readonly encoding: string;
}

/** A file and where its rows lie. */
export interface RowFile extends TextFile {
  readonly start: number;
  readonly end: number;
  /** Whether its rows cannot be found from the middle, even if it is plain. */
  readonly isIndivisible?: boolean;
}

export interface Input extends Disposable {
  /** Fills `target`, or as much as the text allows, and returns the count. Reads go forward unless the file is plain. */
  read(target: Uint8Array, position: number): Promise<number>;
  willRead(start: number, end: number): void;
}

export function asTextFiles(files: readonly StoredFile[], name = "utf-8"): TextFile[] {
  const encoding = encodingNamed(name) as string;
  return files.map((file, index) => ({ ...file, index, encoding }));
}

/** Whether the file's bytes are its text, so that it can be read from anywhere. */
export function isPlain(file: TextFile): boolean {
  return file.encoding === "utf-8" && !isGzip(file);
}

export function openInput(file: TextFile): Input {
  return isPlain(file) ? openFile(file) : new DecodedInput(file);
}

/** A position that no text of the file lies past. */
export function endOf(file: TextFile): number {
  return isPlain(file) ? file.size : Number.MAX_SAFE_INTEGER;
}

/** The length of the byte order mark with which a text begins. */
export function markLength(head: Buffer): number {
  return head.toString("utf8", 0, 3) === "\ufeff" ? 3 : 0;
}

export async function readBytes(file: TextFile, position: number, length: number): Promise<Buffer> {
  using input = openInput(file);
  const bytes = Buffer.allocUnsafe(isPlain(file) ? Math.min(length, file.size) : length);
  return bytes.subarray(0, await input.read(bytes, position));
}

/** Calls `visit` with the start of each line that begins after `position`, until it returns false. */
export async function visitLines(file: TextFile, position: number, visit: (start: number) => boolean): Promise<void> {
  using input = openInput(file);
  let last = 0;
  for (let size = KIB; ; size = Math.min(4 * size, MIB)) {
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

const SHOWN_BYTES = 60;

export function shortened(text: Buffer): string {
  return text.toString("utf8", 0, SHOWN_BYTES) + (text.length > SHOWN_BYTES ? "…" : "");
}

/** The line from `position` on, as a message shows it. */
export async function excerptAt(file: TextFile, position: number): Promise<string> {
  return shortened(await readBytes(file, position, SHOWN_BYTES + 1)).split(/[\r\n]/)[0];
}

/** An error about the line on which `position` lies. */
export async function errorAt(file: TextFile, position: number, problem: string): Promise<DaskError> {
  const [line] = await linesAt(file, [position]);
  return new DaskError(`${quote(file.path)}, line ${line}: ${problem}`);
}

export const ENCODING_ADVICE = 'Give the file\'s encoding, such as { encoding: "latin1" } or { encoding: "utf-16" }.';

/** Reads the whole file, and refuses it unless UTF-8 can be appended to it. */
export async function checkAppendable(file: TextFile): Promise<void> {
  using reader = openFile(file);
  const advice = "So it cannot be appended to. Read it with its encoding, and write it anew.";
  for await (const _ of decode(file, contentsOf(reader), advice)) checkStop();
}

class DecodedInput implements Input {
  readonly #reader: FileReader;
  readonly #chunks: AsyncIterator<Buffer, void>;
  #chunk: Buffer = Buffer.alloc(0);
  #chunkStart = 0;

  constructor(file: TextFile) {
    this.#reader = openFile(file);
    const stored = contentsOf(this.#reader);
    this.#chunks = file.encoding === "utf-8" ? stored : decode(file, stored);
  }

  /** The whole file is read in order anyway. */
  willRead(): void {}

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

async function* decode(
  file: TextFile,
  chunks: AsyncIterable<Buffer, void>,
  advice = ENCODING_ADVICE,
): AsyncGenerator<Buffer, void> {
  const decoder = new TextDecoder(file.encoding, { fatal: true });
  try {
    for await (const chunk of chunks) yield Buffer.from(decoder.decode(chunk, { stream: true }));
    decoder.decode();
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).code?.startsWith("ERR_ENCODING")) throw error;
    throw new DaskError(`${quote(file.path)} is not valid ${file.encoding}. ${advice}`);
  }
}
