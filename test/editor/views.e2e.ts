// The views in the packaged VSIX: what they ask of a live kernel, and where the editor shows them.
import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import type { Locator } from "playwright-core";
import { openInstalled, runAll } from "./installed.ts";
import { cannotRun, CHROMIUM, CODE_SERVER } from "./programs.ts";
import { until } from "./until.ts";

const SOURCE = `import { da, dd, delayed } from "dask-ts";
const df = dd.fromColumns({ price: Array.from({ length: 3000 }, (_, i) => i * 2) }, { npartitions: 3 });
await df.toParquet("prices.parquet", { overwrite: true });
const kept = await da.ones([8, 8], { chunks: 4 }).persist();
kept

// %%
await df.compute()

// %%
function churn() { for (const end = Date.now() + 300; Date.now() < end; ); return 7; }
const call = delayed(churn)();
await call.visualize();
await call.compute()
`;

test("the views", async (t) => {
  if (!CODE_SERVER || !CHROMIUM)
    return cannotRun(t, "Install code-server and Chromium, or set CODE_SERVER and CHROMIUM.");
  const folder = mkdtempSync(join(tmpdir(), "dask-ts-views-"));
  writeFileSync(join(folder, "book.dask.ts"), SOURCE);
  const editor = await openInstalled(folder, { viewport: { width: 1600, height: 1800 } });
  t.after(async () => {
    await editor.close();
    rmSync(folder, { recursive: true, force: true });
  });
  const { page, command, frameWith } = editor;

  await editor.openNotebook("book.dask.ts");
  assert.deepEqual(await runAll(editor), { failed: 0 });
  const outputs = await frameWith(".summary");

  await t.test("a table asks the kernel for rows that it lacks", async () => {
    await outputs.getByRole("searchbox", { name: "Filter the rows" }).fill("5998");
    await outputs.getByRole("cell", { name: "5998" }).waitFor();
  });

  await t.test("a click on the grid previews that block", async () => {
    await outputs.locator(".grid [data-face]").click({ position: { x: 20, y: 90 } });
    await outputs.getByText("Block [1, 0] of shape [4, 4]").waitFor();
  });

  await t.test("a node leads to the line that made it", async () => {
    await outputs.locator(".node").click();
    const cell = page.locator(".code-cell-row.focused", { hasText: "churn" });
    const topOf = async (part: Locator) => (await part.boundingBox())?.y ?? NaN;
    const [cursor, line] = [cell.locator(".current-line").first(), cell.locator(".view-line", { hasText: "delayed" })];
    await until(async () => Math.abs((await topOf(cursor)) - (await topOf(line))) < 3);
  });

  await t.test("a cell links to its timeline, and has a profile", async () => {
    await page.locator(".cell-status-item", { hasText: "1 task" }).last().click();
    await frameWith('.totals td:has-text("churn")');
    await command("View: Close Editors in Other Groups");
    await command("Dask: Profile Cell");
    await frameWith('.data td:has-text("cell 3, line 1")');
  });

  await t.test("the dashboard shows the latest computation", async () => {
    await command("Dask: Show Dashboard");
    await frameWith('.dashboard .node[data-state="done"]');
  });

  await t.test("a variable is listed, opened and freed", async () => {
    await command("Explorer: Focus on Dask Variables View");
    await page.getByRole("treeitem", { name: /^df/ }).click();
    await frameWith('h3:has-text("artition 0")');
    const kept = page.getByRole("treeitem", { name: /^kept/ });
    await kept.hover();
    await kept.getByRole("button", { name: "Free" }).click();
    await kept.waitFor({ state: "detached" });
  });

  await t.test("the notebook is exported with its outputs", async () => {
    await page.getByRole("tab", { name: "book.dask.ts" }).click();
    await command("Dask: Export Notebook as HTML");
    await page.getByRole("button", { name: "OK", exact: true }).click();
    const file = join(folder, "book.html");
    await until(() => existsSync(file) && readFileSync(file, "utf8").includes('"totalRows":3000'));
  });

  await t.test("a Parquet file opens from the explorer", async () => {
    await command("View: Close All Editors");
    await page.getByRole("treeitem", { name: "prices.parquet" }).click();
    const frame = await frameWith('.summary:has-text("prices.parquet")');
    await frame.getByRole("cell", { name: "98", exact: true }).waitFor();
  });

  await t.test("outputs return after the window is closed, and are not in the source", async () => {
    await page.reload();
    await editor.openNotebook("book.dask.ts");
    await frameWith(".graph .node");
    assert.equal(await page.locator(".tab.dirty").count(), 0);
    assert.equal(readFileSync(join(folder, "book.dask.ts"), "utf8"), SOURCE);
  });
});
