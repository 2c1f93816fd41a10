// The memory promise for joins of skewed keys and lengths.
import assert from "node:assert/strict";
import { test } from "node:test";
import { measure, onLinux } from "./measure.ts";

const PROMISED = 534e6;

const PRELUDE = `const { when } = await import("dask-ts");
  config.set({ "memory-limit": "128MiB" });
  const numbers = (count, chunks = 25e4) => dd.fromArray(da.arange(0, count, { chunks }), { columns: ["n"] });`;

test("mergeAsof with one very common key", onLinux, () => {
  const { result, peak } = measure(`${PRELUDE}
    const right = numbers(12e6).assign({ t: when(col("n").mod(100).eq(0), col("n")).otherwise(50) });
    const left = dd.fromColumns({ t: [49, 50, 51, 200] });
    result = (await dd.mergeAsof(left, right, { on: "t" }).compute()).toRecords().map(({ n }) => Number(n));`);
  assert.deepEqual(result, [0, 12e6 - 1, 12e6 - 1, 200]);
  assert.ok(peak < PROMISED, `peaked at ${peak}`);
});

for (const [name, others] of [
  ["in a dictionary", 10],
  ["among a great many short ones", 2e5],
]) {
  test(`a join repeats a text of 50 KB ${name}`, onLinux, () => {
    const { result, peak } = measure(`${PRELUDE}
      const keys = Array.from({ length: ${others} }, (_, key) => key);
      const texts = dd.fromColumns({ key: keys, text: keys.map((key) => (key === 0 ? "x".repeat(5e4) : "text " + key)) });
      const joined = numbers(5e4).assign({ key: col("n").mul(0) }).merge(texts, { on: "key" });
      result = Number(await joined.assign({ copy: col("text").add(col("n").astype("string")) }).col("copy").str.endswith("7").sum().compute());`);
    assert.equal(result, 5e3);
    assert.ok(peak < PROMISED, `peaked at ${peak}`);
  });
}
