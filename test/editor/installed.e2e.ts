// What a user sees of the packaged VSIX, in code-server and Chromium.
import assert from "node:assert/strict";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import type { ServerOptions } from "./code-server.ts";
import { openInstalled, runAll } from "./installed.ts";
import { cannotRun, CHROMIUM, CODE_SERVER } from "./programs.ts";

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
