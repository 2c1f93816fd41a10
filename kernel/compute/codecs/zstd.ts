// Zstandard. The library is loaded on first use.
import type * as Library from "@foxglove/wasm-zstd";
import { loadPackage } from "../../base/assets.ts";
import { damaged } from "../../base/damage.ts";

/** As in pyarrow. The next levels take twice as long, and save a few per cent. */
const LEVEL = 1;

const library = (): typeof Library => loadPackage("@foxglove/wasm-zstd") as typeof Library;

/** It must have settled on this thread before `encodeZstd` is called. */
export async function loadZstd(): Promise<void> {
  await library().isLoaded;
}

export function encodeZstd(bytes: Uint8Array): Uint8Array {
  return library().compress(bytes, LEVEL);
}

/** @param limit Data that holds more bytes is refused. */
export async function decodeZstd(frames: Uint8Array, limit: number): Promise<Uint8Array> {
  await loadZstd();
  try {
    return library().decompress(frames, limit);
  } catch {
    throw damaged("its zstd data makes no sense, or would expand to more than it can hold");
  }
}
