// Enough text is picked, and then beaten, that the accumulators drop some on the way.
import assert from "node:assert/strict";
import { test } from "node:test";
import { col, dd } from "dask-ts";
import { groupsOf, present } from "./support.ts";

test("the first, last, least and greatest text of each group, plain or as a category", async () => {
  const rows = Array.from({ length: 3000 }, (_, at) => ({
    key: at % 7,
    text:
      at % 7 === 3 || at % 5 === 0 ? null : String(1000 + ((at * 37) % 11) + Math.floor(at / 100)).padEnd(2000, "x"),
  }));
  const expected = groupsOf(rows, ["key"]).map((group) => {
    const texts = present(group, "text");
    return [texts, texts.toSorted()].flatMap((each) => [each.at(0) ?? null, each.at(-1) ?? null]);
  });
  for (const type of ["string", "category"]) {
    const frame = dd.fromRecords(rows, { npartitions: 30 }).assign({ text: col("text").astype(type) });
    const text = col("text");
    const picked = await frame
      .groupby("key")
      .agg({ a: text.first(), b: text.last(), c: text.min(), d: text.max() })
      .compute();
    assert.deepEqual(
      picked.toRecords().map(({ a, b, c, d }) => [a, b, c, d]),
      expected,
    );
  }
});
