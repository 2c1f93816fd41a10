import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { crc32, xxhash32 } from "hash-wasm";
import { snappyUncompress } from "hysnappy";
import { decompress } from "lz4-wasm-nodejs";
import { decodeLz4Block, decodeLz4Frame, encodeLz4Frame } from "../../kernel/compute/codecs/lz4.ts";
import { encodeLz4Block, encodeSnappy } from "../../kernel/compute/codecs/lz77.ts";
import { Arena } from "../../kernel/compute/runtime/arena.ts";
import { crc32c } from "../../kernel/compute/codecs/checksums.ts";
import { Unreadable } from "../../kernel/base/damage.ts";
import { damageOf } from "./support.ts";

function encoded(contents) {
  const parts = [];
  encodeLz4Frame(contents, (bytes) => parts.push(Buffer.from(bytes)));
  return Buffer.concat(parts);
}

function decoded(frame, length) {
  const output = Buffer.alloc(length);
  decodeLz4Frame(frame, output);
  return output;
}

test("LZ4 gives back patterns of every period", () => {
  const run = fc.tuple(fc.uint8Array({ minLength: 1, maxLength: 40, size: "max" }), fc.nat(700));
  const contents = fc
    .array(run)
    .map((runs) => Buffer.concat(runs.map(([pattern, length]) => Buffer.alloc(length, pattern))));
  const holds = fc.property(contents, (bytes) => bytes.equals(decoded(encoded(bytes), bytes.length)));
  fc.assert(holds, { seed: 1, numRuns: 200, examples: [[Buffer.alloc(9e6, "several blocks")]] });
});

test("a damaged LZ4 frame fills its output exactly or is refused", () => {
  const contents = Buffer.from(Array.from({ length: 200 }, (_, i) => `${i % 13},`.repeat(i % 9)).join(""));
  const frame = encoded(contents);
  let refused = 0;
  for (const bytes of fc.sample(damageOf(frame), { seed: 1, numRuns: 3000 })) {
    try {
      decoded(bytes, contents.length);
    } catch (error) {
      assert.ok(error instanceof Unreadable || error instanceof RangeError, error);
      refused++;
    }
  }
  assert.ok(refused > 1000);
  assert.deepEqual(decoded(frame, contents.length), contents);
});

test("other libraries read our Snappy and LZ4 blocks, whatever the lengths of literals and matches", () => {
  const noise = (length, seed) =>
    Buffer.alloc(length).map(() => (seed = (Math.imul(seed, 1664525) + 1013904223) | 0) >>> 24);
  const length = fc.oneof(fc.nat(20), fc.nat(300), fc.nat(70_000));
  const run = fc.tuple(length, length, fc.nat(3)).map(([period, more, seed]) => {
    return period === 0 ? Buffer.alloc(more) : Buffer.alloc(period + more, noise(period, seed));
  });
  const holds = (runs) => {
    using arena = new Arena();
    const bytes = Buffer.concat(runs);
    const lz4 = Buffer.from(encodeLz4Block(bytes, arena));
    assert.ok(bytes.equals(snappyUncompress(encodeSnappy(bytes, arena), bytes.length)));
    assert.ok(bytes.equals(decompress(Buffer.concat([Buffer.from(Uint32Array.of(bytes.length).buffer), lz4]))));
    assert.ok(bytes.equals(decodeLz4Block(lz4, bytes.length)));
    assert.throws(() => decodeLz4Block(lz4, bytes.length + 1), Unreadable);
  };
  fc.assert(fc.property(fc.array(run), holds), { seed: 1, numRuns: 150, examples: [[[]]] });
});

test("repetitive text shrinks", () => {
  using arena = new Arena();
  const text = Buffer.from(Array.from({ length: 1e4 }, (_, i) => `customer ${i % 97} of region ${i % 5};`).join(""));
  for (const encode of [encodeSnappy, encodeLz4Block]) assert.ok(encode(text, arena).length < text.length / 4);
});

test("CRC-32C and xxHash agree with another library's at every length", async () => {
  using arena = new Arena();
  for (let length = 0; length < 70; length++) {
    const bytes = Buffer.alloc(length).map((_, at) => 37 * at + length);
    assert.equal(crc32c(bytes), Number.parseInt(await crc32(bytes, 0x82f63b78), 16));
    assert.equal(arena.exports.xxHash32(arena.input(bytes), length) >>> 0, Number.parseInt(await xxhash32(bytes), 16));
  }
});
