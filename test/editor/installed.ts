// Drives the packaged VSIX in code-server as a user does, by keyboard and mouse.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { type ServerOptions, startCodeServer } from "./code-server.ts";
import { ROOT } from "./programs.ts";
import { until } from "./until.ts";

const { name, version } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
export const VSIX = join(ROOT, `${name}-${version}.vsix`);

export async function openInstalled(folder: string, options: ServerOptions = {}) {
  const server = await startCodeServer({ ...options, vsix: VSIX });
  const { page } = server;

  /** Types into Quick Open until it offers `label`, and returns that row. */
  async function offer(query: string, label: string) {
    const row = page
      .locator(".quick-input-list .monaco-list-row")
      .filter({ has: page.getByText(label, { exact: true }) });
    const search = async () => {
      await page.keyboard.press("F1");
      await page.locator(".quick-input-box input").fill(query, { timeout: 3000 });
      await row.first().waitFor({ timeout: 3000 });
      return true;
    };
    await until(() => search().catch(() => page.keyboard.press("Escape")), 60_000);
    return row.first();
  }

  try {
    await server.open({ folder });
    await page.locator(".monaco-workbench").waitFor();
    // A file that is opened before the extension is known opens as text.
    await offer(">Dask: New Notebook", "Dask: New Notebook");
    await page.keyboard.press("Escape");
  } catch (error) {
    await server.close();
    throw error;
  }

  return {
    page,
    close: server.close,
    outputs: page.frameLocator("iframe.webview").frameLocator("#active-frame"),
    command: async (title: string) => (await offer(`>${title}`, title)).click(),
    async openNotebook(file: string) {
      await (await offer(file, file)).click();
      await page.locator(".notebookOverlay .cell-list-container .monaco-list-row:visible").first().waitFor();
    },
    /** The frame of the outputs or the panel in which `selector` shows. */
    frameWith: (selector: string) =>
      until(async () => {
        for (const frame of page.frames().slice(1)) {
          const found = frame.locator(selector).first();
          if (await found.isVisible().catch(() => false)) return frame;
        }
      }, 60_000),
    async chooseCluster(address: string) {
      await (await offer(">Dask: Choose Scheduler", "Dask: Choose Scheduler")).click();
      await page.locator(".quick-input-list").getByText("Cluster…").click();
      await page.getByText("An address such as").waitFor();
      await page.locator(".quick-input-box input").fill(address);
      // The tooltip of what lies under the list would cover the toolbar.
      await page.mouse.move(0, 0);
      await page.keyboard.press("Enter");
    },
    toolbar: (label: string) =>
      page.locator(".notebook-toolbar-container .action-item:visible", { hasText: label }).first(),
  };
}

export type Installed = Awaited<ReturnType<typeof openInstalled>>;

/** Runs every cell and waits for the last. The window must be tall enough to show them all. */
export async function runAll({ page, toolbar }: Installed) {
  await toolbar("Run All").click();
  const count = (...states: string[]) =>
    page
      .locator(`.cell-statusbar-container :is(${states.map((state) => `.codicon-notebook-state-${state}`)}):visible`)
      .count();
  await until(() => count("success", "error"), 60_000);
  await until(async () => !(await count("pending", "executing")) && (await toolbar("Run All").isVisible()), 300_000);
  return { failed: await count("error") };
}

export function hovering(page: Page) {
  const hover = page.locator(".monaco-hover:visible");
  /** The middle of the word, in the last line that has it. A busy editor gives up colouring a line, so its spans are no guide. */
  const middleOf = (word: string) =>
    page
      .locator(".view-line:visible", { hasText: word })
      .last()
      .evaluate((line, word) => {
        const walker = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
        while (walker.nextNode() && !walker.currentNode.textContent.includes(word));
        const range = new Range();
        const start = walker.currentNode.textContent.indexOf(word);
        range.setStart(walker.currentNode, start);
        range.setEnd(walker.currentNode, start + word.length);
        const { x, y, width, height } = range.getBoundingClientRect();
        return [x + width / 2, y + height / 2] as const;
      }, word);
  async function pointAt(text: string, shown: RegExp) {
    await until(async () => {
      await page.mouse.move(0, 0);
      await page.mouse.move(...(await middleOf(text)), { steps: 2 });
      return hover
        .getByText(shown)
        .first()
        .waitFor({ timeout: 4000 })
        .then(
          () => true,
          () => false,
        );
    }, 60_000);
  }
  return { hover, pointAt };
}
