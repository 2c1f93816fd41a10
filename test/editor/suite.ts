// Runs in the editor's extension host, against real kernels. api.e2e.ts reports the results.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import { VIEW_MIME } from "../../kernel/base/views.ts";
import { DEBUG_TESTS } from "./debug-suite.ts";
import { LANGUAGE_TESTS } from "./language-suite.ts";
import { ended, executeCommand, folder, open, openFile, replace, runCell, start, textOf } from "./notebooks.ts";
import { isAlive, until } from "./until.ts";

const TESTS: Record<string, () => Promise<void>> = {
  async "saving changes only what was edited"() {
    const source = "\ufeff// %% title \r\n1\r\n\r\n\r\n// %% [markdown]\r\n//# é\r\n// %%\r\nold\r\n";
    const notebook = await openFile(source);
    const languages = notebook.getCells().map(({ document }) => document.languageId);
    assert.deepEqual(languages, ["dask-ts", "markdown", "dask-ts"]);
    await runCell(notebook, 0);
    assert.equal(notebook.isDirty, false);
    await replace(notebook.cellAt(2), "fresh");
    await notebook.save();
    assert.equal(readFileSync(notebook.uri.fsPath, "utf8"), source.replace("old", "fresh"));
  },

  async "a file that is not UTF-8 is refused"() {
    await assert.rejects(openFile(Buffer.from("// %%\n'caf\xe9'\n", "latin1")), /not UTF-8/);
  },

  async "variables last across cells, and each notebook has its own"() {
    const notebook = await open("const n: number = await Promise.resolve(20);", "n + 1");
    await start(notebook, 0, 2);
    assert.equal(await ended(notebook.cellAt(1)), "21");
    assert.equal(notebook.cellAt(1).executionSummary?.executionOrder, 2);
    assert.match(await runCell(await open("typeof n"), 0), /undefined/);
  },

  async "a lazy collection is shown as a view"() {
    const notebook = await open('import { da } from "dask-ts";\nda.ones([10, 10])');
    await runCell(notebook, 0);
    const mimes = notebook.cellAt(0).outputs[0].items.map(({ mime }) => mime);
    assert.deepEqual(mimes, [VIEW_MIME, "text/plain"]);
  },

  async "output that comes after the cell's end, or past the console, is shown"() {
    const notebook = await open(
      'import { writeSync } from "node:fs";\nvoid setTimeout(() => writeSync(1, "late"), 300);',
    );
    await runCell(notebook, 0);
    await until(() => textOf(notebook.cellAt(0)) === "late" && notebook.cellAt(0).executionSummary?.success);
  },

  async "a flood of output from another process is cut with a note"() {
    const notebook = await open(`import { spawn } from "node:child_process";
      spawn(process.execPath, ["-e", "for (let i = 0; i < 20000; i++) console.log('x'.repeat(999))"], { stdio: "inherit" });
      await new Promise(() => {});`);
    void start(notebook, 0);
    const lastText = () => Buffer.from(notebook.cellAt(0).outputs.at(-1)?.items[0].data ?? []).toString();
    await until(() => /not shown/.test(lastText().slice(-300)));
    await executeCommand("notebook.interruptExecution", notebook.uri);
    assert.ok((await ended(notebook.cellAt(0))).length < 8_001_000);
    assert.match(lastText(), /Stopped/);
  },

  async "an error names and marks its line, and cancels the queue"() {
    const notebook = await open("1", '1;\nthrow new Error("boom");', "3");
    await start(notebook, 0, 3);
    assert.match(await ended(notebook.cellAt(1)), /boom.*cell 2, line 2/s);
    const marks = () => vscode.languages.getDiagnostics(notebook.cellAt(1).document.uri);
    assert.equal(marks()[0].range.start.line, 1);
    assert.equal(textOf(notebook.cellAt(2)), "");
    await replace(notebook.cellAt(1), "2");
    await until(() => marks().length === 0);
    assert.equal(await runCell(notebook, 2), "3");
  },

  async "Stop ends an endless loop, cancels the queue and keeps variables"() {
    const notebook = await open('const kept = 7; console.log("looping"); for (;;);', "kept");
    void start(notebook, 0, 2);
    await until(() => textOf(notebook.cellAt(0)).includes("looping"));
    await executeCommand("notebook.interruptExecution", notebook.uri);
    assert.match(await ended(notebook.cellAt(0)), /Stopped/);
    assert.equal(textOf(notebook.cellAt(1)), "");
    assert.equal(await runCell(notebook, 1), "7");
  },

  async "Restart ends a running cell and its process, and clears variables"() {
    const notebook = await open("const gone = 1; console.log(String(process.pid)); for (;;);", "typeof gone");
    void start(notebook, 0);
    const pid = await until(() => parseInt(textOf(notebook.cellAt(0))));
    await executeCommand("dask-ts.restartKernel");
    assert.equal(isAlive(pid), false);
    assert.match(await runCell(notebook, 1), /undefined/);
  },

  async "a crashed kernel says so and starts again"() {
    const notebook = await open('process.kill(process.pid, "SIGKILL")', "1 + 1");
    assert.match(await runCell(notebook, 0), /crashed/);
    assert.equal(await runCell(notebook, 1), "2");
  },

  async "a Node that cannot start names the setting"() {
    const settings = vscode.workspace.getConfiguration("dask-ts");
    const notebook = await open("1");
    await settings.update("nodePath", join(folder, "no-node"), true);
    const output = await runCell(notebook, 0).finally(() => settings.update("nodePath", undefined, true));
    assert.match(output, /could not start.*dask-ts\.nodePath/);
    assert.equal(await runCell(notebook, 0), "1");
  },

  async "closing a notebook ends its kernel and what that started"() {
    const notebook = await open(`import { spawn } from "node:child_process";
      console.log(process.pid + " " + spawn(process.execPath, ["-e", "setTimeout(() => {}, 60000)"]).pid)`);
    const pids = (await runCell(notebook, 0)).split(" ").map(Number);
    assert.deepEqual(pids.map(isAlive), [true, true]);
    await executeCommand("workbench.action.closeActiveEditor");
    await until(() => !pids.some(isAlive));
  },

  async "a moved notebook runs in its new folder"() {
    const notebook = await open("console.log(process.pid + process.cwd())");
    const pid = parseInt(await runCell(notebook, 0));
    const target = vscode.Uri.file(join(folder, "elsewhere/moved.dask.ts"));
    const edit = new vscode.WorkspaceEdit();
    edit.renameFile(notebook.uri, target);
    await vscode.workspace.applyEdit(edit);
    const moved = await until(() => vscode.workspace.notebookDocuments.find(({ uri }) => uri.path === target.path));
    await vscode.window.showNotebookDocument(moved);
    assert.match(await runCell(moved, 0), /elsewhere\n$/);
    await until(() => !isAlive(pid));
  },

  async "a notebook reopens as text, and back"() {
    await open("1");
    const shown = () => vscode.window.tabGroups.activeTabGroup.tabs.map(({ input }) => input);
    await executeCommand("dask-ts.reopenAsText");
    await until(() => shown().length === 1 && shown()[0] instanceof vscode.TabInputText);
    await until(() => vscode.window.activeTextEditor?.document.languageId === "typescript");
    await executeCommand("dask-ts.openAsNotebook");
    await until(() => shown().length === 1 && shown()[0] instanceof vscode.TabInputNotebook);
  },

  async "a new notebook runs in the workspace's folder"() {
    await executeCommand("dask-ts.newNotebook");
    const { notebook } = await until(() => vscode.window.activeNotebookEditor);
    assert.match(notebook.uri.toString(), /^untitled:.*\.dask\.ts$/);
    await replace(notebook.cellAt(1), "console.log(await da.ones([3]).sum().compute() + process.cwd())");
    await start(notebook, 0, 2);
    assert.equal(await ended(notebook.cellAt(1)), `3${folder}\n`);
  },
};

export async function run() {
  const results = [];
  for (const [name, test] of Object.entries({ ...TESTS, ...LANGUAGE_TESTS, ...DEBUG_TESTS })) {
    if (!new RegExp(process.env.SUITE_PATTERN ?? "").test(name)) continue;
    results.push([
      name,
      await test().then(
        () => null,
        (error) => String(error.stack ?? error),
      ),
    ]);
    while (vscode.window.tabGroups.activeTabGroup.activeTab) {
      await executeCommand("workbench.action.revertAndCloseActiveEditor");
    }
  }
  writeFileSync(join(folder, "results.json"), JSON.stringify(results));
}
