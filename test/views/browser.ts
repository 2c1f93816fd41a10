// Saved pages in Chromium. Any complaint of the page's, a breach of its content policy included, fails the test.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import type { Browser, Page } from "playwright-core";
import { cannotRun, CHROMIUM, launchChromium } from "../editor/programs.ts";

let browser: Promise<Browser> | undefined;
after(async () => (await browser)?.close());

export function browserTest(
  name: string,
  check: (page: Page, open: (file: string) => Promise<unknown>) => Promise<void>,
) {
  test(name, async (t) => {
    if (!CHROMIUM) return cannotRun(t, "Install Chromium, or name it in CHROMIUM.");
    const page = await (await (browser ??= launchChromium())).newPage();
    t.after(() => page.close());
    const problems: string[] = [];
    page.on("console", (message) => problems.push(message.text()));
    page.on("pageerror", (error) => problems.push(`${error}`));
    page.on("request", (request) => /^(file|blob):/.test(request.url()) || problems.push(request.url()));
    await check(page, (file) => page.goto(pathToFileURL(file).href));
    assert.deepEqual(problems, []);
  });
}

/** The text of the file that a button saves. */
export async function savedBy(page: Page, name: string) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name }).click()]);
  return readFileSync(await download.path(), "utf8");
}

export const HOSTILE = '</script><b a="&">';
