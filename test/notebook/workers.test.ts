import assert from "node:assert/strict";
import { test } from "node:test";
import { startKernel } from "./kernel-process.ts";

const { run, show, interrupt, write, next, send } = startKernel();

const onWorker = (code: string) => show(`await delayed(${code})().compute()`);

test("a lazy collection is shown without being computed", async () => {
  const { view } = await run(`import { da, dd, delayed, display } from "dask-ts"; da.ones([1e6, 1e6])`);
  assert.equal(view.kind, "summary");
});

test("a computed frame is a table, in order with the console", async () => {
  write("t.csv", "a\n1\n");
  const { messages } = await run("console.log(1); display(await (await dd.readCsv('t.csv')).compute()); 2");
  const outputs = messages.filter(({ type }) => type === "stream" || type === "display");
  assert.deepEqual(
    outputs.map((message) => message.view?.kind ?? message.text),
    ["1\n", "table", "text"],
  );
});

test("functions travel with the variables of earlier and later cells", async () => {
  await show("const base = 1; function total() { return base + later() }");
  await show("enum Size { Big = 10 }\nconst later = () => Size.Big");
  assert.equal(await onWorker("total"), "11");
  await show("const base = 2");
  assert.equal(await onWorker("total"), "12");
});

test("functions travel with imports and all that the compiler adds", async () => {
  write("lib.ts", "import { sep } from 'node:path'; export let calls = 0; export const tag = () => sep + ++calls");
  await show("import * as lib from './lib.ts'");
  const code = `async () => {
    const seen: unknown[] = [lib.tag(), import.meta.filename.endsWith(".dask.ts")];
    { using _ = { [Symbol.dispose]: () => seen.push("end") }; }
    await new Promise((done) => setTimeout(done));
    for await (const os of [import("node:os")]) seen.push(typeof os.EOL);
    return seen }`;
  assert.equal(await onWorker(code), "[ '/1', true, 'end', 'string' ]");
});

test("a task's error names its line and the line that made the task", async () => {
  const { number } = await run("type T = 1\nconst broken = (): T => {\n  return mistyped }");
  const { error } = await run("\nconst task = delayed(broken)();\nawait task.compute()");
  assert.match(error.message, /mistyped is not defined/);
  assert.match(error.stack, new RegExp(`cell ${number}, line 3[^]*cell ${number + 1}, line 2`));
});

test("a task cannot write to a cell's variable", async () => {
  await assert.rejects(show("let sum = 0; await delayed(() => sum++)().compute()"), /sum/);
});

const BUSY = {
  "a task's loop": "await delayed(() => { for (;;); })().compute()",
  "a stuck task": "await delayed(() => /^(a+)+$/.test('a'.repeat(60) + 'b'))().compute()",
  "a single-threaded array": "await da.random.uniform({ size: [1e12] }).max().compute({ scheduler: 'sync' })",
  "a stuck single-threaded task":
    "await delayed(() => /^(a+)+$/.test('a'.repeat(60) + 'b'))().compute({ scheduler: 'sync' })",
};

for (const [name, code] of Object.entries(BUSY)) {
  test(`Stop ends ${name}`, { timeout: 20_000 }, async () => {
    const { outcome, error } = await interrupt(`console.log("go"); ${code}`);
    assert.deepEqual([outcome, error], ["stopped", undefined]);
    assert.equal(await onWorker("() => base"), "2");
  });
}

test("long work shows progress, and stops", { timeout: 20_000 }, async () => {
  const result = run("await da.random.uniform({ size: [1e11] }).max().compute()");
  const { progress } = await next("progress");
  assert.ok(progress.done < progress.total);
  send({ type: "stop" });
  assert.equal((await result).outcome, "stopped");
});

test("a clock is found through a later cell's function and a local module", async () => {
  write("clock.ts", "export const tick = () => Number(process.hrtime.bigint());");
  await show(`import * as clock from "./clock.ts";
    const stamped = dd.fromColumns({ i: [1, 2] }).assign({ a: () => elapsed(), b: () => clock.tick() });`);
  await show("function elapsed() { return performance.now(); }");
  const code = "JSON.stringify((await stamped.compute()).toRecords())";
  assert.equal(await show(code), await show(code));
});
