// Finds the programs that editor and view tests drive.
import { existsSync, realpathSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import type { TestContext } from "node:test";
import { chromium } from "playwright-core";

export const ROOT = resolve(import.meta.dirname, "../..");

function findProgram(variable: string, names: string[]) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return process.env[variable] || names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

export const CHROMIUM = findProgram("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]);
export const CODE_SERVER = findProgram("CODE_SERVER", ["code-server"]);

/** conda's wrapper splits arguments at spaces and takes the first Node on PATH, so its own Node and script are used. */
export function codeServerCommand(args: string[]): [string, string[]] {
  if (!CODE_SERVER) throw new Error("code-server was not found. Put it on PATH, or name it in CODE_SERVER.");
  const bin = dirname(realpathSync(CODE_SERVER));
  const entry = join(bin, "../share/code-server/out/node/entry.js");
  return existsSync(entry) ? [join(bin, "node"), [entry, ...args]] : [CODE_SERVER, args];
}

export function launchChromium() {
  if (!CHROMIUM) throw new Error("Chromium was not found. Put it on PATH, or name it in CHROMIUM.");
  const quiet = ["--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update"];
  const args = [
    ...quiet,
    "--disable-sync",
    "--disable-gpu",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ];
  return chromium.launch({ executablePath: CHROMIUM, args });
}

/** Skips a test that cannot run here, and says so where it will be seen. In CI it is a failure. */
export function cannotRun(test: TestContext, reason: string) {
  if (process.env.CI === "true") throw new Error(reason);
  const rule = "!".repeat(100);
  console.error(`\n${rule}\nNOT TESTED: ${test.name}\n${reason}\n${rule}\n`);
  test.skip(reason);
}
