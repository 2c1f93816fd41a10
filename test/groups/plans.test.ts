// A small memory limit makes small data take the plans for many groups.
import assert from "node:assert/strict";
import { test } from "node:test";
import { col, compute, config, dd } from "dask-ts";
import { selectByScanning } from "../../kernel/compute/sort/selection.ts";
import { assertClose } from "../support/tables.ts";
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

test("buckets that are too large are dealt again", async () => {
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

test("quantiles of groups too large to hold", async () => {
  const v = Float64Array.from({ length: 1_300_000 }, (_, row) => Math.sin(row) * 1000);
  const k = Int32Array.from(v, (_, row) => (row % 10 === 0 ? row % 7 : -1));
  const df = dd.fromColumns({ k, v }, { npartitions: 3 });
  const spec = { low: col("v").quantile(0.013), median: col("v").median() };
  const [whole, groups] = await compute([df.col("v").quantile(0.9), df.groupby("k").agg(spec)]);
  assertClose(whole, quantile(v, 0.9));
  const expected = [-1, 0].map((key) => v.filter((_, row) => k[row] === key));
  assertClose(
    groups.toRecords().slice(0, 2),
    expected.map((values, at) => ({ k: at - 1, low: quantile(values, 0.013), median: quantile(values, 0.5) })),
  );
});

test("selection by scanning survives ties, zeros of either sign and infinities", () => {
  const kinds = [-Infinity, -1 - 2 ** -52, -1, -Number.MIN_VALUE, -0, 0, Number.MIN_VALUE, 1, 1 + 2 ** -40, Infinity];
  for (const heavy of [-Infinity, -1, -0, 1]) {
    const values = new Float64Array(1_100_000).fill(heavy);
    values.set(kinds);
    const sorted = values.toSorted();
    const ranks = [...kinds.keys()].flatMap((at) => [at, values.length - 1 - at]);
    const found = selectByScanning((visit) => visit(values, 0, values.length), values.length, ranks);
    assert.deepEqual(
      ranks.map((rank) => found.get(rank) + 0),
      ranks.map((rank) => sorted[rank] + 0),
    );
  }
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
