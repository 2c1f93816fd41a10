import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { decodeLz4Frame, encodeLz4Frame } from "../../kernel/compute/codecs/lz4.ts";
import { crc32c } from "../../kernel/compute/codecs/checksums.ts";
import { Unreadable } from "../../kernel/base/damage.ts";
import { damageOf } from "./support.ts";

function encoded(contents) {
  const parts = [];
  encodeLz4Frame(contents, (bytes) => parts.push(Buffer.from(bytes)));
  return Buffer.concat(parts);
}

async function decoded(frame, length) {
  const output = Buffer.alloc(length);
  await decodeLz4Frame(frame, output);
  return output;
}

test("LZ4 gives back patterns of every period", () => {
  const run = fc.tuple(fc.uint8Array({ minLength: 1, maxLength: 40, size: "max" }), fc.nat(700));
  const contents = fc
    .array(run)
    .map((runs) => Buffer.concat(runs.map(([pattern, length]) => Buffer.alloc(length, pattern))));
  const holds = fc.asyncProperty(contents, async (bytes) => bytes.equals(await decoded(encoded(bytes), bytes.length)));
  return fc.assert(holds, { seed: 1, numRuns: 200, examples: [[Buffer.alloc(9e6, "several blocks")]] });
});

test("a damaged LZ4 frame fills its output exactly or is refused", async () => {
  const contents = Buffer.from(Array.from({ length: 200 }, (_, i) => `${i % 13},`.repeat(i % 9)).join(""));
  const frame = encoded(contents);
  let refused = 0;
  for (const bytes of fc.sample(damageOf(frame), { seed: 1, numRuns: 3000 })) {
    try {
      await decoded(bytes, contents.length);
    } catch (error) {
      assert.ok(error instanceof Unreadable || error instanceof RangeError, error);
      refused++;
    }
  }
  assert.ok(refused > 1000);
  assert.deepEqual(await decoded(frame, contents.length), contents);
});

test("CRC-32C has its check value", async () => {
  assert.equal(await crc32c(Buffer.from("123456789")), 0xe3069283);
});
