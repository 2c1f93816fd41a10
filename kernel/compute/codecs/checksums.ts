// The checksums of Zarr chunks and LZ4 frames. This file is loaded on first use.
import { crc32, xxhash32 } from "hash-wasm";

const CASTAGNOLI = 0x82f63b78;

export async function crc32c(bytes: Uint8Array): Promise<number> {
  return Number.parseInt(await crc32(bytes, CASTAGNOLI), 16);
}

export async function xxHash32(bytes: Uint8Array): Promise<number> {
  return Number.parseInt(await xxhash32(bytes), 16);
}
