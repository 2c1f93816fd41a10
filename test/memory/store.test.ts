import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { config } from "../../kernel/base/config.ts";
import { Leases } from "../../kernel/memory/leases.ts";
import { BlockStore } from "../../kernel/memory/store.ts";
import { privateWorkspace, TreeReader } from "../../kernel/memory/tree.ts";
import { TreeWriter } from "../../kernel/memory/tree-writer.ts";
import { adoptResults } from "../../kernel/scheduler/block.ts";

test("regions never overlap, results stay within the limit, and freeing them all leaves nothing", () => {
  using _ = config.set({ "memory-limit": "1GB" });
  const step = fc.oneof(fc.record({ bytes: fc.integer({ min: 1, max: 200e6 }) }), fc.record({ free: fc.nat() }));
  const holds = (steps) => {
    const store = new BlockStore();
    const live = [];
    for (const { bytes, free } of steps) {
      if (bytes) live.push(store.allocate(bytes, "result"));
      else if (live.length > 0) store.free(live.splice(free % live.length, 1)[0]);
      assert.ok(store.bytesInMemory < 1e9);
    }
    live.sort((a, b) => a.slab - b.slab || a.offset - b.offset);
    live.forEach(({ slab, offset, bytes }, at) => {
      const end = live[at + 1]?.slab === slab ? live[at + 1].offset : (store.slabs.get(slab).byteLength ?? Infinity);
      assert.ok(offset + bytes <= end);
    });
    for (const region of live) store.free(region);
    store.dropEmptySlabs();
    assert.deepEqual([store.slabs.size, store.bytesInMemory, store.bytesOnDisk], [0, 0, 0]);
  };
  fc.assert(fc.property(fc.array(step, { size: "medium" }), holds), { seed: 1, numRuns: 30 });
});

function roundTrip(value, store = new BlockStore()) {
  const writer = new TreeWriter(new Leases(store));
  const { tree, regions } = structuredClone({ tree: writer.write(value, false), regions: writer.finish() });
  return new TreeReader(regions, store.slabs).read(tree, privateWorkspace);
}

for (const limit of ["1GB", "1kB"]) {
  test(`under a limit of ${limit}, a tree comes back as it was, apart from the original`, () => {
    using _ = config.set({ "memory-limit": limit });
    const make = () => ({
      small: Int16Array.of(1, 2),
      parts: [new Float64Array(1e5).fill(3), "text", 4n, { big: new BigInt64Array(999).fill(5n) }],
    });
    const original = make();
    const store = new BlockStore();
    const stored = roundTrip(original, store);
    original.small.fill(0);
    original.parts[0].fill(0);
    assert.deepEqual(stored, make());
    assert.equal(store.bytesOnDisk > 0, limit === "1kB");
  });
}

test("batches that share a dictionary still do", () => {
  const dictionary = { values: new Uint8Array(10_000) };
  const [first, second] = roundTrip([{ dictionary }, { dictionary }]);
  assert.equal(first.dictionary, second.dictionary);
});

test("a block made in a workspace is kept where it is", () => {
  const store = new BlockStore();
  const leases = new Leases(store);
  const writer = new TreeWriter(leases);
  const workspace = writer.workspace(2 ** 20);
  const tree = writer.write(workspace, true);
  const [{ stored }] = adoptResults([{ form: "block", tree, regions: writer.finish() }], leases);
  assert.equal(stored.regions[0].offset, workspace.byteOffset);
  assert.equal(store.bytesInMemory, 2 ** 20);
});

test("a result shares a region of which it passes on much, and the region lasts until both are freed", () => {
  const store = new BlockStore();
  const keep = (value, inputs = [], inputsLast = false) => {
    const leases = new Leases(store);
    const writer = new TreeWriter(leases, inputs, inputsLast);
    const tree = writer.write(value, false);
    return adoptResults([{ form: "block", tree, regions: writer.finish() }], leases)[0];
  };
  const read = ({ stored }) => new TreeReader(stored.regions, store.slabs).read(stored.tree, privateWorkspace);
  const input = keep(Float64Array.from({ length: 2 ** 16 }, (_, at) => at));
  const most = keep(read(input).subarray(8), [input.stored]);
  assert.equal(store.bytesInMemory, 2 ** 19);
  const glimpse = keep(read(input).subarray(5, 1024), [input.stored], true);
  assert.deepEqual([read(glimpse)[0], store.bytesInMemory], [5, 2 ** 19]);
  glimpse.release();
  const little = keep(read(most).subarray(0, 1024), [most.stored]);
  input.release();
  keep(new Float64Array(2 ** 16)).release();
  assert.deepEqual([read(most)[0], most.bytes], [8, 2 ** 19 - 64]);
  most.release();
  assert.deepEqual([read(little).at(-1), store.bytesInMemory], [1031, 8192]);
});

test("a spill file has no name, and a folder that cannot take one is named", (context) => {
  const folder = mkdtempSync(join(tmpdir(), "dask-ts-test-"));
  context.after(() => rmSync(folder, { recursive: true }));
  using _ = config.set({ "memory-limit": "1kB", "temporary-directory": folder });
  roundTrip(new Uint8Array(1e5));
  assert.deepEqual(readdirSync(folder), []);
  config.set({ "temporary-directory": join(folder, "gone") });
  assert.throws(() => roundTrip(new Uint8Array(1e5)), /gone.*temporary-directory/);
});
