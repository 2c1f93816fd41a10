import { type Machine, machineLender } from "../../simd/machine.ts";

interface CodecExports {
  crc32c(at: number, end: number): number;
  xxhash32(at: number, end: number): number;
  decodeLz4(at: number, end: number, history: number, out: number, outEnd: number): number;
}

export type CodecMachine = Machine<CodecExports>;

export const borrowCodecMachine = machineLender<CodecExports>("codecs");

/** Copies bytes into the machine, and gives their address. */
export function put(machine: CodecMachine, bytes: Uint8Array): number {
  const address = machine.alloc(bytes.length);
  machine.write(address, bytes);
  return address;
}

export function crc32c(bytes: Uint8Array): number {
  using machine = borrowCodecMachine();
  const start = put(machine, bytes);
  return machine.exports.crc32c(start, start + bytes.length) >>> 0;
}
