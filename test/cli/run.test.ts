import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { assetPath } from "../../kernel/base/assets.ts";
import { makeFolder } from "../support/folder.ts";

const { path, write } = makeFolder();
const CLI = assetPath("cli.js");

const command = (...args: string[]) =>
  spawnSync(process.execPath, [CLI, ...args], { cwd: path, encoding: "utf8", maxBuffer: 1e8, timeout: 60_000 });

function run(script: string, ...args: string[]) {
  write("sub/job.dask.ts", script);
  return command("run", "sub/job.dask.ts", ...args);
}

function start(script: string) {
  write("long.dask.ts", script);
  return spawn(process.execPath, [CLI, "run", "long.dask.ts"], { cwd: path });
}

test("cells run in order and print their last expressions", () => {
  const script =
    "#!/usr/bin/env x\nconst a = 1;\na\n// %% [markdown]\n// 5\n// %%\nconst a: number = 2;\nconsole.log('b');\n({ a })";
  const { stdout, stderr, status } = run(script);
  assert.deepEqual([stdout, stderr, status], ["1\nb\n{ a: 2 }\n", "", 0]);
});

test("arguments, folders and options reach the script", () => {
  const script = `import { config } from "dask-ts"; import { relative } from "node:path";
    console.log(process.argv.slice(2), relative(".", import.meta.dirname), config.get("scheduler"), config.get("num-workers"))`;
  const { stdout } = run(script, "--scheduler", "sync", "--workers=3", "--", "--help", "--");
  assert.equal(stdout, "[ '--help', '--' ] sub sync 3\n");
});

test("an error names the file's line and the cell, and ends the run", () => {
  const { stdout, stderr, status } = run("// %%\n1\n\n// %%\ntype T = 1\nthrow new Error('no')\n// %%\n2");
  assert.deepEqual([stdout, status], ["1\n", 1]);
  assert.equal(stderr, `Error: no\n    at ${path}/sub/job.dask.ts:6:7, cell 2, line 2\n`);
});

test("late failures and exit codes", () => {
  for (const [script, status, message] of [
    ["process.exitCode = 4", 4, /^$/],
    ["setTimeout(() => { throw new Error('late') }, 10)", 1, /late\n.*job\.dask\.ts:1/],
    ["void Promise.reject(new Error('lost'))", 1, /lost/],
    ["\nawait new Promise(() => {})", 1, /never settle.*\n.*job\.dask\.ts:2/],
    ["process.on('uncaughtException', () => {}); Promise.reject(1); void 0", 0, /^$/],
  ] as const) {
    const result = run(script);
    assert.match(result.stderr, message);
    assert.equal(result.status, status);
  }
});

test("a wrong command line is explained", () => {
  write("ok.ts", "");
  for (const [args, message] of [
    [[], /Name the file/],
    [["rn", "ok.ts"], /"run"/],
    [["run", "gone.ts"], /no file "gone.ts"/],
    [["run", "ok.ts", "x"], /after "--"/],
    [["run", "ok.ts", "--worker", "2"], /--worker/],
    [["run", "ok.ts", "--workers", "2", "--scheduler", "tcp://127.0.0.1:1"], /--workers counts/],
    [["run", "ok.ts", "--workers", "two"], /--workers must be.*two/],
    [["run", "ok.ts", "--scheduler", "thread"], /"threads"/],
  ] as const) {
    const { stderr, status } = command(...args);
    assert.match(stderr, message);
    assert.equal(status, 2);
  }
});

test("help and version", () => {
  assert.match(command("--help").stdout, /^Usage: dask-ts run FILE/);
  assert.match(command("--version").stdout, /^\d+\.\d+\.\d+\n$/);
});

test("no output is lost at exit", () => {
  assert.equal(run("console.log('x'.repeat(5e6)); process.exit(0)").stdout.length, 5e6 + 1);
});

test("a closed pipe ends the run quietly", async () => {
  const child = start("for (;;) console.log('y')");
  await once(child.stdout, "data");
  child.stdout.destroy();
  const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, "exit")]);
  assert.deepEqual([stderr, status], ["", 141]);
});

test("Ctrl-C ends an endless loop", async () => {
  const child = start("console.log('go'); for (;;);");
  await once(child.stdout, "data");
  child.kill("SIGINT");
  assert.equal((await once(child, "exit"))[1], "SIGINT");
});

test("Ctrl-C lets a writer clean up, and ends a task that is stuck on the script's own thread", async () => {
  const script = (scheduler: string) => `import { dd } from "dask-ts";
    const stuck = (row) => { if (row.a === 1) return true; console.log("go"); for (;;); };
    await dd.fromColumns({ a: [1, 2] }, { npartitions: 2 }).filter(stuck).toParquet("${scheduler}/out", { scheduler: "${scheduler}", numWorkers: 1 })`;
  for (const [scheduler, ending] of [
    ["threads", [130, null]],
    ["sync", [null, "SIGINT"]],
  ] as const) {
    write(`${scheduler}/kept`, "");
    const child = start(script(scheduler));
    await once(child.stdout, "data");
    child.kill("SIGINT");
    assert.deepEqual(await once(child, "exit"), ending);
  }
  assert.deepEqual(readdirSync(`${path}/threads`), ["kept"]);
});

test("a script that used the workers ends by itself", () => {
  const { stdout, status } = run(`import { delayed } from "dask-ts";
    await delayed(() => (console.log("on a worker"), 3))().compute()`);
  assert.deepEqual([stdout, status], ["on a worker\n3\n", 0]);
});

test("workers may be ended at any moment of their start", () => {
  const { stdout, stderr, status } = run(`import { setTimeout } from "node:timers/promises";
    import { Client } from "dask-ts";
    async function startAndEnd(wait) {
      const client = await Client.local({ nWorkers: 2 });
      const start = performance.now();
      await wait(client);
      const ms = performance.now() - start;
      await client.close();
      return ms;
    }
    const whole = await startAndEnd((client) => client.submit(() => 0).result());
    for (let step = 0; step < 40; step++) await startAndEnd(() => setTimeout((whole * step) / 40));
    console.log("done");`);
  assert.deepEqual([stdout, stderr, status], ["done\n", "", 0]);
});
