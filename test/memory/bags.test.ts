// Folds by key with more keys than a task's table has room for.
import assert from "node:assert/strict";
import { test } from "node:test";
import { config, db } from "dask-ts";
import { measure, MIB, onLinux } from "./measure.ts";

test("the frequencies of 3 million keys keep to the limit", onLinux, () => {
  const { result, peak } = measure(`config.set({ "memory-limit": "128MiB" });
    result = await db.range(3e6, { npartitions: 4 }).map((n) => "key " + n).frequencies().count().compute();`);
  assert.equal(result, 3e6);
  assert.ok(peak < 128 * MIB + 400e6, `peaked at ${peak}`);
});

// Keys of 4 KB fill the smallest table after about 4,000.
const keyOf = (n) => `${(n * 7919) % 12_007}`.padEnd(4000, "-");
const COUNT = 20_000;
const groups = new Map();
for (let n = 0; n < COUNT; n++) groups.set(keyOf(n), [...(groups.get(keyOf(n)) ?? []), n]);
const byKey = (total) => Array.from(groups, ([key, items]) => [key, total(items)]);

for (const npartitions of [1, 3]) {
  test(`keys that spill keep their order and that of their items, in ${npartitions} partitions`, async () => {
    using _ = config.set({ "memory-limit": "32MiB" });
    const bag = db.range(COUNT, { npartitions });
    const chain = (text, n) => `${text},${n}`;
    const results = {
      frequencies: [bag.map(keyOf).frequencies(), byKey((items) => items.length)],
      distinct: [bag.distinct(keyOf), [...groups.values()].map(([first]) => first)],
      inTurn: [bag.foldby(keyOf, chain), byKey((items) => (items.length > 1 ? items.join() : items[0]))],
      inTree: [
        bag.foldby(keyOf, (list, n) => [...list, n], { initial: [], combine: (a, b) => a.concat(b) }),
        byKey((items) => items),
      ],
    };
    for (const [name, [folded, expected]] of Object.entries(results)) {
      assert.deepEqual(await folded.compute(), expected, name);
    }
    assert.deepEqual(new Map(await bag.groupby(keyOf).compute()), groups);
  });
}
