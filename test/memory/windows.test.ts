// The memory promise for windows: long ones, and over wide rows and long texts.
import assert from "node:assert/strict";
import { test } from "node:test";
import { measure, onLinux } from "./measure.ts";

const PRELUDE = `config.set({ "memory-limit": "128MiB" });
  const numbers = (rows, chunks) => dd.fromArray(da.arange(0, rows, { chunks }).astype("float64"), { columns: ["x"] });
  const x = col("x");`;

for (const [name, body, expected] of [
  [
    "a rolling median over 4 million rows",
    `result = await numbers(4e6, 5e5).col("x").rolling(3e6).median().max().compute();`,
    2_499_999.5,
  ],
  [
    "a long window beside long texts",
    `const df = numbers(2e5, 1e3).repartition({ npartitions: 1 }).assign({ text: x.astype("string").str.pad(3000) });
    result = await df.assign({ top: x.rolling(1e5).max() }).assign({ both: col("text").str.len().add(col("top")) }).col("both").max().compute();`,
    202_999,
  ],
  [
    "one long text that fills many rows",
    `const df = dd.fromColumns({ x: ["a".repeat(5e4), ...Array(2e4).fill(null), "b".repeat(5e4)] }, { npartitions: 2 });
    result = await Promise.all([x.ffill(), x.bfill()].map((filled) => df.assign({ n: filled.str.len() }).col("n").min().compute()));
    result = Number(result[0]) + Number(result[1]);`,
    1e5,
  ],
]) {
  test(name, onLinux, () => {
    const { result, peak } = measure(PRELUDE + body);
    assert.equal(result, expected);
    assert.ok(peak < 534e6, `peaked at ${peak}`);
  });
}
