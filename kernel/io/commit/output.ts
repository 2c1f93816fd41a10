// Writes files into a staging folder. Writing is synchronous, because a stream's sink cannot wait. So a file for S3 is
// first kept in a temporary one, and is uploaded when it is finished.
import { closeSync, mkdirSync, openSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { gzipSync } from "node:zlib";
import { DaskError, quote } from "../../base/errors.ts";
import type { Eventually } from "../../base/eventually.ts";
import { MIB } from "../../base/sizes.ts";
import { checkStop } from "../../base/stop.ts";
import { openSpillFile, readSpilled, writeSpilled } from "../../memory/spill.ts";
import type { StoredFile } from "../storage/backends/backend.ts";
import { writableBackendOf } from "../storage/backends/choose.ts";
import { move } from "../storage/backends/local.ts";
import { type Place, storageOf, within } from "../storage/backends/place.ts";
import { openFile } from "../storage/reading.ts";
import { STAGED } from "./staging.ts";

/** The name to write to when the target is one file. */
export const ONE_FILE = "file";

const PIECE = "dask-ts-piece-";

/** Names a staged file that is only there to be taken into another. */
export const pieceName = (index: number): string => `${PIECE}${index}`;

export const isPiece = (name: string): boolean => name.startsWith(PIECE);

/** On a cluster whose machines share no disk, each worker writes to a folder of its own. */
export function notShared({ path }: Place): DaskError {
  return new DaskError(`${quote(path)} is not there. Write to S3, or to a disk that all workers share.`);
}

const COPIED_AT_ONCE = MIB;
const GZIP_MEMBER = MIB;
/** Within a few per cent of the default level's size, in well under half its time. */
const GZIP_LEVEL = 3;

/**
 * Writes a staged file afresh, as a task that runs again must.
 * @param name Relative to the target, with "/" between its parts.
 */
export async function stageFile<T>(
  staging: Place,
  name: string,
  fill: (output: Output) => Eventually<T>,
  isGzip = false,
): Promise<T> {
  using output = new Output(staging, name, isGzip);
  const result = await fill(output);
  await output.finish();
  return result;
}

export class Output implements Disposable {
  readonly #place: Place;
  readonly #isLocal: boolean;
  #descriptor: number;
  #size = 0;
  /** Bytes that wait to be packed. Packed members may follow one another, and so may whole packed pieces. */
  readonly #unpacked: Buffer | undefined;
  #waiting = 0;

  constructor(
    readonly staging: Place,
    name: string,
    isGzip: boolean,
  ) {
    this.#place = within(staging, name + STAGED);
    this.#isLocal = storageOf(this.#place) === "local";
    if (this.#isLocal) mkdirSync(dirname(this.#place.path), { recursive: true });
    this.#descriptor = this.#isLocal ? openSync(this.#place.path, "w") : openSpillFile();
    this.#unpacked = isGzip ? Buffer.allocUnsafeSlow(GZIP_MEMBER) : undefined;
  }

  /** The bytes stored so far. */
  get size(): number {
    return this.#size;
  }

  /** It is done with the bytes when it returns. */
  readonly write = (bytes: Uint8Array | undefined): void => {
    if (!bytes) return;
    if (!this.#unpacked) return this.#store(bytes);
    for (let at = 0; at < bytes.length;) {
      const some = bytes.subarray(at, at + GZIP_MEMBER - this.#waiting);
      this.#unpacked.set(some, this.#waiting);
      this.#waiting += some.length;
      at += some.length;
      if (this.#waiting === GZIP_MEMBER) this.#pack();
    }
  };

  /** Appends a finished staged file as it is stored, and removes it. */
  async take(name: string): Promise<void> {
    const place = within(this.staging, name + STAGED);
    const backend = await writableBackendOf(place);
    const file = await backend.find(place);
    if (typeof file !== "object") throw notShared(place);
    if (this.#isLocal && this.#size + this.#waiting === 0) return await this.#become(file);
    await this.copy(file);
    await backend.remove([file]);
  }

  /** Appends a file as it is stored. */
  async copy(file: StoredFile): Promise<void> {
    if (this.#waiting > 0) this.#pack();
    using reader = openFile(file);
    reader.willRead(0, file.size);
    const buffer = Buffer.allocUnsafe(Math.min(file.size, COPIED_AT_ONCE));
    for (let position = 0; position < file.size; position += buffer.length) {
      checkStop();
      this.#store(buffer.subarray(0, await reader.read(buffer, position)));
    }
  }

  async finish(): Promise<void> {
    // A packed file with no member at all is not valid.
    if (this.#waiting > 0 || this.#size === 0) this.#pack();
    if (this.#isLocal) return;
    const { upload } = await import("../storage/backends/s3-upload.ts");
    await upload(this.#place, this.#size, (start, end) => {
      const bytes = Buffer.allocUnsafeSlow(end - start);
      readSpilled(this.#descriptor, start, bytes);
      return bytes;
    });
  }

  async #become(file: StoredFile): Promise<void> {
    const descriptor = openSync(file.path, "a");
    closeSync(this.#descriptor);
    this.#descriptor = descriptor;
    await move(file, this.#place);
    this.#size = file.size;
  }

  #pack(): void {
    if (!this.#unpacked) return;
    checkStop();
    this.#store(gzipSync(this.#unpacked.subarray(0, this.#waiting), { level: GZIP_LEVEL, chunkSize: GZIP_MEMBER / 4 }));
    this.#waiting = 0;
  }

  #store(bytes: Uint8Array): void {
    if (this.#isLocal) writeFileSync(this.#descriptor, bytes);
    else writeSpilled(this.#descriptor, this.#size, bytes);
    this.#size += bytes.length;
  }

  [Symbol.dispose](): void {
    closeSync(this.#descriptor);
  }
}
