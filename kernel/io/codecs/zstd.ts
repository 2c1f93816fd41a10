// Zstandard. The library is loaded on first use.
import type * as Library from "@bokuweb/zstd-wasm";
import { loadPackage } from "../../base/assets.ts";
import { bytesOf } from "../../base/bytes.ts";
import { damaged } from "../damage.ts";

export interface Zstd {
  compress(bytes: Uint8Array): Uint8Array;
  /** @param limit A frame that holds more bytes is refused. */
  decompress(frame: Uint8Array, limit: number): Uint8Array;
}

const MAGIC = 0xfd2fb528;
/** As in pyarrow. The next levels take twice as long, and save a few per cent. */
const LEVEL = 1;

let loading: Promise<Zstd> | undefined;
let loaded: Zstd | undefined;

export function loadZstd(): Promise<Zstd> {
  return (loading ??= start());
}

export async function decodeZstd(frame: Uint8Array, limit: number): Promise<Uint8Array> {
  return (await loadZstd()).decompress(frame, limit);
}

/** For code that cannot wait. `loadZstd` must have settled on this thread. */
export function loadedZstd(): Zstd {
  return loaded as Zstd;
}

async function start(): Promise<Zstd> {
  const library = loadPackage("@bokuweb/zstd-wasm") as typeof Library;
  await library.init();
  return (loaded = {
    compress: (bytes) => library.compress(bytes, LEVEL),
    decompress(frame, limit) {
      if (statedSize(bytesOf(frame)) > limit) throw damaged("its zstd data would expand to more than it can hold");
      try {
        return library.decompress(frame, { defaultHeapSize: limit });
      } catch {
        throw damaged("its zstd data cannot be decompressed");
      }
    },
  });
}

/** It is 0 for a frame that was written as a stream. */
function statedSize(frame: Buffer): number {
  if (frame.length < 9 || frame.readUInt32LE(0) !== MAGIC) throw damaged("its data is not zstd");
  const descriptor = frame[4];
  const at = (descriptor & 0x20 ? 5 : 6) + [0, 1, 2, 4][descriptor & 3];
  // Sizes of one and two bytes are too small to matter.
  if (descriptor >> 6 < 2) return 0;
  return descriptor >> 6 === 2 ? frame.readUInt32LE(at) : Number(frame.readBigUInt64LE(at));
}
