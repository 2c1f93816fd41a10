// Compresses blocks as Snappy or LZ4. The result lies in the given arena.
import type { Arena } from "../runtime/arena.ts";
import type { CodecKernels } from "./kernels.ts";

function encoderOf(kernel: "encodeSnappy" | "encodeLz4"): (bytes: Uint8Array, arena: Arena) => Uint8Array {
  return (bytes, arena) => {
    // This is Snappy's bound on what cannot be shrunk. LZ4's is lower.
    const out = arena.alloc(32 + bytes.length + Math.ceil(bytes.length / 6));
    const end = (arena.exports as CodecKernels)[kernel](arena.input(bytes), bytes.length, out) >>> 0;
    return arena.bytes.subarray(out, end);
  };
}

export const encodeSnappy = encoderOf("encodeSnappy");
export const encodeLz4Block = encoderOf("encodeLz4");
