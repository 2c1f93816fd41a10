import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { CacheProfiler, compute, delayed, Profiler, ProgressBar, ResourceProfiler } from "dask-ts";

const make = delayed(async () => (await setTimeout(120), new Uint8Array(2 ** 20)), { name: "make" });
const measure = delayed(async (bytes) => (await setTimeout(50), bytes.length), { name: "measure" });

test("the profilers record tasks, resources and results while they are registered", async () => {
  const [tasks, resources, cache] = [new Profiler(), new ResourceProfiler({ dt: 0.02 }), new CacheProfiler()];
  {
    using _tasks = tasks.register();
    using _resources = resources.register();
    using _cache = cache.register();
    await measure(make()).compute();
  }
  await make().compute();
  const [made, measured] = tasks.results;
  assert.deepEqual(
    tasks.results.map(({ key }) => key),
    ["make", "measure"],
  );
  assert.ok(
    made.end - made.start > 0.1 && measured.start >= made.end && Math.abs(made.start - Date.now() / 1000) < 120,
  );
  assert.ok(resources.results.length > 2 && resources.results.every(({ mem, cpu }) => mem > 10 && cpu >= 0));
  assert.ok(cache.results[0].bytes >= 2 ** 20 && cache.results[0].freeTime - cache.results[0].cacheTime > 0.04);
});

test("a progress bar redraws in a terminal, writes whole lines to a log, and says when work stopped", async () => {
  const written = { terminal: "", log: "", quiet: "" };
  const out = (name, isTTY) => ({ isTTY, write: (text) => (written[name] += text) });
  using _terminal = new ProgressBar({ out: out("terminal", true) }).register();
  using _log = new ProgressBar({ out: out("log", false) }).register();
  using _quiet = new ProgressBar({ out: out("quiet", true), minimum: 1000 }).register();
  await compute([make(), make()], { scheduler: "sync" });
  await assert.rejects(delayed(() => assert.fail())().compute());
  assert.match(
    written.terminal,
    /^\r\[#+ +\] 50% completed.*\r\[#+\] 100% completed \| 2 of 2 tasks[^\r]*\n\r.*0% stopped/s,
  );
  assert.match(written.log, /^(\[[^\r\n]*\n)+$/);
  assert.equal(written.quiet, "");
});

test("a progress bar refuses bad options before any work", () => {
  assert.throws(() => new ProgressBar({ minimum: "1s" }), /must be a number/);
  assert.throws(() => new ProgressBar({ out: "stdout" }), /must be a stream/);
});
