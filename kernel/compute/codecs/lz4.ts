// Decodes LZ4 blocks, and reads and writes LZ4's frame format, in which Arrow files have their buffers.
import { bytesOf } from "../../base/bytes.ts";
import { damaged } from "../../base/damage.ts";
import { MIB } from "../../base/sizes.ts";
import { Arena } from "../runtime/arena.ts";
import type { CodecKernels } from "./kernels.ts";
import { encodeLz4Block } from "./lz77.ts";

const MAGIC = 0x184d2204;
const FLAGS = { version: 0x40, isIndependent: 0x20, hasBlockSums: 0x10, hasSize: 0x08, hasSum: 0x04 };
/** Set in the length of a block that is stored as it is. */
const STORED = 2 ** 31;

/** We write independent blocks of at most this size. The descriptor says so, and ends in its own checksum. */
const BLOCK_BYTES = 4 * MIB;
const DESCRIPTOR = [FLAGS.version | FLAGS.isIndependent, 0x70, 0x73];

/** @param output Must be just as long as the frame's contents. */
export function decodeLz4Frame(frame: Uint8Array, output: Uint8Array): void {
  const bytes = bytesOf(frame);
  const flags = bytes[4];
  if (bytes.readUInt32LE(0) !== MAGIC || (flags & 0xc3) !== FLAGS.version) throw damaged("a buffer is not LZ4");
  using arena = new Arena<CodecKernels>();
  const [input, start] = [arena.input(frame), arena.addressOf(output) ?? arena.alloc(output.length)];
  const end = start + output.length;
  const checkSum = (at: number, from: number, to: number): void => {
    const sum = arena.exports.xxHash32(from, to - from) >>> 0;
    if (sum !== bytes.readUInt32LE(at)) throw damaged("an LZ4 checksum is wrong");
  };

  let out = start;
  let at = flags & FLAGS.hasSize ? 15 : 7;
  for (let word; (word = bytes.readUInt32LE(at)) !== 0;) {
    const length = word % STORED;
    const [from, to] = [input + at + 4, input + at + 4 + length];
    at += 4 + length;
    if (at > bytes.length || length > 4 * MIB) throw damaged("an LZ4 block is too long");
    if (flags & FLAGS.hasBlockSums) checkSum((at += 4) - 4, from, to);
    if (word < STORED) {
      out = arena.exports.decodeLz4(from, to, start, out, end) >>> 0;
    } else {
      if (out + length <= end) arena.runtime.exports.copy(out, from, length);
      out += length;
    }
    if (out === 0 || out > end) throw damaged("an LZ4 block is malformed");
  }
  if (out !== end) throw damaged("an LZ4 buffer is shorter than it says");
  if (flags & FLAGS.hasSum) checkSum(at + 4, start, end);
  if (arena.addressOf(output) === undefined) arena.copyOut(start, output);
}

/** @param size How many bytes the block says that it holds. */
export function decodeLz4Block(block: Uint8Array, size: number): Uint8Array {
  using arena = new Arena<CodecKernels>();
  const input = arena.input(block);
  return arena.output(Buffer.allocUnsafeSlow(size), (out) => {
    const end = arena.exports.decodeLz4(input, input + block.length, out, out, out + size) >>> 0;
    if (end !== out + size) throw damaged("an LZ4 block is malformed");
  });
}

/** @param append Is done with the bytes when it returns. */
export function encodeLz4Frame(contents: Uint8Array, append: (bytes: Uint8Array) => void): void {
  const appendWord = (word: number): void => append(bytesOf(Uint32Array.of(word)));
  using arena = new Arena();
  appendWord(MAGIC);
  append(Uint8Array.from(DESCRIPTOR));
  for (let from = 0; from < contents.length; from += BLOCK_BYTES) {
    const block = contents.subarray(from, from + BLOCK_BYTES);
    const encoded = encodeLz4Block(block, arena);
    const isStored = encoded.length >= block.length;
    appendWord(isStored ? STORED + block.length : encoded.length);
    append(isStored ? block : encoded);
    arena.clear();
  }
  appendWord(0);
}
