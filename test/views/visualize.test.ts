import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { da, delayed } from "dask-ts";
import { cannotRun, CHROMIUM, launchChromium } from "../editor/programs.ts";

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

test("SVG and HTML files stand alone, and keep names as text", async (t) => {
  if (!CHROMIUM) return cannotRun(t, "Install Chromium, or name it in CHROMIUM.");
  const browser = await launchChromium();
  t.after(() => browser.close());
  const page = await browser.newPage();
  const problems: string[] = [];
  page.on("console", (message) => problems.push(message.text())).on("pageerror", (error) => problems.push(`${error}`));
  const name = '</script><b a="&">';
  const call = delayed(Object.defineProperty(() => 1, "name", { value: `${name}\0` }))();
  for (const file of ["graph.svg", "graph.html"]) {
    await page.goto(pathToFileURL(await saved(call, file)).href);
    assert.equal(await page.locator(".node .name").textContent(), `${name}\ufffd`);
  }

  const width = async () => Number(await page.locator(".drawing").getAttribute("width"));
  const fitted = await width();
  await page.getByRole("button", { name: "Zoom in" }).click();
  assert.ok((await width()) > fitted);
  await page.locator(".frame").press("0");
  assert.equal(await width(), fitted);
  await page.locator(".frame").press("n");
  assert.match(await page.getByRole("status").innerText(), /output/);
  assert.deepEqual(problems, []);
});
