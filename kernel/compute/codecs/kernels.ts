import type { Primitives } from "../runtime/arena.ts";

export type CodecKernels = Primitives<
  "crc32c" | "xxHash32" | "decodeLz4" | "decodeSnappy" | "encodeLz4" | "encodeSnappy"
>;
