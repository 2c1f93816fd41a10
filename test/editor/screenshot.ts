// Runs a notebook in the packaged VSIX, prints its outputs and saves a picture. It fails if a cell does.
import { basename, dirname, resolve } from "node:path";
import { parseArgs } from "node:util";
import { openInstalled, runAll } from "./installed.ts";

const USAGE = "npm run screenshot -- NOTEBOOK PICTURE.png [--light] [--height PIXELS]";
const WIDTH = 1100;
/** The editor draws only the cells that are in view. */
const TALL = 4000;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { light: { type: "boolean" }, height: { type: "string" } },
});
if (positionals.length !== 2) throw new Error(`Usage: ${USAGE}`);
const [notebook, path] = positionals.map((name) => resolve(name));

const editor = await openInstalled(dirname(notebook), { viewport: { width: WIDTH, height: TALL } });
try {
  const { page, outputs } = editor;
  if (values.light) await page.emulateMedia({ colorScheme: "light" });
  await editor.command("View: Toggle Primary Side Bar Visibility");
  await editor.openNotebook(basename(notebook));
  const { failed } = await runAll(editor);
  // Outputs are drawn a moment after their cells end.
  await page.waitForTimeout(1500);
  await outputs.getByText("Laying out…").first().waitFor({ state: "detached" });
  console.log((await outputs.locator(".output").allInnerTexts()).filter(Boolean).join("\n"));

  const rows = page.locator(".cell-list-container .monaco-list-row");
  const bottoms = await rows.evaluateAll((cells) => cells.map((cell) => cell.getBoundingClientRect().bottom));
  const height = Number(values.height ?? Math.ceil(Math.max(...bottoms)) + 40);
  await page.mouse.move(0, 0);
  await page.setViewportSize({ width: WIDTH, height });
  await page.waitForTimeout(1000);
  await page.screenshot({ path });
  process.exitCode = failed > 0 ? 1 : 0;
} finally {
  await editor.close();
}
