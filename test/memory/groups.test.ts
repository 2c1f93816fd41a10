// The memory promise for group-bys of long keys and wide rows.
import assert from "node:assert/strict";
import { test } from "node:test";
import { measure, MIB, onLinux } from "./measure.ts";

function check(body, expected) {
  const { result, peak } = measure(`config.set({ "memory-limit": "128MiB" }); ${body}`);
  assert.equal(result, expected);
  assert.ok(peak < 128 * MIB + 400e6, `peaked at ${peak}`);
}

const texts = (
  rows,
  bytes,
  chunks,
) => `dd.fromArray(da.arange(0, ${rows}, { chunks: ${chunks}, dtype: "int64" }), { columns: ["i"] })
  .assign({ text: col("i").astype("string").str.pad(${bytes}, { side: "right" }) })`;

test("grouping 300 MB by texts of 100 KB", onLinux, () =>
  check(`result = Number(await ${texts(3000, 100_000, 500)}.groupby("text").size().sum().compute());`, 3000),
);

test("the greatest text of a group does not copy a long one for each row", onLinux, () =>
  check(
    `const part = (texts) => dd.fromColumns({ key: texts.map(() => 1), text: texts });
    const rows = dd.concat([part(["z".repeat(50_000)]), part(Array(20_000).fill("a"))]).repartition({ npartitions: 1 });
    result = await rows.groupby("key").agg({ top: col("text").max() }).col("top").str.len().sum().compute().then(Number);`,
    50_000,
  ),
);

test("means of 500 columns in 20,000 groups", onLinux, () =>
  check(
    `const columns = Array.from({ length: 500 }, (_, at) => "c" + at);
    const rows = dd.fromArray(da.arange(0, 1e7, { chunks: 1.25e6, dtype: "float64" }).reshape([20_000, 500]), { columns });
    const means = await rows.groupby("c0").mean().persist();
    result = await means.col("c499").sum().compute();`,
    500 * ((20_000 * 19_999) / 2) + 499 * 20_000,
  ),
);
