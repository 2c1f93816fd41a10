import assert from "node:assert/strict";
import { appendFileSync, existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { inspect } from "node:util";
import { asCompleted, CancelledError, Client, da, db, delayed, wait } from "dask-ts";

const folder = mkdtempSync(join(tmpdir(), "dask-ts-test-"));
after(() => rmSync(folder, { recursive: true }));

let files = 0;
const newPath = () => join(folder, String(files++));
const add = (a, b) => a + b;
const spin = () => {
  for (;;);
};

/** A task that ends when the test says so. */
function gate(client) {
  const path = newPath();
  const future = client.submit(async () => {
    while (!existsSync(path)) await setTimeout(5);
    return 1;
  });
  return { future, open: () => appendFileSync(path, "") };
}

async function until(holds) {
  for (const deadline = Date.now() + 60_000; !holds(); await setTimeout(20))
    assert.ok(Date.now() < deadline, String(holds));
}

for (const processes of [false, true]) {
  describe(processes ? "processes" : "threads", () => {
    let client;
    before(async () => (client = await Client.local({ nWorkers: 2, processes, resources: { gpu: 1 } })));
    after(() => client.close());

    test("futures feed futures and delayed calls, and collections become futures", async () => {
      const { future, open } = gate(client);
      const nested = client.submit(({ list }) => list[0] + 1, { list: [future] });
      const lazy = delayed(add)(nested, 10).compute();
      assert.deepEqual([future.status, nested.status], ["pending", "pending"]);
      open();
      const [sum, items] = client.compute([da.ones([5]).sum(), db.range(2)]);
      assert.deepEqual(await client.gather({ nested, more: [sum, items, "plain"] }), {
        nested: 2,
        more: [5, [0, 1], "plain"],
      });
      assert.equal(await lazy, 12);
    });

    test("a call sees its variables and arguments as they were when it was submitted", async () => {
      const { future, open } = gate(client);
      let offset = 10;
      const list = [1];
      const late = client.submit((first, items) => first + items.length + offset, future, list);
      offset = 20;
      list.push(2);
      open();
      assert.equal(await late.result(), 12);
    });

    test("an error reaches its readers, however many, and no other future", async () => {
      const [good, bad] = client.map((n) => n || assert.fail(new RangeError("zero")), [1, 0]);
      let last = bad;
      for (let depth = 0; depth < 300; depth++) last = client.submit(add, last, good);
      await assert.rejects(last.result(), RangeError);
      await assert.rejects(client.gather([good, bad]), /zero/);
      assert.deepEqual([await client.gather([good, bad, last], { errors: "skip" }), last.status], [[1], "error"]);
    });

    test("cancel ends an endless loop and its readers, and restart every pending future", async () => {
      const stuck = client.submit(spin);
      const reader = client.submit(add, stuck, 1);
      await stuck.cancel();
      await assert.rejects(reader.result(), CancelledError);
      const kept = await client.scatter(new Float64Array(1e5).fill(2));
      const many = client.map(spin, [1, 2, 3]);
      await client.restart();
      assert.deepEqual(
        many.map((future) => future.status),
        ["cancelled", "cancelled", "cancelled"],
      );
      assert.equal(await client.submit((values) => values[9], kept).result(), 2);
    });

    test("resources bound what runs at once, and priorities order what waits", async () => {
      const log = newPath();
      const onGpu = (priority) => client.options({ resources: { gpu: 1 }, priority });
      const { future, open } = gate(onGpu(0));
      const waiting = [1, 3, 2].map((priority) => onGpu(priority).submit(() => appendFileSync(log, `${priority}`)));
      assert.deepEqual(client.availableResources(), { CPU: 1, gpu: 0 });
      assert.equal(await client.submit(add, 1, 2).result(), 3);
      assert.equal((await wait([future, ...waiting, client.submit(add, 1, 1)], { count: 1 })).notDone.length, 4);
      open();
      await wait(waiting);
      assert.deepEqual([readFileSync(log, "utf8"), client.availableResources()], ["321", { CPU: 2, gpu: 1 }]);
      assert.throws(() => client.options({ resources: { gpu: 2 } }).submit(add), /never start/);
      assert.throws(() => client.options({ resources: { GPU: 1 } }).submit(add), /"gpu"/);
    });

    test("retries, pure calls and asCompleted", async () => {
      const tries = newPath();
      const flaky = () => (appendFileSync(tries, "x"), readFileSync(tries).length % 3 === 0 || assert.fail("again"));
      assert.equal(await client.options({ retries: 2 }).submit(flaky).result(), true);
      await assert.rejects(delayed(flaky, { retries: 1 })().compute(), /again/);
      const pure = client.options({ pure: true });
      assert.equal(pure.submit(add, 1, 2), pure.submit(add, 1, 2));
      assert.notEqual(client.submit(add, 1, 2), client.submit(add, 1, 2));

      const seen = [];
      const futures = asCompleted([client.submit(add, 0, 1)]);
      for await (const future of futures)
        if (seen.push(await future.result()) < 3) futures.add(client.submit(add, future, 1));
      assert.deepEqual(seen, [1, 2, 3]);
    });

    test("a loop over asCompleted that is left early leaves the rest to the next", async () => {
      const futures = client.map((n) => n, [1, 2, 3]);
      await wait(futures);
      const [ended, seen] = [asCompleted(futures), []];
      for await (const future of ended) if (seen.push(future)) break;
      for await (const future of ended) seen.push(future);
      assert.deepEqual(await client.gather(seen), [1, 2, 3]);
    });

    test("bad options and lists are refused", async () => {
      assert.throws(() => client.map((n) => n, 3), /lists of the same length/);
      assert.throws(() => client.options({ resources: { gpu: "1" } }), /amount of "gpu"/);
      assert.throws(() => client.options({ resources: ["gpu"] }), /plain object/);
      assert.throws(() => client.options({ pure: "no" }), /true or false/);
      await assert.rejects(wait([], { count: "all" }), /count/);
      await assert.rejects(client.submit(() => 1).result({ timeout: 1 }), /timeout/);
    });

    test("an actor keeps its state and the order of its calls, until its worker ends", async () => {
      class Log {
        #entries;
        constructor(first) {
          this.#entries = [first];
        }
        async add(entry) {
          return [...(this.#entries = [...this.#entries, entry ?? assert.fail("nothing")])];
        }
        quit = () => process.exit();
      }
      const log = await client.actor(Log, "start");
      const { future, open } = gate(client);
      const calls = [log.add(future), log.add(null), log.add(2)];
      open();
      assert.deepEqual(await client.gather(calls, { errors: "skip" }), [
        ["start", 1],
        ["start", 1, 2],
      ]);
      const late = gate(client);
      const [first, dropped, last] = [log.add(late.future), log.add("dropped"), log.add(3)];
      await dropped.cancel();
      late.open();
      assert.deepEqual((await client.gather([first, last]))[1], ["start", 1, 2, 1, 3]);
      for (const start of [() => client.submit((own) => own.add(1), log), () => client.submit(() => log.add(1))])
        await assert.rejects(async () => start().result(), /method of an actor.*pass its future/);
      await assert.rejects(log.quit().result(), /actor is gone/);
      await log[Symbol.asyncDispose]();
      assert.throws(() => log.add(1), /ended/);
    });

    test("a future that nothing can reach frees its memory", async () => {
      await wait(client.map((length) => new Uint8Array(length), [40e6, 40e6]));
      assert.match(inspect(client), /Workers +2[^]*Memory +7\d.* MiB/);
      await until(() => !/Memory +\d\d.* MiB of/.test(inspect(client)));
    });
  });
}

test("a closed client takes no more work, and is no longer the default", async () => {
  const client = await Client.local({ nWorkers: 1, processes: true });
  const pid = delayed(() => globalThis.process.pid);
  assert.notEqual(await pid().compute(), process.pid);
  await client.close();
  assert.equal(await pid().compute(), process.pid);
  assert.throws(() => client.submit(add, 1, 2), /closed/);
});
