// LZ4's frame format, in which Arrow files have their buffers. Our libraries know only its blocks.
import { bytesOf, copyBytes } from "../../base/bytes.ts";
import { MIB } from "../../base/sizes.ts";
import { damaged } from "../damage.ts";
import { borrowCodecMachine, put } from "./machine.ts";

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
  using machine = borrowCodecMachine();
  const [input, start] = [put(machine, frame), machine.alloc(output.length)];
  const end = start + output.length;
  const checkSum = (at: number, from: number, to: number): void => {
    if (bytes.readInt32LE(at) !== machine.exports.xxhash32(from, to)) throw damaged("an LZ4 checksum is wrong");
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
      out = machine.exports.decodeLz4(from, to, start, out, end) >>> 0;
    } else {
      out += machine.bytes.copy(machine.bytes, out, from, Math.min(to, from + end - out + 1));
    }
    if (out === 0 || out > end) throw damaged("an LZ4 block is malformed");
  }
  if (out !== end) throw damaged("an LZ4 buffer is shorter than it says");
  if (flags & FLAGS.hasSum) checkSum(at + 4, start, end);
  copyBytes(bytesOf(output), 0, machine.bytes.subarray(start, end));
}

/** @param append Is done with the bytes when it returns. */
export function encodeLz4Frame(
  contents: Uint8Array,
  encodeBlock: (block: Uint8Array) => Uint8Array,
  append: (bytes: Uint8Array) => void,
): void {
  const appendWord = (word: number): void => append(bytesOf(Uint32Array.of(word)));
  appendWord(MAGIC);
  append(Uint8Array.from(DESCRIPTOR));
  for (let from = 0; from < contents.length; from += BLOCK_BYTES) {
    const block = contents.subarray(from, from + BLOCK_BYTES);
    const encoded = encodeBlock(block);
    const isStored = encoded.length >= block.length;
    appendWord(isStored ? STORED + block.length : encoded.length);
    append(isStored ? block : encoded);
  }
  appendWord(0);
}
