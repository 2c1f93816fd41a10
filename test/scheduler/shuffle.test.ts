import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { config } from "../../kernel/base/config.ts";
import { LocalRuntime } from "../../kernel/executors/local.ts";
import { fuse } from "../../kernel/graph/fuse.ts";
import { keysOf, taskLayer } from "../../kernel/graph/layer.ts";
import { defineOperation } from "../../kernel/graph/operation.ts";
import { Buckets, Stream } from "../../kernel/graph/stream.ts";
import { shuffle } from "../../kernel/plan/shuffle.ts";

const EMIT = defineOperation("emit", ({ arg }) => Stream.of([Int32Array.from(arg)]));
const SCATTER = defineOperation("scatter", ({ params: size, arg: { divisor, buckets }, inputs: [stream] }) => {
  return new Buckets(buckets, (put) =>
    stream.drain((items) => {
      for (let bucket = 0; bucket < buckets; bucket++)
        put(
          bucket,
          items.filter((item) => Math.floor((item % size) / divisor) % buckets === bucket),
        );
      return true;
    }),
  );
});

test("items reach their block in order, through any number of stages, in memory or on disk", () => {
  const runtime = new LocalRuntime();
  const executor = runtime.executor("sync", 1);
  const holds = async (lengths, size, mostBuckets, limit) => {
    using _ = config.set({ "memory-limit": limit });
    let next = 0;
    const blocks = lengths.map((length) => Array.from({ length }, () => (next++ * 7919) % 1_000_003));
    const input = taskLayer({ name: "emit", size: blocks.length, operation: EMIT, arg: (index) => blocks[index] });
    const [output] = fuse([shuffle({ name: "shuffle", input, size, operation: SCATTER, params: size }, mostBuckets)]);
    const held = await executor.run(keysOf(output), new AbortController().signal);
    const found = (await executor.fetch(held)).map((stream) => stream.parts().flatMap((part) => [...part]));
    executor.release(held);
    assert.deepEqual(
      found,
      Array.from({ length: size }, (_, block) => blocks.flat().filter((item) => item % size === block)),
    );
    assert.deepEqual([runtime.store.bytesInMemory, runtime.store.bytesOnDisk], [0, 0]);
  };
  const lengths = fc.array(fc.constantFrom(0, 5, 3000), { maxLength: 12 });
  const property = fc.asyncProperty(
    lengths,
    fc.integer({ min: 1, max: 30 }),
    fc.integer({ min: 2, max: 8 }),
    fc.constantFrom("1kB", "1GB"),
    holds,
  );
  return fc.assert(property, { seed: 3, numRuns: 60 });
});
