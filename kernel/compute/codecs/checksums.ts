import { Arena } from "../runtime/arena.ts";
import type { CodecKernels } from "./kernels.ts";

export function crc32c(bytes: Uint8Array): number {
  using arena = new Arena<CodecKernels>();
  return arena.exports.crc32c(arena.input(bytes), bytes.length) >>> 0;
}
