import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { startKernel } from "./kernel-process.ts";

const kernel = startKernel({ "num-workers": 1, "memory-limit": "1GiB" });
const describe = (expression: string) => kernel.query("describe", { expression });

await kernel.show(`import { col, compute, config, da, dd, delayed } from "dask-ts";
const df = dd.fromRecords([{ a: 1, b: "x" }, { a: 2, b: "y" }, { a: 3, b: "y" }], { npartitions: 3 });
const x = da.ones([100, 10], { chunks: 10 });
let effects = 0;
const effect = () => (effects++, df);
const box = { df, list: [x], get lazy() { return effect(); }, sum: effect };
const trap = new Proxy({}, { get: effect, getPrototypeOf: () => (effect(), null), getOwnPropertyDescriptor: effect });
const sly = { get a() { return effect() && 1; } };`);

test("a pure expression is described", async () => {
  const names = async (expression: string) => (await describe(expression)).columns.map(({ name }) => name);
  assert.deepEqual(await names('box.df.filter(col("a").gt(-1)).assign({ c: col("a").mul(2) })'), ["a", "b", "c"]);
  assert.deepEqual(await names('df.groupby("b").agg({ a: ["min", "max"] })'), ["b", "a_min", "a_max"]);
  assert.equal((await describe("da.sqrt(box.list[0]).sum({ axis: 1 })")).blocks.count, 10);
  assert.equal(await describe("effects"), null);
});

test("an expression that could have effects is refused, and has none", async () => {
  const impure = [
    "effect()",
    "box.lazy",
    "box.sum()",
    "trap.a",
    "df.assign(sly)",
    "df.select(trap)",
    "df.filter(effect)",
  ];
  impure.push(
    "df.compute()",
    "df.head()",
    'df.toCsv("out.csv")',
    "x.persist()",
    "effects++",
    "effects = 1",
    "df; effect()",
  );
  impure.push('df.constructor.constructor("effect()")()', 'config.set({ scheduler: "sync" })', "`${df}`");
  for (const expression of impure) await assert.rejects(describe(expression), /could have effects/, expression);
  await assert.rejects(describe("trap"), /could have effects/);
  await assert.rejects(describe("process"), /not defined/);
  assert.equal(await kernel.show("effects"), "0");
  assert.equal(existsSync(join(kernel.path, "out.csv")), false);
});

test("an urgent query is answered while a cell spins, and leaves it running", async () => {
  const run = kernel.run('console.log("spinning"); for (let i = 0; i >= 0; i = (i + 1) % 9);');
  await kernel.next("stream");
  for (let i = 0; i < 3; i++) assert.equal((await describe("x")).blocks.count, 10);
  kernel.send({ type: "stop" });
  assert.equal((await run).outcome, "stopped");
});

test("settings apply at the start and later, and a wrong one changes nothing", async () => {
  assert.equal((await kernel.query("status")).memoryLimit, 2 ** 30);
  await assert.rejects(kernel.query("configure", { scheduler: "processes", "memory-limit": "lots" }), /memory-limit/);
  await kernel.query("configure", { "memory-limit": "2GiB" });
  const { scheduler, workers, memoryLimit } = await kernel.query("status");
  assert.deepEqual([scheduler, workers, memoryLimit], ["threads", 1, 2 ** 31]);
});

test("the inspector does not tell its address, and closes", async () => {
  const address = new URL(await kernel.query("openDebugger"));
  assert.equal(address.hostname, "127.0.0.1");
  const list = `http://${address.host}/json/list`;
  assert.equal((await fetch(list)).status, 404);
  await kernel.query("closeDebugger");
  await assert.rejects(fetch(list));
  assert.doesNotMatch(kernel.printed(), /ws:|Debugger|For help/);
  assert.equal(await kernel.show("await delayed(() => effects + 1)().compute()"), "1");
});

const WHERE = 'import threads from "node:worker_threads";\n';

test("a debugged cell computes on the kernel's thread, and later cells do not", async () => {
  const code = `${WHERE}await delayed(() => threads.isMainThread)().compute()`;
  assert.equal((await kernel.run(code, "cell")).view.text, "true");
  assert.equal(await kernel.show(code), "false");
});

test("a failed task runs again alone, on its real inputs", async () => {
  const { error } = await kernel.run(`${WHERE}const make = delayed((n) => [n, threads.isMainThread]);
    const check = delayed(function check(input) {
      if (threads.isMainThread) console.log(JSON.stringify(input));
      if (input[0] === 2) throw new Error("two");
    });
    await compute([1, 2, 3].map((n) => check(make(n))))`);
  assert.equal(error.task.name, "check");
  const isIt = new Function("error", `return ${error.task.condition}`);
  assert.deepEqual(
    [new Error("two"), new Error("other")].map((each) => isIt(each)),
    [true, false],
  );
  for (let i = 0; i < 2; i++) {
    const again = await kernel.run("", "task");
    assert.deepEqual([again.printed, again.error.message], ["[2,false]\n", "two"]);
  }
  await kernel.run("1");
  assert.match((await kernel.run("", "task")).error.message, /No failed task/);
});

test("a task that failed before a writer runs again without writing", async () => {
  const { error } = await kernel.run(`${WHERE}await (await df.persist()).filter(() => {
      if (!threads.isMainThread) throw new Error("on a worker");
      return true;
    }).toParquet("parts")`);
  assert.ok(error.task, error.message);
  assert.match((await kernel.run("", "task")).view.text, /did not fail this time/);
  assert.equal(existsSync(join(kernel.path, "parts")), false);
});

test("only the task's own error offers the task", async () => {
  const { error } = await kernel.run('await delayed(() => { throw new Error("a"); })().compute().catch(() => null.b)');
  assert.equal(error.task, undefined);
});

test("classes keep their names", async () => {
  assert.equal(
    await kernel.show("[delayed(1), x, df].map((value) => value.constructor.name).join()"),
    "'Delayed,DaskArray,DataFrame'",
  );
});

test("import.meta resolves, and still travels to workers", async () => {
  const code = '["./a.csv", "fs", "dask-ts"].map((name) => import.meta.resolve(name).split("/").at(-1)).join()';
  assert.equal(await kernel.show(code), "'a.csv,node:fs,library.js'");
  assert.equal(await kernel.show("await delayed(() => import.meta.dirname === process.cwd())().compute()"), "true");
});
