// Clients and tasks in a real kernel.
import assert from "node:assert/strict";
import { test } from "node:test";
import { startKernel } from "../notebook/kernel-process.ts";

const { run, show, interrupt, send, next } = startKernel();

test("running a client's cell again closes the clients of its earlier run only", async () => {
  await run(
    `import { Client, ProgressBar, db, delayed } from "dask-ts"; const made = [await Client.local({ nWorkers: 1 })];`,
  );
  for (let round = 0; round < 2; round++) {
    const code = "for (const _ of [1, 2]) made.push(await Client.local({ nWorkers: 1, processes: true }));";
    send({ type: "execute", cell: { id: "again", number: 2, code } });
    await next("done");
  }
  const isOpen = "(client) => { try { return client.submit(Number) !== undefined; } catch { return false; } }";
  assert.equal(await show(`made.map(${isOpen}).join()`), "'true,false,false,true,true'");
});

test("a task's output and error reach the cell, with the task's name", async () => {
  const code =
    "await db.range(3, { npartitions: 3 }).map((n) => {\n  if (n < 2) return n;\n  console.log('at', n);\n  throw new Error('last');\n}).compute()";
  const { printed, error } = await run(code);
  assert.deepEqual([printed, error.message, error.location.line], ["at 2\n", "last", 4]);
  assert.match(error.stack, /in task .*map\[2\]/);
});

test("Stop cancels futures, and a progress bar redraws its line", async () => {
  await interrupt(
    "const stuck = made.at(-1).submit(() => { console.log('spinning'); for (;;); }); await stuck.result()",
  );
  assert.equal(await show("stuck.status"), "'cancelled'");
  const { printed } = await run("{ using _ = new ProgressBar().register(); await delayed(Number)(1).compute(); }");
  assert.match(printed, /^\r\[#+\] 100% completed/);
});
