import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { CacheProfiler, compute, da, delayed, Profiler } from "dask-ts";
import { until } from "../editor/until.ts";
import { browserTest, HOSTILE, savedBy } from "./browser.ts";

const folder = mkdtempSync(join(tmpdir(), "dask-ts-visualize-"));
after(() => rmSync(folder, { recursive: true }));

async function saved(collection, name: string, options = {}) {
  const filename = join(folder, name);
  await collection.visualize({ filename, ...options });
  return filename;
}

const read = (filename: string) => JSON.parse(readFileSync(filename, "utf8"));

test("a graph is saved without being computed", async () => {
  const explode = () => assert.fail("computed");
  const { nodes, edges } = read(await saved(delayed(explode)(delayed(explode)()), "new/graph.json"));
  assert.deepEqual([nodes.map(({ name }) => name), edges], [["explode", "explode"], [[1, 0]]]);
});

test("the optimized graph has fewer tasks", async () => {
  const total = da.ones([8], { chunks: 2 }).add(1).sum();
  const written = read(await saved(total, "written.json"));
  const optimized = read(await saved(total, "optimized.json", { optimize: true }));
  assert.ok(optimized.taskCount < written.taskCount);
});

test("a wrong file name or option is refused", async () => {
  await assert.rejects(saved(da.ones([1]), "graph.png"), /\.svg, \.html or \.json/);
  await assert.rejects(saved(da.ones([1]), "graph.svg", { optimise: true }), /Did you mean "optimize"/);
});

const named = (value: string) => delayed(Object.defineProperty(() => 1, "name", { value }))();

browserTest("a graph's files stand alone, keep names as text, and work by keyboard", async (page, open) => {
  for (const file of ["graph.svg", "graph.html"]) {
    await open(await saved(named(`${HOSTILE}\0`), file));
    assert.equal(await page.locator(".node .name").textContent(), `${HOSTILE}\ufffd`);
  }
  const width = async () => Number(await page.locator(".drawing").getAttribute("width"));
  const fitted = await width();
  await page.getByRole("button", { name: "Zoom in" }).click();
  assert.ok((await width()) > fitted);
  await page.locator(".frame").press("0");
  assert.equal(await width(), fitted);
  await page.locator(".frame").press("n");
  assert.match(await page.getByRole("status").innerText(), /output/);
  assert.match(await page.locator(".link").innerText(), /^visualize\.test\.ts:\d+$/);
});

browserTest(
  "a million tasks show as layers that open, and can be searched, optimized and saved",
  async (page, open) => {
    await open(await saved(da.ones([1e6], { chunks: 1 }).add(1), "large.html"));
    const nodes = page.locator(".node");
    await nodes.filter({ hasText: "ones" }).click();
    await page.getByText("999,992 more", { exact: true }).waitFor();
    assert.deepEqual([await nodes.count(), await page.locator(".edge").count()], [10, 9]);
    await nodes.filter({ hasText: "add" }).click();
    await nodes.nth(17).waitFor();
    assert.equal(await page.locator(".edge").count(), 9);

    await page.getByRole("searchbox").fill("ADD");
    assert.equal(await page.locator(".node.unmatched").count(), 9);
    assert.match(await savedBy(page, "Save as SVG"), /^<svg [^]*999,992 more/);
    await page.getByLabel("Optimized").check();
    await nodes.nth(1).waitFor({ state: "detached" });
    assert.match(await page.locator(".title").innerText(), /^1,000,000 tasks/);
  },
);

browserTest("a profile shows its tasks, totals and trace, in either theme", async (page, open) => {
  using profiler = new Profiler().register();
  using cache = new CacheProfiler().register();
  await compute([named(HOSTILE), named(HOSTILE), named("other")], { scheduler: "sync" });
  assert.equal(read(await saved(cache, "cache.json")).gauges[0].values.at(-1), 0);
  await open(await saved(profiler, "timeline.svg"));
  assert.equal(await page.getByText(`${HOSTILE}: 2 tasks`).count(), 1);

  await open(await saved(profiler, "timeline.html"));
  assert.match(await page.locator(".title").innerText(), /^3 tasks on 1 worker/);
  assert.equal(await page.locator("tr", { hasText: HOSTILE }).locator(".number").first().innerText(), "2");
  const canvas = page.locator("canvas");
  await canvas.press("n");
  assert.ok((await page.getByRole("status").innerText()).startsWith(HOSTILE));
  const picture = () => canvas.evaluate((element: HTMLCanvasElement) => element.toDataURL());
  const fitted = await picture();
  await canvas.press("+");
  assert.notEqual(await picture(), fitted);
  await canvas.press("0");
  assert.equal(await picture(), fitted);
  await page.emulateMedia({ colorScheme: "dark" });
  await until(async () => (await picture()) !== fitted);

  const { traceEvents } = JSON.parse(await savedBy(page, "Save as a Chrome trace"));
  assert.deepEqual(
    traceEvents.filter(({ ph }) => ph === "X").map(({ name }) => name),
    [HOSTILE, HOSTILE, "other"],
  );
});
