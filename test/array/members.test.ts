import assert from "node:assert/strict";
import { test } from "node:test";
import { da } from "dask-ts";

test("isin finds values among more candidates than one table takes", async () => {
  const candidates = da.arange(0, 2_100_000, { dtype: "float64" }).mul(2);
  const values = da.fromArray([0, -0, 1, NaN, 3_999_998, 4_000_000, 4_199_998, 4_200_000]);
  assert.deepEqual([...(await values.isin(candidates).compute()).data], [1, 1, 0, 0, 1, 1, 1, 0]);
});
