// The packaged VSIX in code-server, on a real Dask cluster.
import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { openInstalled, runAll, VSIX } from "../editor/installed.ts";
import { cannotRun, CHROMIUM, CODE_SERVER } from "../editor/programs.ts";
import { makeFolder } from "../support/folder.ts";
import { needsPackage } from "../support/python.ts";
import { startCluster } from "./cluster.ts";

const SOURCE = `import { da } from "dask-ts";
const kept = await da.random.uniform({ size: [2000, 2000], chunks: 1000 }).persist();
kept
`;

test(
  "the editor runs on the cluster that is picked, shows it, and frees its blocks",
  needsPackage("distributed"),
  async (t) => {
    if (!CODE_SERVER || !CHROMIUM || !existsSync(VSIX))
      return cannotRun(t, "Install code-server and Chromium, and run `npm run package`.");
    const cluster = await startCluster("dask");
    t.after(cluster.stop);
    const folder = makeFolder("dask-ts-cluster-").path;
    writeFileSync(join(folder, "book.dask.ts"), SOURCE);
    const editor = await openInstalled(folder);
    t.after(editor.close);
    const { page, command, frameWith } = editor;
    const statusSays = (text) => page.locator(".statusbar-item", { hasText: `${cluster.address} · ${text}` }).waitFor();

    await editor.openNotebook("book.dask.ts");
    await editor.chooseCluster(cluster.address);
    await statusSays("not connected");
    assert.deepEqual(await runAll(editor), { failed: 0 });
    await statusSays("2 workers · 30.");

    const outputs = await frameWith(".summary");
    await outputs.getByRole("button", { name: "Preview" }).click();
    await outputs.getByText("Block [0, 0] of shape [1000, 1000]").waitFor();

    await command("Dask: Show Dashboard");
    const dashboard = await frameWith('.cluster a:has-text("Dask\'s dashboard")');
    assert.equal(await dashboard.locator(".cluster tr").count(), 2);

    await command("Explorer: Focus on Dask Variables View");
    const kept = page.getByRole("treeitem", { name: /^kept/ });
    await kept.hover();
    await kept.getByRole("button", { name: "Free" }).click();
    await statusSays("2 workers · 0 B");
  },
);
