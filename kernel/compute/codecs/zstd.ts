// Zstandard.
import type * as Zstd from "@foxglove/wasm-zstd";
import { damaged } from "../../base/damage.ts";
import { Library, loadAfresh } from "../../memory/libraries.ts";

/** As in pyarrow. The next levels take twice as long, and save a few per cent. */
const LEVEL = 1;

const ZSTD = new Library(() => loadAfresh("@foxglove/wasm-zstd") as typeof Zstd);

/** It must have settled in this job before `encodeZstd` is called. */
export async function loadZstd(): Promise<void> {
  await ZSTD.shared().isLoaded;
}

export function encodeZstd(bytes: Uint8Array): Uint8Array {
  return ZSTD.shared().compress(bytes, LEVEL);
}

/** @param limit Data that holds more bytes is refused. */
export async function decodeZstd(frames: Uint8Array, limit: number): Promise<Uint8Array> {
  const zstd = ZSTD.shared();
  await zstd.isLoaded;
  try {
    return zstd.decompress(frames, limit);
  } catch {
    throw damaged("its zstd data makes no sense, or would expand to more than it can hold");
  }
}
