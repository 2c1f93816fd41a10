import assert from "node:assert/strict";
import { test } from "node:test";
import { discard } from "../../kernel/memory/garbage.ts";

test("a large buffer is freed at once, and one from Node's shared pool is left alone", () => {
  const [large, pooled] = [Buffer.allocUnsafe(2 ** 20), Buffer.from("kept")];
  discard(large.subarray(8));
  discard(pooled);
  assert.deepEqual([large.buffer.byteLength, pooled.toString()], [0, "kept"]);
});

test("discarded buffers do not pile up", () => {
  const before = process.memoryUsage().arrayBuffers;
  for (let round = 0; round < 20; round++) discard(Buffer.allocUnsafe(2 ** 20));
  assert.ok(process.memoryUsage().arrayBuffers - before < 2 ** 21);
});
