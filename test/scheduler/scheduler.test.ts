// The scheduler on lanes that are driven by hand, with no threads.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import fc from "fast-check";
import { keysOf, readsAll, taskLayer } from "../../kernel/graph/layer.ts";
import { BlockStore } from "../../kernel/memory/store.ts";
import { Block } from "../../kernel/scheduler/block.ts";
import { Listeners } from "../../kernel/scheduler/events.ts";
import { Scheduler } from "../../kernel/scheduler/scheduler.ts";
import { createTasks } from "../../kernel/scheduler/tasks.ts";

const BLOCK_BYTES = 64;
const layer = (name, size, inputs = [], reads = undefined) => taskLayer({ name, size, inputs, reads });

/** A task's value is 1 plus those of its inputs. `fate` says how many tasks of a job run, and how it ends. */
async function simulate(
  keys,
  { lanes = 2, fate = (job) => ({ ran: job.length }), signal = new AbortController().signal } = {},
) {
  const store = new BlockStore();
  const busy = new Set();
  const seen = { ran: [], peak: 0, jobs: 0 };
  async function run(lane, job) {
    busy.add(lane);
    seen.jobs++;
    const { ran, turns = 1, ...ending } = fate(job);
    for (let turn = 0; turn < turns; turn++) await setImmediate();
    const values = new Map();
    const blocks = job.slice(0, ran).map((task) => {
      const inputs = task.inputs.map((input) => input.block?.stored.tree ?? values.get(input));
      values.set(
        task,
        inputs.reduce((total, value) => total + value, 1),
      );
      seen.ran.push(`${task.layer.name}/${task.index}`);
      return new Block({ tree: values.get(task), regions: [store.allocate(BLOCK_BYTES, "result")] }, store);
    });
    seen.peak = Math.max(seen.peak, store.bytesInMemory / BLOCK_BYTES);
    busy.delete(lane);
    return { blocks, times: new Array(ran + 1).fill(0), ...ending };
  }
  const submitted = new Scheduler(new Listeners()).submit(
    createTasks(keys),
    { count: lanes, isIdle: (lane) => !busy.has(lane), run, interrupt() {} },
    signal,
  );
  const [outcome] = await Promise.allSettled([submitted]);
  for (const block of outcome.value ?? []) block.release();
  assert.deepEqual([store.bytesInMemory, busy.size], [0, 0]);
  return { ...seen, error: outcome.reason, values: outcome.value?.map((block) => block.stored.tree) };
}

const graphs = fc
  .array(fc.array(fc.nat(), { maxLength: 3 }), { minLength: 1, maxLength: 60, size: "max" })
  .map((nodes) => {
    const layers = [];
    nodes.forEach((picks, at) => layers.push(layer(`n${at}`, 1, at > 0 ? picks.map((pick) => layers[pick % at]) : [])));
    return layers;
  });

const valueOf = (node, known = new Map()) => {
  if (!known.has(node))
    known.set(
      node,
      node.inputs.reduce((total, input) => total + valueOf(input, known), 1),
    );
  return known.get(node);
};

test("random graphs run each task once, however jobs are cut short or their workers die", () => {
  const holds = async (layers, lanes, dice) => {
    const outputs = layers.filter((_, at) => at % 3 === 0 || at === layers.length - 1);
    const roll = () => dice.next().value;
    const fate = (job) =>
      roll() % 5 === 0 && job.every((task) => task.deaths < 2)
        ? { ran: 0, death: new Error("ended") }
        : { ran: roll() % 3 ? job.length : 1 + (roll() % job.length), turns: 1 + (roll() % 3) };
    const { values, ran } = await simulate([...outputs, outputs[0]].flatMap(keysOf), { lanes, fate });
    assert.deepEqual(
      values,
      [...outputs, outputs[0]].map((output) => valueOf(output)),
    );
    assert.equal(new Set(ran).size, ran.length);
  };
  return fc.assert(fc.asyncProperty(graphs, fc.integer({ min: 1, max: 4 }), fc.infiniteStream(fc.nat()), holds), {
    seed: 2,
    numRuns: 150,
  });
});

function treeOver(input) {
  const size = Math.ceil(input.size / 4);
  const merged = layer(`merge-${input.name}`, size, [input], (index) => readsAll(input, 4 * index, 4 * index + 4));
  return size === 1 ? merged : treeOver(merged);
}

test("two reductions of one source hold only a few blocks at a time", async () => {
  const source = layer("load", 1024);
  const outputs = ["sum", "max"].map((name) => treeOver(layer(name, 1024, [source])));
  const { peak, ran } = await simulate(outputs.flatMap(keysOf), { fate: () => ({ ran: 1 }) });
  assert.equal(ran.filter((name) => name.startsWith("load")).length, 1024);
  assert.ok(peak < 48, `held ${peak} blocks`);
});

test("only the blocks that are asked for get tasks", async () => {
  const { ran } = await simulate([{ layer: layer("add", 1e12, [layer("ones", 1e12)]), index: 7e11 }]);
  assert.deepEqual(ran, ["ones/700000000000", "add/700000000000"]);
});

test("a chain 100,000 deep travels in few jobs", async () => {
  let last = layer("start", 1);
  for (let depth = 1; depth < 100_000; depth++) last = layer("next", 1, [last]);
  const { values, jobs } = await simulate(keysOf(last));
  assert.deepEqual(values, [100_000]);
  assert.ok(jobs < 100, `took ${jobs} jobs`);
});

test("a failure, an abort and a task that keeps ending its worker each end the run", async () => {
  const keys = keysOf(treeOver(layer("load", 100)));
  const error = new Error("broken");
  const isCulprit = (task) => task.layer.name === "load" && task.index === 50;
  const unless = (ending) => (job) => (job.some(isCulprit) ? ending(job) : { ran: job.length });

  const failed = await simulate(keys, {
    fate: unless((job) => ({ ran: job.findIndex(isCulprit), failure: { error } })),
  });
  assert.equal(failed.error, error);

  const controller = new AbortController();
  const aborted = await simulate(keys, {
    signal: controller.signal,
    fate: unless(() => (queueMicrotask(() => controller.abort(error)), { ran: 1 })),
  });
  assert.equal(aborted.error, error);

  const died = await simulate(keys, { fate: unless(() => ({ ran: 0, death: error })) });
  assert.match(died.error.message, /Task load\[50\] ended its worker 3 times: broken/);
});
