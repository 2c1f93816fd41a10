import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { col, da, dd, delayed, Frame, NDArray } from "dask-ts";

for (const scheduler of ["threads", "single-threaded"] as const) {
  const options = { scheduler, numWorkers: 2 };
  const x = da.arange(0, 6, { chunks: 2 });
  const records = [
    { key: "a", n: 1 },
    { key: "b", n: 2 },
    { key: "a", n: 3 },
  ];
  const df = dd.fromRecords(records, { npartitions: 2 });

  describe(scheduler, () => {
    test("lazy arrays and frames arrive computed", async () => {
      const read = delayed((total, { array, frame }) => [
        total,
        array instanceof NDArray && array.toList(),
        frame instanceof Frame && frame.toRecords(),
      ]);
      const lazy = read(x.sum(), { array: x.mul(2), frame: df.filter(col("n").gt(2)) });
      assert.deepEqual(await lazy.compute(options), [15, [0, 2, 4, 6, 8, 10], [records[2]]]);
    });

    test("computed arrays and frames travel as arguments, outer variables and results", async () => {
      const [array, frame] = [await x.compute(options), await df.compute(options)];
      const results = await delayed((a, f) => [a, f, array, frame, array.toList(), frame.toRecords()])(
        array,
        frame,
      ).compute(options);
      for (const at of [0, 2]) assert.deepEqual(results[at], array);
      for (const at of [1, 3]) assert.deepEqual(results[at].toRecords(), records);
      assert.deepEqual(results.slice(4), [array.toList(), records]);
    });
  });
}
