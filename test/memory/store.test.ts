import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { SlabPool } from "../../kernel/memory/slabs.ts";
import { readTree, TreeWriter } from "../../kernel/memory/tree.ts";

test("regions never overlap, and freeing them all leaves every slab empty", () => {
  const steps = fc.array(
    fc.oneof(fc.record({ bytes: fc.integer({ min: 1, max: 90e6 }) }), fc.record({ free: fc.nat() })),
    { size: "medium" },
  );
  const holds = (actions) => {
    const pool = new SlabPool();
    const live = [];
    for (const { bytes, free } of actions) {
      if (bytes) live.push(pool.allocate(bytes));
      else if (live.length > 0) pool.free(live.splice(free % live.length, 1)[0]);
    }
    live.sort((a, b) => a.slab - b.slab || a.offset - b.offset);
    live.forEach(({ slab, offset, bytes }, at) => {
      const end = live[at + 1]?.slab === slab ? live[at + 1].offset : pool.slabs.get(slab).byteLength;
      assert.ok(offset + bytes <= end);
    });
    for (const region of live) pool.free(region);
    pool.dropEmptySlabs();
    assert.deepEqual([pool.slabs.size, pool.bytesInUse], [0, 0]);
  };
  fc.assert(fc.property(steps, holds), { seed: 1, numRuns: 50 });
});

function roundTrip(value) {
  const pool = new SlabPool();
  const writer = new TreeWriter({ slabs: pool.slabs, lend: (bytes) => pool.allocate(bytes) });
  return readTree(structuredClone({ tree: writer.write(value), regions: writer.regions }), pool.slabs);
}

test("a tree comes back as it was, and no longer shares memory with the original", () => {
  const make = () => ({
    small: Int16Array.of(1, 2),
    parts: [new Float64Array(1e5).fill(3), "text", 4n, { big: new BigInt64Array(999).fill(5n) }],
  });
  const original = make();
  const stored = roundTrip(original);
  original.small.fill(0);
  original.parts[0].fill(0);
  assert.deepEqual(stored, make());
});

test("batches that share a dictionary still do", () => {
  const dictionary = { values: new Uint8Array(10_000) };
  const [first, second] = roundTrip([{ dictionary }, { dictionary }]);
  assert.equal(first.dictionary, second.dictionary);
});
