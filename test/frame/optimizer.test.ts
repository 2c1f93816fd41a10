import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { col, compute, dd, lit } from "dask-ts";
import { withoutRules } from "../support/rules.ts";
import { pipelines, resultOf } from "./pipelines.ts";

const sample = () =>
  dd.fromColumns({ a: [1, 2, 3, 4], b: [10, 20, 30, 40], s: ["1", "2", "x", null] }, { npartitions: 2 });
const steps = (lazy) =>
  lazy
    .explain()
    .split("\n")
    .map((line) => line.trim());
const names = (lazy) => steps(lazy).map((line) => line.replace(/^#\d+ /, "").split(" ")[0]);

test("an optimized plan gives the rows of the plan as it was written", async () => {
  let changed = 0;
  const numRuns = 100;
  const agrees = fc.asyncProperty(pipelines, async ({ build, text }) => {
    const [optimized, plan] = [await resultOf(build(), { scheduler: "sync" }), names(build())];
    const frame = build();
    using _ = withoutRules();
    assert.deepEqual(optimized, await resultOf(frame, { scheduler: "sync" }), text);
    if (names(frame).join() !== plan.join()) changed++;
  });
  await fc.assert(agrees, { seed: 11, numRuns });
  assert.ok(changed > numRuns / 2);
});

test("a filter goes below a sort and a rename, and the source is told", () => {
  const df = sample()
    .sortValues("b")
    .rename({ a: "n" })
    .filter(lit(2).lt(col("n")));
  assert.deepEqual(steps(df).slice(-2), ["filter lt(2, a)", "from-memory [a, b, s] may skip by a"]);
});

test("each part of a condition goes to its own side of a join", () => {
  const other = dd.fromColumns({ a: [1, 2], c: [5, 6] });
  const condition = col("b").gt(10).and(col("c").lt(7));
  const inner = steps(sample().merge(other, { on: "a" }).filter(condition));
  assert.deepEqual(
    inner.filter((line) => line.includes("may skip")).map((line) => line.at(-1)),
    ["b", "c"],
  );
  const left = steps(sample().merge(other, { on: "a", how: "left" }).filter(condition));
  assert.match(left[0], /^merge inner/, "The condition drops every row without a partner.");
  const unmatched = steps(sample().merge(other, { on: "a", how: "left" }).filter(col("c").isna()));
  assert.equal(unmatched[0], "filter isna(c)");
  const byText = steps(sample().merge(other, { on: "a" }).filter(col("s").str.contains("x")));
  assert.ok(byText.findIndex((line) => line.startsWith("merge")) < byText.indexOf("filter str.contains(s, 'x')"));
});

test("a condition that can fail stays above the filter that guards it", async () => {
  const df = sample()
    .filter(({ s }) => s !== "x")
    .filter(col("s").astype("int64").gt(1));
  assert.deepEqual((await df.compute()).toColumns().a, [2]);
});

test("a filter does not enter a step that another result reads", async () => {
  const shared = sample().assign({ c: col("a").mul(2) });
  assert.deepEqual(await compute([shared.filter(col("b").gt(20)).len(), shared.len()]), [2, 4]);
});

test("head runs a row function on the first rows only", async () => {
  const seen = [];
  const mapped = sample()
    .col("a")
    .map((a) => seen.push(a), { dtype: "int64" });
  await mapped.head(1, { scheduler: "sync" });
  assert.deepEqual(seen, [1]);
});

test("projections merge, unless a column would be computed twice or a constant would change its type", () => {
  const doubled = sample().assign({ c: col("a").mul(2) });
  assert.equal(steps(doubled.assign({ d: col("c").add(1) }).select("d"))[0], "assign d = add(mul(a, 2), 1)");
  assert.deepEqual(names(doubled.assign({ d: col("c").mul(col("c")) }).select("d")), [
    "assign",
    "assign",
    "from-memory",
  ]);
});

test("a constant column keeps its type when it meets a narrow one", async () => {
  const df = dd.fromColumns({ a: Int8Array.of(127) }).assign({ one: 1 });
  assert.deepEqual((await df.col("a").add(df.col("one")).compute()).toList(), [128]);
});

test("reductions of one frame are one pass", async () => {
  const df = sample();
  const ratio = df.col("a").sum().div(df.col("b").max());
  assert.equal(names(ratio).filter((name) => name === "reduce").length, 1);
  assert.equal(await ratio.compute(), 0.25);
});

test("a reduction that is an operand reads the source by itself", () => {
  const df = sample();
  const reads = steps(df.filter(col("a").gt(df.col("a").mean()))).filter((line) => line.startsWith("from-memory"));
  assert.deepEqual(reads, ["from-memory [a, b, s]", "from-memory [a]"]);
});

test("a chain of two thousand steps is planned", async () => {
  let df = sample();
  for (let step = 0; step < 1000; step++) df = df.assign({ a: col("a").add(1) }).filter(col("b").gt(10));
  assert.equal(await df.col("a").sum().compute(), 9 + 3 * 1000);
});
