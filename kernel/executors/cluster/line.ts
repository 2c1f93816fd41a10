// A sidecar's end of a socket to one thread of the engine's worker.
//
// Node's streams would copy each blob through small buffers of their own. The descriptor blocks instead, so that a blob goes
// straight to and from the block store. The other side is always ready for it, and only the wait for a frame is long.
import { read, readSync, writevSync } from "node:fs";
import { promisify } from "node:util";
import { MIB } from "../../base/sizes.ts";
import { type Blob, spansOfFrame } from "./frames.ts";

/** One call moves less than 2 GiB. */
const LARGEST_TRANSFER = 1024 * MIB;

const readLater = promisify(read);

export class Line {
  readonly #length = Buffer.alloc(4);
  /** Those of the current frame's blobs that are unread, last first. */
  #sizes: number[] = [];

  constructor(private readonly descriptor: number) {}

  /** Waits for a frame. Its blobs must all be read before the next. */
  async readHeader<Header>(): Promise<Header> {
    const { bytesRead } = await readLater(this.descriptor, this.#length, 0, this.#length.length, null);
    this.#fill(this.#length.subarray(bytesRead));
    const text = this.#fill(Buffer.allocUnsafe(this.#length.readUInt32LE())).toString();
    const header = JSON.parse(text) as Header & { sizes: number[] };
    this.#sizes = header.sizes.reverse();
    return header;
  }

  /** Reads the next blob into memory of its size. */
  readBlob(allocate = (bytes: number): Buffer => Buffer.allocUnsafeSlow(bytes)): Buffer {
    return this.#fill(allocate(this.#sizes.pop() as number));
  }

  write(header: object, blobs: readonly Blob[] = []): void {
    let batch: Uint8Array[] = [];
    let remaining = LARGEST_TRANSFER;
    for (let span of spansOfFrame(header, blobs)) {
      while (span.length > remaining) {
        writevSync(this.descriptor, [...batch, span.subarray(0, remaining)]);
        [span, batch, remaining] = [span.subarray(remaining), [], LARGEST_TRANSFER];
      }
      batch.push(span);
      remaining -= span.length;
    }
    writevSync(this.descriptor, batch);
  }

  #fill(target: Buffer): Buffer {
    for (let done = 0; done < target.length;) {
      const count = readSync(this.descriptor, target, done, Math.min(target.length - done, LARGEST_TRANSFER), null);
      if (count === 0) throw new Error("The engine's worker has closed the line.");
      done += count;
    }
    return target;
  }
}
