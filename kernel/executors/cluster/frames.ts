// Messages between a kernel, the Python driver and sidecars: the length of a JSON header, the header, then its blobs.
import type { Readable, Writable } from "node:stream";

export interface Frame<Header> {
  readonly header: Header;
  readonly blobs: Buffer[];
}

/** Bytes that are sent as one, from wherever they lie. */
export type Blob = readonly Uint8Array[];

export function sizeOfBlob(blob: Blob): number {
  return blob.reduce((total, span) => total + span.length, 0);
}

export function spansOfFrame(header: object, blobs: readonly Blob[]): Uint8Array[] {
  const text = Buffer.from(JSON.stringify({ ...header, sizes: blobs.map(sizeOfBlob) }));
  const length = Buffer.allocUnsafe(4);
  length.writeUInt32LE(text.length);
  return [length, text, ...blobs.flat()];
}

export function writeFrame(stream: Writable, header: object, blobs: readonly Blob[] = []): void {
  stream.cork();
  for (const span of spansOfFrame(header, blobs)) stream.write(span);
  stream.uncork();
}

export function readFrames<Header>(stream: Readable, take: (frame: Frame<Header>) => void): void {
  /** Yields each buffer that it wants filled. */
  function* parse(): Generator<Buffer, never> {
    function* read(size: number): Generator<Buffer, Buffer> {
      const buffer = Buffer.allocUnsafeSlow(size);
      if (size > 0) yield buffer;
      return buffer;
    }
    for (;;) {
      const length = (yield* read(4)).readUInt32LE();
      const header = JSON.parse((yield* read(length)).toString()) as Header & { sizes: number[] };
      const blobs: Buffer[] = [];
      for (const size of header.sizes) blobs.push(yield* read(size));
      take({ header, blobs });
    }
  }
  const parser = parse();
  let wanted = parser.next().value;
  let filled = 0;
  stream.on("data", (chunk: Buffer) => {
    for (let used = 0; used < chunk.length;) {
      const count = chunk.copy(wanted, filled, used);
      used += count;
      if ((filled += count) === wanted.length) [wanted, filled] = [parser.next().value, 0];
    }
  });
}
