// Drives the packaged VSIX in code-server as a user does, by keyboard and mouse.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type ServerOptions, startCodeServer } from "./code-server.ts";
import { ROOT } from "./programs.ts";
import { until } from "./until.ts";

export async function openInstalled(folder: string, options: ServerOptions = {}) {
  const { name, version } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  const server = await startCodeServer({ ...options, vsix: join(ROOT, `${name}-${version}.vsix`) });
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
