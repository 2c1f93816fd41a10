// A private code-server on loopback with a Chromium page, both kept from the network and removed afterwards.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { codeServerCommand, launchChromium } from "./programs.ts";

export interface ServerOptions {
  vsix?: string;
  /** With trust on, a folder opens in Restricted Mode. */
  trust?: boolean;
  viewport?: { width: number; height: number };
}

const SETTINGS = {
  "chat.disableAIFeatures": true,
  "extensions.autoCheckUpdates": false,
  "files.autoSave": "off",
  "git.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "typescript.disableAutomaticTypeAcquisition": true,
  "window.autoDetectColorScheme": true,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

export async function startCodeServer({ vsix, trust, viewport = { width: 1280, height: 900 } }: ServerOptions = {}) {
  const home = mkdtempSync(join(tmpdir(), "dask-ts-editor-"));
  mkdirSync(join(home, "data/User"), { recursive: true });
  writeFileSync(join(home, "data/User/settings.json"), JSON.stringify(SETTINGS));
  const folders = ["--user-data-dir", join(home, "data"), "--extensions-dir", join(home, "extensions")];
  // Inside an editor's terminal, its variables would make code-server hand the work to that editor.
  const inherited = Object.entries(process.env).filter(([name]) => !/^(VSCODE_|NODE_TEST_)/.test(name));
  const env = {
    ...Object.fromEntries(inherited),
    XDG_CONFIG_HOME: home,
    XDG_DATA_HOME: home,
    EXTENSIONS_GALLERY: "{}",
  };
  if (vsix) await promisify(execFile)(...codeServerCommand([...folders, "--install-extension", vsix]), { env });

  const flags = ["--auth", "none", "--bind-addr", "127.0.0.1:0", "--disable-telemetry", "--disable-update-check"];
  if (!trust) flags.push("--disable-workspace-trust");
  const browser = await launchChromium();
  const server = spawn(...codeServerCommand([...folders, ...flags]), { env, detached: true });
  const kill = () => void (server.exitCode === null && process.kill(-(server.pid as number), "SIGKILL"));
  process.once("exit", kill);
  const address = await new Promise<URL>((resolve, reject) => {
    let log = "";
    for (const stream of [server.stdout, server.stderr]) {
      stream.on("data", (text) => {
        const found = /HTTP server listening on (\S+)/.exec((log += text));
        if (found) resolve(new URL(found[1]));
      });
    }
    server.on("error", reject).on("exit", () => reject(new Error(`code-server ended:\n${log}`)));
  }).catch(async (error) => {
    await browser.close();
    throw error;
  });
  const page = await browser.newPage({ viewport, colorScheme: "dark" });
  page.setDefaultTimeout(45_000);

  return {
    page,
    address,
    open: (query: Record<string, string>) => page.goto(`${address}?${new URLSearchParams(query)}`),
    async close() {
      await browser.close();
      process.off("exit", kill);
      kill();
      if (server.exitCode === null) await once(server, "exit");
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
