// The editor's own debugger, attached to real kernels.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import * as vscode from "vscode";
import { executeCommand, folder, open, replace, runCell, textOf } from "./notebooks.ts";
import { until } from "./until.ts";

function breakAt(...places: [uri: vscode.Uri, line: number][]) {
  vscode.debug.removeBreakpoints(vscode.debug.breakpoints);
  const locations = places.map(([uri, line]) => new vscode.Location(uri, new vscode.Position(line - 1, 0)));
  vscode.debug.addBreakpoints(locations.map((location) => new vscode.SourceBreakpoint(location)));
}

let lastFrame: number | undefined;

/** Waits for the next pause, and says where it is. */
async function paused() {
  const { session, threadId, frameId } = await until(() => {
    const item = vscode.debug.activeStackItem;
    return item instanceof vscode.DebugStackFrame && item.frameId !== lastFrame && item;
  }, 60_000);
  lastFrame = frameId;
  const [{ source, line }] = (await session.customRequest("stackTrace", { threadId, levels: 1 })).stackFrames;
  return {
    place: `${basename(source.name)}:${line}`,
    show: (expression: string) => session.customRequest("evaluate", { expression, frameId, context: "watch" }),
    ask: (command: string, args = {}) => session.customRequest(command, { threadId, frameId, ...args }),
    /** The answer is an error if the cell ends, and the session with it, before the debugger hears that it resumed. */
    runToEnd: () => void session.customRequest("continue", { threadId }).then(undefined, () => {}),
  };
}

async function pausesAfter(stop, ...commands: string[]) {
  const places = [];
  for (const command of commands) {
    await stop.ask(command);
    stop = await paused();
    places.push(stop.place);
  }
  return { ...stop, places };
}

function debug(command: string, cell: vscode.NotebookCell) {
  lastFrame = undefined;
  return executeCommand(`dask-ts.${command}`, cell);
}

export const DEBUG_TESTS = {
  async "Debug Cell stops in an earlier cell's task and in an imported file, and steps over our code"() {
    const helper = join(folder, "helper.ts");
    writeFileSync(helper, "type N = number;\n\nexport function half(n: N) {\n  const h = n / 2;\n  return h;\n}\n");
    const notebook = await open(
      `import { da, delayed } from "dask-ts";
      import { half } from "./helper.ts";
      const work = delayed((n: number) => {
        const twice = n * 4;
        return half(twice);
      });`,
      "interface Unused {}\nconst x = da.ones([10, 10], { chunks: 5 });\nconst y = x.sum();\nawait work(21).compute()",
    );
    const [earlier, cell] = notebook.getCells();
    await runCell(notebook, 0);
    breakAt([cell.document.uri, 2], [earlier.document.uri, 4], [vscode.Uri.file(helper), 5]);
    const run = debug("debugCell", cell);
    const first = await paused();
    assert.equal(first.place, "Cell 2:2");

    const stepped = await pausesAfter(first, "next", "stepIn");
    assert.deepEqual(stepped.places, ["Cell 2:3", "Cell 2:4"]);
    const listed = async ({ variablesReference }) => (await stepped.ask("variables", { variablesReference })).variables;
    const { scopes } = await stepped.ask("scopes");
    assert.doesNotMatch(scopes.map(({ name }) => name).join(), /dask-ts/);
    const x = (await listed(scopes.find(({ name }) => name === "x, y"))).find(({ name }) => name === "x");
    const facts = (await listed(x)).map(({ name }) => name).join();

    const inside = await pausesAfter(stepped, "continue", "continue");
    assert.deepEqual(inside.places, ["Cell 1:4", "helper.ts:5"]);
    assert.equal((await inside.show("h")).result, "42");
    inside.runToEnd();
    await run;
    await until(() => textOf(cell) === "42" && !vscode.debug.activeDebugSession);
    assert.match(facts, /shape/i);
    assert.doesNotMatch(facts, /expr/);
    assert.match(x.value, /array.*float64/i);
  },

  async "Debug Cell stops on the right line of an edited cell, in a row's function, and can be interrupted"() {
    const notebook = await open("1;\n2;\n3;", "1 + 1");
    const cell = notebook.cellAt(0);
    await runCell(notebook, 0);
    await replace(
      cell,
      `import { dd } from "dask-ts";\nawait dd.fromRecords([{ a: 7 }]).filter((row) => {\n  return row.a > 0;\n}).compute()`,
    );
    breakAt([cell.document.uri, 3]);
    const run = debug("debugCell", cell);
    const stop = await paused();
    assert.deepEqual([stop.place, (await stop.show("row.a")).result], ["Cell 1:3", "7"]);
    await executeCommand("notebook.interruptExecution", notebook.uri);
    await run;
    await until(() => !vscode.debug.activeDebugSession);
    assert.equal(await runCell(notebook, 1), "2");
  },

  async "Debug This Task stops at the throw, with the task's inputs"() {
    breakAt();
    const notebook = await open(`import { compute, delayed } from "dask-ts";
      const check = delayed((n: number) => {
        try { JSON.parse("{"); } catch {}
        if (n === 20) throw new Error("at " + Math.random());
      });
      await compute([1, 2, 3].map((n) => check(delayed(() => n * 10)())))`);
    const cell = notebook.cellAt(0);
    await runCell(notebook, 0);
    const run = debug("debugTask", cell);
    const stop = await paused();
    assert.deepEqual([stop.place, (await stop.show("n")).result], ["Cell 1:4", "20"]);
    stop.runToEnd();
    await run;
    await until(() => /cell 1, line 4/.test(textOf(cell)));
    assert.doesNotMatch(textOf(cell), /Debugger|ws:/);
  },
};
