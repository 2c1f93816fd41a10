// Stands in for the VS Code executable, so that @vscode/test-electron runs its suite in code-server.
import { parseArgs } from "node:util";
import { startCodeServer } from "./code-server.ts";

const { values, positionals } = parseArgs({ strict: false });
const server = await startCodeServer();
try {
  const remote = (name: string) => [name, `vscode-remote://${server.address.host}${encodeURI(String(values[name]))}`];
  const payload = JSON.stringify(["extensionDevelopmentPath", "extensionTestsPath"].map(remote));
  let finish: (code: number) => void;
  const finished = new Promise<number>((resolve) => (finish = resolve));
  await server.page.exposeFunction("codeAutomationExit", (code: number) => finish(code));
  await server.page.exposeFunction("codeAutomationLog", (type: string, parts: unknown[]) => {
    if (type === "error") console.error(...parts);
  });
  await server.open({ folder: positionals[0], payload });
  setTimeout(() => finish(124), 900_000).unref();
  process.exitCode = await finished;
} finally {
  await server.close();
}
