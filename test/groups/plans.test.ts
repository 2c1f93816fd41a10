// A small memory limit makes small data take the plans for many groups.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compute, config, dd } from "dask-ts";
import { groupsOf, orderedGroups, present, quantile, sum } from "./support.ts";

const KEYS = {
  distinct: (row) => (row * 7919) % 30_011,
  sorted: (row) => `key ${Math.floor(row / 3)}`,
  skewed: (row) => (row % 2 === 0 ? null : row > 20_000 ? row : row % 5),
};

const rowsWith = (keyOf) =>
  Array.from({ length: 40_000 }, (_, row) => ({ k: keyOf(row), v: row % 11 === 0 ? null : row % 97, row }));

for (const [name, keyOf] of Object.entries(KEYS)) {
  test(`${name} keys that overflow the tables`, async () => {
    const rows = rowsWith(keyOf);
    const df = dd.fromRecords(rows, { npartitions: 3 });
    using _ = config.set({ "memory-limit": "16MiB", scheduler: "sync" });
    const spec = { v: ["sum", "median", "nunique", "first", "last", "size"] };
    const summary = (group) => {
      const values = present(group, "v");
      return {
        k: group[0].k,
        v_sum: sum(values),
        v_median: quantile(values, 0.5),
        v_nunique: new Set(values).size,
        v_first: values[0] ?? null,
        v_last: values.at(-1) ?? null,
        v_size: group.length,
      };
    };
    assert.deepEqual((await df.groupby("k").agg(spec).compute()).toRecords(), orderedGroups(rows, ["k"]).map(summary));

    const groups = groupsOf(rows, ["k"]);
    assert.deepEqual(
      (await df.col("k").unique().compute()).toList(),
      groups.map(([row]) => row.k),
    );
    const firsts = new Map(groups.map(([row]) => [row.k, row.row]));
    const transformed = await df.groupby("k").col("row").transform("min").compute();
    assert.deepEqual(
      transformed.toList(),
      rows.map(({ k }) => firsts.get(k)),
    );
    const heads = await df.groupby("k").head(1).col("row").compute();
    assert.deepEqual(heads.toList(), [...firsts.values()]);
  });
}

test("buckets that are too large are scattered again", async () => {
  const k = Float64Array.from({ length: 80_000 }, (_, row) => (row * 7919) % 70_001);
  using _ = config.set({ "memory-limit": "1MiB", scheduler: "sync" });
  const sizes = await dd.fromColumns({ k }, { npartitions: 2 }).groupby("k", { sort: false }).size().compute();
  assert.deepEqual([sizes.length, new Set(sizes.index).size, sum(sizes.toList())], [70_001, 70_001, 80_000]);
});

test("many groups are merged by several tasks, and persist as several partitions", async () => {
  const k = Float64Array.from({ length: 400_000 }, (_, row) => (row * 7919) % 300_007);
  const sizes = dd.fromColumns({ k }, { npartitions: 4 }).groupby("k", { sort: false }).size();
  const persisted = await sizes.persist();
  assert.ok(persisted.npartitions > 1);
  assert.deepEqual(await compute([persisted.len(), persisted.sum()]), [300_007, 400_000]);
  assert.equal(await sizes.toFrame().getPartition(0).len().compute(), 300_007);
});

test("persist codes text of few values, and keeps every value", async () => {
  const few = Array.from({ length: 150_000 }, (_, row) =>
    row % 9 === 0 ? null : `é${row % (5 + Math.floor(row / 9000))}`,
  );
  const later = few.map((text, row) => (row < 70_000 ? text : `row ${row}`));
  const result = await (
    await dd.fromColumns({ few, later }, { npartitions: 1 }).resetIndex({ drop: true }).persist()
  ).compute();
  assert.deepEqual(result.toColumns(), { few, later });
  assert.ok(result.batches.every(({ columns }) => columns[0].dictionary));
});
