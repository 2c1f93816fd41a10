import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import type { Duplex } from "node:stream";
import { test } from "node:test";
import { NODE_FLAGS } from "../../extension/kernel-process.ts";
import { assetPath } from "../../kernel/base/assets.ts";
import { makeFolder } from "../support/folder.ts";
import { startKernel } from "./kernel-process.ts";

const { run, show, interrupt, send, write } = startKernel();

const STUCK = "/^(a+)+$/.test('a'.repeat(60) + 'b')";
const ENDLESS = {
  "a loop": "go(); while (true);",
  "a loop that catches": "go(); for (;;) try { for (;;); } catch {}",
  "a loop after an await": "await sleep(1); go(); do {} while (true)",
  "a loop in a timer": "await new Promise(() => setInterval(() => { go(); for (;;); }))",
  "a counting loop in a function": "go(); (() => { for (let i = 0; i < Infinity; i++); })()",
  "a loop of awaits": "go(); for (;;) await null",
  "a loop in a module": "go(); await import('./spin.ts')",
  "a promise": "go(); try { await new Promise(() => {}) } catch {}",
  "an async iterator":
    "go(); for await (const x of { [Symbol.asyncIterator]: () => ({ next: () => new Promise(() => {}) }) });",
  "a regular expression": `go(); ${STUCK}`,
  "a regular expression after an await": `await sleep(1); go(); ${STUCK}`,
  "a regular expression in a timer": `await new Promise(() => setTimeout(() => { go(); ${STUCK} }))`,
  "a stuck finally": `try { go(); await new Promise(() => {}) } finally { ${STUCK} }`,
};

test("set-up", async () => {
  write("spin.ts", "for (;;);");
  const code =
    "const go = () => console.log('go'), sleep = (ms) => new Promise((r) => setTimeout(r, ms)); let went = 0";
  assert.equal((await run(code)).outcome, "ok");
});

for (const [name, code] of Object.entries(ENDLESS)) {
  test(`Stop ends ${name} and keeps the variables`, { timeout: 20_000 }, async () => {
    const { outcome, error } = await interrupt(`const kept = "${name}"; ${code}; went++`);
    assert.deepEqual([outcome, error], ["stopped", undefined]);
    assert.equal(await show("await sleep(1); kept + went"), `'${name}0'`);
  });
}

test("a stopped cell cleans up and does not go on later", async () => {
  await interrupt(`let release, cleaned = false; const gate = new Promise((r) => (release = r));
    async function main() { try { go(); await gate; went++ } finally { cleaned = true } }
    setInterval(() => cleaned && went++); await main()`);
  assert.equal(await show("release(); await sleep(20); [went, cleaned]"), "[ 0, true ]");
});

test("Stop disposes of what `using` holds", async () => {
  await interrupt("let open = true; using held = { [Symbol.dispose]: () => (open = false) }; go(); for (;;);");
  assert.equal(await show("open"), "false");
});

test("Stop with nothing running harms no later cell", async () => {
  send({ type: "stop" });
  send({ type: "stop" });
  assert.equal(await show("await sleep(400); 1"), "1");
});

test("Stop while the kernel starts", async () => {
  const kernel = startKernel();
  const result = kernel.run("for (;;);");
  kernel.send({ type: "stop" });
  assert.equal((await result).outcome, "stopped");
  assert.equal(await kernel.show("1 as number"), "1");
});

test("output before process.exit arrives", async () => {
  const kernel = startKernel();
  await assert.rejects(kernel.run("console.log('last words'); process.exit(3)"), /exit code 3/);
  assert.equal(kernel.printed(), "last words\n");
});

// `KernelProcess` would kill them itself, so this kernel is started without it.
test("closing the pipe ends a busy kernel and its children", { skip: process.platform === "win32" }, async () => {
  const { path, write } = makeFolder();
  const server = createServer().listen(join(path, "s")).unref();
  write("child.cjs", "require('node:net').connect('s'); setTimeout(() => {}, 60_000)");
  const args = [...NODE_FLAGS, assetPath("kernel.js"), "book.dask.ts"];
  const kernel = spawn(process.execPath, args, { cwd: path, detached: true, stdio: ["ignore", 1, 2, "pipe"] });
  const pipe = (kernel.stdio[3] as Duplex).resume();
  const code = "(await import('node:child_process')).spawn(process.execPath, ['child.cjs']); for (;;);";
  pipe.write(`${JSON.stringify({ type: "execute", cell: { id: "cell", number: 1, code } })}\n`);
  const [connection] = await once(server, "connection");
  pipe.end();
  const [[, signal]] = await Promise.all([once(kernel, "exit"), once(connection.resume(), "close")]);
  assert.equal(signal, "SIGKILL");
  server.close();
});
