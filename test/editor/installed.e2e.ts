// What a user sees of the packaged VSIX, in code-server and Chromium.
import assert from "node:assert/strict";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import type { ServerOptions } from "./code-server.ts";
import { hovering, openInstalled, runAll } from "./installed.ts";
import { cannotRun, CHROMIUM, CODE_SERVER } from "./programs.ts";
import { until } from "./until.ts";

const notebook = (...cells: string[]) => cells.map((code) => `// %%\n${code}\n`).join("\n");

const FILES = {
  "fruit.csv": "name,price\n<b>fig</b>,3\npear,\n",
  "views.dask.ts": notebook(
    'import { da, dd } from "dask-ts";\nconst fruit = await dd.readCsv("fruit.csv");\nawait fruit.compute()',
    "da.ones([1000, 1000], { chunks: 500 })",
    "await da.ones([4], { chunks: 2 }).sum().visualize()",
  ),
  "long.dask.ts": notebook(`import { compute, delayed } from "dask-ts";
const nap = (i: number) => new Promise((resolve) => setTimeout(resolve, 200, i));
await compute(Array.from({ length: 2000 }, (_, i) => delayed(nap)(i)))`),
  "hover.dask.ts": notebook(
    'import { da, dd } from "dask-ts";\nconst fruit = await dd.readCsv("fruit.csv");',
    "const cube = da.random.uniform({ size: [400, 2000, 3000], chunks: [100, 500, 300] });",
    'const mean = cube.mean({ axis: 0 });\nconst prices = fruit.col("price");',
  ),
  "fail.dask.ts": notebook(
    `import { compute, delayed } from "dask-ts";
const load = delayed((day: number) => ({ shops: 3 - day, sales: 120 * day }));
const perShop = delayed(function perShop(day: Record<string, number>) {
  if (day.shops === 0) throw new RangeError("There are no shops.");
  return day.sales / day.shops;
});`,
    "await compute([1, 2, 3].map((day) => perShop(load(day))))",
  ),
  "write.dask.ts": notebook('import { writeFileSync } from "node:fs";\nwriteFileSync("ran", "");'),
};

async function openFolder(t: TestContext, options: ServerOptions) {
  if (!CODE_SERVER || !CHROMIUM)
    return cannotRun(t, "Install code-server and Chromium, or set CODE_SERVER and CHROMIUM.");
  const folder = mkdtempSync(join(tmpdir(), "dask-ts-installed-"));
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(folder, name), text);
  const editor = await openInstalled(folder, options);
  t.after(async () => {
    await editor.close();
    rmSync(folder, { recursive: true, force: true });
  });
  return { ...editor, folder };
}

test("the installed extension", async (t) => {
  const editor = await openFolder(t, { viewport: { width: 1280, height: 1400 } });
  if (!editor) return;
  const { page, outputs } = editor;

  await t.test("draws a table, a summary and a graph", async () => {
    await editor.openNotebook("views.dask.ts");
    assert.deepEqual(await runAll(editor), { failed: 0 });
    await outputs.locator(".drawing .node.output").waitFor();
    assert.deepEqual(await outputs.locator("td").allInnerTexts(), ["<b>fig</b>", "3", "pear", "null"]);
    assert.match(await outputs.locator(".summary").innerText(), /float64/);
  });

  await t.test("shows progress until Stop", async () => {
    await editor.command("View: Close All Editors");
    await editor.openNotebook("long.dask.ts");
    await editor.toolbar("Run All").click();
    const progress = page.getByText(/[1-9]\d* of 2,000 tasks/);
    await progress.waitFor();
    await editor.toolbar("Interrupt").click();
    await outputs.getByText("Stopped.").waitFor();
    await progress.waitFor({ state: "hidden" });
  });

  const { hover, pointAt } = hovering(page);
  /** With PICTURES set to a folder, the pictures of the docs are saved there. */
  async function picture(name: string) {
    if (process.env.PICTURES) await page.screenshot({ path: join(process.env.PICTURES, name) });
  }

  await t.test("shows a value's hover, whose link opens the graph", async () => {
    await page.setViewportSize({ width: 1100, height: 640 });
    await editor.command("View: Close All Editors");
    await editor.command("View: Toggle Primary Side Bar Visibility");
    await editor.openNotebook("hover.dask.ts");
    assert.deepEqual(await runAll(editor), { failed: 0 });
    await pointAt("fruit", /price/);
    await picture("hover-frame.png");
    await pointAt("cube", /Show graph/);
    await until(() => hover.locator("img").evaluate((image: HTMLImageElement) => image.naturalWidth));
    await picture("hover.png");
    await hover.getByText("Show graph").click();
    await page.locator(".tab", { hasText: "Graph of cube" }).waitFor();
  });

  await t.test("changes the workers from the status bar", async () => {
    await editor.command("View: Close All Editors");
    await editor.openNotebook("fail.dask.ts");
    assert.deepEqual(await runAll(editor), { failed: 1 });
    await page.locator(".statusbar-item", { hasText: /threads · \d+ workers? · .*iB of / }).click();
    await page.locator(".quick-input-list").getByText("Workers", { exact: true }).click();
    await page.getByText("How many tasks run at once").waitFor();
    await page.keyboard.type("1\n");
    await page.locator(".statusbar-item", { hasText: /threads · 1 worker · .*iB of / }).waitFor();
  });

  await t.test("debugs a failed task from its link", async () => {
    await page.getByText("Debug This Task").click();
    await page.locator(".exception-widget", { hasText: "There are no shops." }).waitFor();
    await page
      .locator(".debug-variables")
      .getByText(/shops: 0/)
      .first()
      .waitFor();
    await picture("debug.png");
    await page.keyboard.press("F5");
    await page.locator(".debug-toolbar").waitFor({ state: "hidden" });
  });

  await t.test("resolves dask-ts in the file opened as text", async () => {
    await editor.command("Dask: Reopen as Text");
    await page.locator(".notebookOverlay:visible").waitFor({ state: "hidden" });
    await pointAt("load", /Delayed/);
  });

  await t.test("has a walkthrough that opens the tour", async () => {
    await editor.command("Welcome: Open Walkthrough...");
    await page.keyboard.type("dask-ts");
    await page.locator(".quick-input-list").getByText("Get started with").first().click();
    await page.getByText("Open the Tour").waitFor();
    await picture("walkthrough.png");
    await page.getByText("Open the Tour").click();
    await page.locator(".tab", { hasText: "Tour-1.dask.ts" }).waitFor();
  });
});

test("in an untrusted workspace a notebook opens and does not run", async (t) => {
  const editor = await openFolder(t, { trust: true });
  if (!editor) return;
  await editor.openNotebook("write.dask.ts");
  await editor.toolbar("Run All").click();
  const dialog = editor.page.locator(".monaco-dialog-box");
  assert.match(await dialog.innerText(), /trust/i);
  await dialog.getByRole("button", { name: "Cancel" }).click();
  await editor.page.waitForTimeout(2000);
  assert.equal(existsSync(join(editor.folder, "ran")), false);
});
