import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { inspect } from "node:util";
import { da, dd, plot, timeit } from "dask-ts";
import fc from "fast-check";
import { makeFolder } from "../support/folder.ts";
import { browserTest, HOSTILE, savedBy } from "./browser.ts";

const { path } = makeFolder();

async function saved(data, options = {}, name = "plot.json") {
  await plot(data, { ...options, filename: join(path, name) });
  return join(path, name);
}

const plotted = async (data, options = {}) => JSON.parse(readFileSync(await saved(data, options), "utf8"));
const pairs = ({ points }) => points.map(({ x, y, color }) => (color === undefined ? [x, y] : [x, y, color]));

test("small data is drawn whole: lines in order of x, bars as they come, and nothing for a missing value", async () => {
  const rows = [
    { day: new Date(86_400_000), name: "z", a: 1, b: 5 },
    { day: new Date(0), name: "k", a: 2, b: null },
  ];
  const line = await plotted(await dd.fromRecords(rows).compute(), { x: "day" });
  assert.deepEqual(
    [line.mark, line.x.scale, pairs(line)],
    [
      "line",
      "time",
      [
        [0, 2, "a"],
        [86_400_000, 1, "a"],
        [86_400_000, 5, "b"],
      ],
    ],
  );
  const bars = await plotted(rows, { x: "name", y: "a" });
  assert.deepEqual(
    [bars.mark, pairs(bars)],
    [
      "bar",
      [
        ["z", 1],
        ["k", 2],
      ],
    ],
  );
  assert.deepEqual(pairs(await plotted([3, NaN, Infinity, 4])), [
    [0, 3],
    [3, 4],
  ]);
  for (const kind of ["line", "bar", "scatter", "histogram"]) assert.deepEqual(pairs(await plotted([], { kind })), []);
});

test("a long line keeps its peaks, and a large scatter its outliers", async () => {
  const y = Float64Array.from({ length: 100_000 }, (_, i) => (i === 54_321 ? 99 : Math.sin(i)));
  for (const kind of ["line", "scatter"]) {
    const { points, note } = await plotted(da.fromArray(y, { chunks: 30_000 }), { kind });
    assert.ok(points.length <= 1400 && points.some((point) => point.y === 99 && Math.abs(point.x - 54_321) < 150));
    assert.match(note, /100,000 points/);
  }
});

test("a histogram has NumPy's bins under any partitions", async () => {
  const property = fc.asyncProperty(
    fc.array(fc.nat(64), { maxLength: 60 }),
    fc.integer({ min: 1, max: 5 }),
    async (some, npartitions) => {
      const values = [0, 64, ...some];
      const { points } = await plotted(dd.fromColumns({ values }, { npartitions }), { kind: "histogram", bins: 8 });
      const counts = Array.from({ length: 8 }, (_, bin) => [
        bin * 8,
        values.filter((v) => Math.min(v >> 3, 7) === bin).length,
      ]);
      assert.deepEqual(
        pairs({ points }),
        counts.filter(([, count]) => count > 0),
      );
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 15 });
});

test("a heat map has the mean of each cell, and many bars are summed", async () => {
  const matrix = Array.from({ length: 120 }, (_, row) => [row, 1000 + row]);
  const heat = await plotted(da.fromArray(matrix, { chunks: [7, 1] }));
  assert.deepEqual([heat.points.length, heat.y.step, pairs(heat).at(-1)], [120, 2, [0.5, 117.5, 1118.5]]);
  const rows = Array.from({ length: 1000 }, (_, i) => ({ key: i % 2 ? "odd" : "even", n: i }));
  assert.deepEqual(pairs(await plotted(dd.fromRecords(rows, { npartitions: 3 }), { x: "key" })), [
    ["even", 249_500],
    ["odd", 250_000],
  ]);
});

test("a frame whose columns are unknown is plotted", async () => {
  const unknown = dd.fromColumns({ a: [1] }).mapPartitions(() => [{ p: 1, q: 2 }]);
  assert.match(inspect(unknown), /Columns +unknown/);
  assert.deepEqual(pairs(await plotted(unknown, { x: "p" })), [[1, 2]]);
});

test("what cannot be plotted is refused", async () => {
  const rows = Array.from({ length: 30 }, (_, price) => ({ price, name: `${price}` }));
  await assert.rejects(plotted(rows, { y: "prize" }), /Did you mean "price"/);
  await assert.rejects(plotted(rows, { kind: "lime" }), /Did you mean "line"/);
  await assert.rejects(plotted(rows, { y: "name" }), /"name" holds string/);
  await assert.rejects(plotted(rows, { color: "name" }), /more than 20 colours/);
  await assert.rejects(plotted(da.ones([2, 2, 2])), /3 dimensions/);
  await assert.rejects(plotted(Promise.resolve([1])), /await/);
});

browserTest("every kind of plot is saved as SVG and as a page, with its labels as text", async (page, open) => {
  const rows = [1, 2, 3].map((n) => ({ n, value: n * n, [HOSTILE]: n > 1 ? "a & b" : "<i>" }));
  for (const kind of ["line", "bar", "scatter", "histogram", "heatmap"]) {
    for (const name of ["plot.svg", "plot.html"]) {
      await open(
        await saved(
          rows,
          {
            kind,
            x: kind === "histogram" ? undefined : "n",
            y: "value",
            color: kind === "heatmap" ? "n" : HOSTILE,
            title: HOSTILE,
          },
          name,
        ),
      );
      assert.equal(await page.getByText(HOSTILE, { exact: true }).count(), 1);
      assert.equal(await page.locator("parsererror").count(), 0);
    }
  }
  assert.match(await savedBy(page, "Save as SVG"), /^<svg xmlns/);
});

test("timeit awaits each call", async () => {
  let calls = 0;
  const { timings, best } = await timeit(() => new Promise((resolve) => setTimeout(resolve, 5, calls++)), {
    number: 2,
    repeat: 3,
  });
  assert.deepEqual([calls, timings.length, best > 0.003], [6, 3, true]);
});
