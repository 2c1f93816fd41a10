// Zstandard.
import type * as Zstd from "@foxglove/wasm-zstd";
import { bytesOf, copyBytes } from "../../base/bytes.ts";
import { damaged } from "../../base/damage.ts";
import { discard } from "../../memory/garbage.ts";
import { Library, loadAfresh } from "../../memory/libraries.ts";

/** As in pyarrow. The next levels take twice as long, and save a few per cent. */
const LEVEL = 1;

const ZSTD = new Library(() => loadAfresh("@foxglove/wasm-zstd") as typeof Zstd);

/** It must have settled in this job before `encodeZstd` or `decodeZstdInto` is called. */
export async function loadZstd(): Promise<void> {
  await ZSTD.shared().isLoaded;
}

export function encodeZstd(bytes: Uint8Array): Uint8Array {
  return ZSTD.shared().compress(bytes, LEVEL);
}

/** @param limit Data that holds more bytes is refused. */
export async function decodeZstd(frames: Uint8Array, limit: number): Promise<Uint8Array> {
  await loadZstd();
  return decodeLoaded(frames, limit);
}

/** Returns how many bytes it wrote. */
export function decodeZstdInto(frames: Uint8Array, output: Uint8Array): number {
  const bytes = decodeLoaded(frames, output.length);
  const { length } = bytes;
  copyBytes(bytesOf(output), 0, bytes);
  discard(bytes);
  return length;
}

function decodeLoaded(frames: Uint8Array, limit: number): Uint8Array {
  try {
    return ZSTD.shared().decompress(frames, limit);
  } catch {
    throw damaged("its zstd data makes no sense, or would expand to more than it can hold");
  }
}
