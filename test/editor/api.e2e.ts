// Runs suite.ts inside a real editor: code-server if there is one, else the VS Code that test-electron downloads.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { downloadAndUnzipVSCode, runTests } from "@vscode/test-electron";
import { build } from "esbuild";
import { cannotRun, CHROMIUM, CODE_SERVER, ROOT } from "./programs.ts";

function writeLauncher() {
  const path = join(ROOT, ".cache/code-server-launcher");
  const script = '#!/bin/sh\ncd "$(dirname "$0")/.." && exec node --import tsx test/editor/launcher.ts "$@"\n';
  writeFileSync(path, script, { mode: 0o755 });
  return path;
}

test("the extension in a real editor", async (t) => {
  let vscodeExecutablePath;
  try {
    vscodeExecutablePath = CODE_SERVER && CHROMIUM ? writeLauncher() : await downloadAndUnzipVSCode();
  } catch (error) {
    return cannotRun(
      t,
      `Install code-server and Chromium: they were not found, and VS Code could not be had (${error}).`,
    );
  }
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "dask-ts-suite-")));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  const extensionTestsPath = join(ROOT, ".cache/suite.cjs");
  const entryPoints = [join(import.meta.dirname, "suite.ts")];
  await build({ entryPoints, outfile: extensionTestsPath, bundle: true, platform: "node", external: ["vscode"] });
  await runTests({ vscodeExecutablePath, extensionDevelopmentPath: ROOT, extensionTestsPath, launchArgs: [folder] });

  const results: [name: string, failure: string | null][] = JSON.parse(
    readFileSync(join(folder, "results.json"), "utf8"),
  );
  assert.ok(results.length > 0);
  for (const [name, failure] of results) await t.test(name, () => assert.ok(failure === null, failure ?? ""));
});
