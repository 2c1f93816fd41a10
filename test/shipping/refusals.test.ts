import assert from "node:assert/strict";
import { test } from "node:test";
import { compute, delayed } from "dask-ts";
import { collect, server } from "./fixtures/counter.ts";

const options = { scheduler: "threads", numWorkers: 1 } as const;
const run = (fn, ...args) => delayed(fn)(...args).compute(options);

test("what cannot travel is named, with the path to it", async () => {
  const app = { pool: [server] };
  const query = () => app.pool.length;
  const main = () => query();
  await assert.rejects(run(main), /`app\.pool\[0\]`, which query uses, reached through `query` in main.*Server/);

  class Secret {
    #value = 1;
    read = Number(this.#value);
  }
  const cases = [
    [new Secret(), /#private/],
    [Promise.resolve(), /Await it/],
    [new WeakMap(), /WeakMap/],
    [new Proxy({}, {}), /Proxy/],
    [[1].values(), /iterator/],
    [delayed(1), /lazy .*argument/],
    [setTimeout(() => {}), /Node|thread/],
  ] as const;
  for (const [culprit, why] of cases) {
    await assert.rejects(
      run(() => culprit),
      (error: Error) => /`culprit/.test(error.message) && why.test(error.message),
    );
  }
  await assert.rejects(
    run(() => ({ inner: new WeakSet() })),
    /\.inner.*WeakSet/,
  );
});

test("an arrow function's this is refused", async () => {
  class Job {
    size = 1;
    start() {
      return run(() => this.size);
    }
  }
  await assert.rejects(new Job().start(), /`this`/);
});

test("a write that would be lost is an error that says why", async () => {
  let total = 0;
  const list = [1];
  const state = { n: 0, rows: [{ n: 0 }], bytes: new Uint8Array(4) };
  const [map, set, date] = [new Map(), new Set(), new Date()];
  const values = new Float64Array(1000);
  const fill = (target) => target.fill(1);
  class Counter {
    static count = 0;
    next = Counter.count++;
  }
  const cases = [
    [() => total++, /`total`/],
    [() => ([total] = [1]), /`total`/],
    [() => list.push(2), /`list`/],
    [() => (list.length = 0), /`list`/],
    [async () => (list[await 0] = 5), /`list`/],
    [() => (state.n = 1), /'n'/],
    [() => state.rows[0].n++, /'n'/],
    [() => delete state.n, /'n'/],
    [() => state.bytes[1]++, /`state.bytes`/],
    [() => map.set(1, 1), /`map`/],
    [() => set.add(1), /`set`/],
    [() => date.setFullYear(2000), /`date`/],
    [() => fill(values), /`values`/],
    [() => (new Float64Array(values.buffer)[0] = 1), /`values`/],
    [() => new Counter(), /'count'/],
    [collect(), /`list`/],
    [list.push.bind(list), /`this`/],
  ] as const;
  for (const [write, what] of cases) {
    await assert.rejects(
      run(write, 1),
      (error: Error) => what.test(error.message) && /would be lost/.test(error.message),
    );
  }
  assert.deepEqual([total, list], [0, [1]]);
});

test("a task may write to its arguments, its inputs and its copies of outer values", async () => {
  const outer = { list: [3, 1, 2], map: new Map([[1, 1]]) };
  const pattern = /a/g;
  const change = delayed((input) => [
    input.map.set(2, 2).size,
    input.list.push(0),
    [...outer.list].sort(),
    pattern.test("a"),
  ]);
  const expected = [2, 4, [1, 2, 3], true];
  assert.deepEqual(await compute([change(outer)], options), [expected]);
  assert.deepEqual(await compute([change(delayed(() => outer)())], options), [expected]);
});
