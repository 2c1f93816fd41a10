// Plans that only many rows reach: giving up on folding or ranking, and joining by a direct index.
import assert from "node:assert/strict";
import { test } from "node:test";
import { col, config, dd } from "dask-ts";

const ROWS = 300_000;
const rows = Array.from({ length: ROWS }, (_, row) => row);
/** Only the last rows repeat a key, so the first look finds none twice. */
const keyOf = (row) => ((row % 280_000) * 7919) % 1_000_003;
const frame = dd.fromColumns({ key: rows.map(keyOf), row: rows });

test("groups that are nearly all of one row keep their sums and their order", async () => {
  const groups = frame
    .groupby("key")
    .agg({ sum: col("row").sum(), first: col("row").first(), last: col("row").last() });
  const { sum, first, last } = (await groups.compute()).toColumns();
  const expected = rows.slice(0, 280_000).sort((a, b) => keyOf(a) - keyOf(b));
  const lastOf = (row) => (row < 20_000 ? row + 280_000 : row);
  assert.deepEqual(Array.from(first, Number), expected);
  assert.deepEqual(Array.from(last, Number), expected.map(lastOf));
  assert.deepEqual(
    Array.from(sum, Number),
    expected.map((row) => (row < 20_000 ? row + lastOf(row) : row)),
  );
});

test("the largest of each group is found when ranking stops paying", async () => {
  using _ = config.set({ "memory-limit": "128MiB" });
  const best = await frame.groupby("key").col("row").nlargest(1).compute();
  assert.deepEqual(
    best.toList().sort((a, b) => a - b),
    rows.slice(20_000),
  );
});

test("dense join keys match neither missing nor distant ones", async () => {
  const right = dd.fromColumns({ key: [-2n, null, 0n, 3n], name: ["a", "none", "b", "c"] });
  const left = dd.fromColumns({ key: [3n, null, 1n, -(2n ** 63n), 2n ** 63n - 1n, 2n ** 32n, -2n, 0n] });
  const joined = await left.merge(right, { on: "key", how: "left" }).col("name").compute();
  assert.deepEqual(joined.toList(), ["c", null, null, null, null, null, "a", "b"]);
});
