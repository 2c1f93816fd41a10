// Runs a notebook in the packaged VSIX, prints its outputs and saves a picture. It fails if a cell does.
import { basename, dirname, resolve } from "node:path";
import { parseArgs } from "node:util";
import { openInstalled, runAll } from "./installed.ts";
import { until } from "./until.ts";

const USAGE = "npm run screenshot -- NOTEBOOK PICTURE.png [--light] [--contrast] [--height PIXELS] [--cell NUMBER]";
const WIDTH = 1100;
/** The editor draws only the cells that are in view. */
const TALL = 4000;
const WHEEL_STEP = 50;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    light: { type: "boolean" },
    contrast: { type: "boolean" },
    height: { type: "string" },
    cell: { type: "string" },
  },
});
if (positionals.length !== 2) throw new Error(`Usage: ${USAGE}`);
const [notebook, path] = positionals.map((name) => resolve(name));

const editor = await openInstalled(dirname(notebook), { viewport: { width: WIDTH, height: TALL } });
try {
  const { page, outputs } = editor;
  if (values.light) await page.emulateMedia({ colorScheme: "light" });
  if (values.contrast) await page.emulateMedia({ forcedColors: "active" });
  await editor.command("View: Toggle Primary Side Bar Visibility");
  await editor.openNotebook(basename(notebook));
  const { failed } = await runAll(editor);
  // Outputs are drawn a moment after their cells end.
  await page.waitForTimeout(1500);
  await outputs.getByText("Laying out…").first().waitFor({ state: "detached" });
  console.log((await outputs.locator(".output").allInnerTexts()).filter(Boolean).join("\n"));

  const rows = page.locator(".cell-list-container .monaco-list-row");
  const bottoms = await rows.evaluateAll((cells) => cells.map((cell) => cell.getBoundingClientRect().bottom));
  const height = Number(values.height ?? Math.ceil(Math.max(...bottoms)) + 120);
  await page.setViewportSize({ width: WIDTH, height });
  if (values.cell) await scrollToCell(Number(values.cell));
  await page.mouse.move(0, 0);
  await page.waitForTimeout(1000);
  await page.screenshot({ path });
  process.exitCode = failed > 0 ? 1 : 0;
} finally {
  await editor.close();
}

/** Scrolls until the cell is at the top. The editor moves by a fixed step, however far the wheel turns. */
async function scrollToCell(number: number) {
  const { page } = editor;
  const list = await page.locator(".cell-list-container").boundingBox();
  const row = page.locator(`.cell-list-container .monaco-list-row[data-index="${number - 1}"]`);
  await page.mouse.move((list?.x ?? 0) + 8, (list?.y ?? 0) + 100);
  await until(async () => {
    const [top] = await row.evaluateAll((cells) => cells.map((cell) => cell.getBoundingClientRect().top));
    return top < (list?.y ?? 0) + WHEEL_STEP || page.mouse.wheel(0, WHEEL_STEP);
  });
}
