// Messages between a kernel, the Python driver and sidecars: the length of a JSON header, the header, then its blobs.
import type { Readable, Writable } from "node:stream";

export interface Frame<Header> {
  readonly header: Header;
  readonly blobs: Buffer[];
}

export function writeFrame(stream: Writable, header: object, blobs: readonly Uint8Array[] = []): void {
  const text = Buffer.from(JSON.stringify({ ...header, sizes: blobs.map((blob) => blob.length) }));
  const length = Buffer.allocUnsafe(4);
  length.writeUInt32LE(text.length);
  stream.cork();
  for (const piece of [length, text, ...blobs]) stream.write(piece);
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
