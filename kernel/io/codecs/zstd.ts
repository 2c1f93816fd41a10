// Zstandard, from numcodecs. This file is loaded on first use.
import library from "numcodecs/zstd";
import { bytesOf } from "../../base/bytes.ts";
import { damaged } from "../damage.ts";

/** The package's own declarations do not resolve. */
const Zstd = library as unknown as new () => { decode(bytes: Uint8Array): Promise<Uint8Array> };

const MAGIC = 0xfd2fb528;

/** @param limit A frame that says that it holds more bytes is refused unread. */
export async function decodeZstd(frame: Uint8Array, limit: number): Promise<Uint8Array> {
  if (statedSize(bytesOf(frame)) > limit) throw damaged("its zstd data would expand to more than it can hold");
  return new Zstd().decode(frame);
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
