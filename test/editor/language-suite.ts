// Hovers, IntelliSense and settings, as the editor asks for them.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import { executeCommand, folder, open, replace, runCell, start, textOf } from "./notebooks.ts";
import { until } from "./until.ts";

/** Asks a provider at the end of the first `text` in the cell. */
function ask(provider: string, { document }: vscode.NotebookCell, text: string, ...more: unknown[]) {
  const position = document.positionAt(document.getText().indexOf(text) + text.length);
  return executeCommand(`vscode.execute${provider}Provider`, document.uri, position, ...more);
}

async function hoverText(cell: vscode.NotebookCell, text: string) {
  const hovers: vscode.Hover[] = await ask("Hover", cell, text);
  return hovers.flatMap(({ contents }) => contents.map(({ value }) => value)).join("\n");
}

async function completed(cell: vscode.NotebookCell, text: string) {
  const { items } = await ask("CompletionItem", cell, text);
  return items.map(({ label }) => label.label ?? label);
}

export const LANGUAGE_TESTS = {
  async "IntelliSense knows dask-ts and the other cells"() {
    const first = 'import { da } from "dask-ts";\nimport { join } from "node:path";\nconst grid = da.ones([3]);';
    const notebook = await open(first, "grid.summ( 1 );\njoin(");
    const [declaring, using] = notebook.getCells();
    const problems = (cell) => vscode.languages.getDiagnostics(cell.document.uri).map(({ message }) => message);
    await until(() => problems(using).some((message) => /'summ' does not exist/.test(message)), 90_000);
    assert.deepEqual(problems(declaring), []);
    const members = await completed(using, "grid.");
    assert.ok(members.includes("sum") && !members.includes("expr"));
    assert.match(await hoverText(using, "gr"), /const grid: (?!any)/);
    assert.match((await ask("SignatureHelp", using, "join(")).signatures[0].label, /paths: string\[\]/);
    assert.equal((await ask("Definition", using, "gr"))[0].uri.toString(), declaring.document.uri.toString());
    assert.equal((await ask("Reference", using, "gr")).length, 2);

    await vscode.workspace.applyEdit(await ask("DocumentRename", using, "gr", "ones"));
    assert.match(declaring.document.getText() + using.document.getText(), /const ones.*ones\.summ/s);
    const options = { tabSize: 2, insertSpaces: true };
    assert.ok((await executeCommand("vscode.executeFormatDocumentProvider", using.document.uri, options)).length > 0);
    await replace(using, "read");
    await until(() => problems(using).join() === "Cannot find name 'read'.");
    assert.ok((await completed(using, "read")).includes("read-csv"));
  },

  async "hovers and columns come from the kernel, also while a cell runs"() {
    writeFileSync(join(folder, "shop.csv"), "unit price,[x](command:y)\n1,a\n");
    const notebook = await open(
      'import { col, da, dd } from "dask-ts";\nconst df = await dd.readCsv("shop.csv");',
      'console.log("looping"); for (;;);',
      'df.filter(col(""));\ndf.col("unit price");\nda.ones([1e6], { chunks: 10 });',
    );
    assert.ok((await completed(notebook.cellAt(0), 'readCsv("')).includes("shop.csv"));
    await runCell(notebook, 0);
    void start(notebook, 1);
    await until(() => textOf(notebook.cellAt(1)).includes("looping"));
    const cell = notebook.cellAt(2);
    const frame = await hoverText(cell, "d");
    assert.match(frame, /unit price.*int64/);
    assert.doesNotMatch(frame, /command:y/);
    assert.match(await hoverText(cell, "df.c"), /\*\*Series/);
    assert.match(await hoverText(cell, "da.o"), /⚠.*image\/svg/s);
    assert.ok((await completed(cell, 'col("')).includes("unit price"));
  },

  async "a kernel follows the settings"() {
    const settings = vscode.workspace.getConfiguration("dask-ts");
    const notebook = await open(
      'import { config } from "dask-ts";\nconfig.get("scheduler") + config.get("memory-limit")',
    );
    await settings.update("memoryLimit", "3GiB", true);
    assert.equal(await runCell(notebook, 0), "'threads3GiB'");
    await settings.update("scheduler", "processes", true);
    await settings.update("memoryLimit", undefined, true);
    assert.match(await runCell(notebook, 0), /^'processes\d+'$/);
    await settings.update("scheduler", undefined, true);
  },
};
