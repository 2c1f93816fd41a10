import assert from "node:assert/strict";
import { test } from "node:test";
import { get } from "dask-ts";

const add = (a, b) => a + b;
const sum = (values) => values.reduce(add);

for (const scheduler of ["sync", "threads"]) {
  test(`${scheduler}: keys, aliases, lists, nested tasks and plain text`, async () => {
    const graph = { a: 1, b: "a", c: [sum, ["a", "b", [add, "a", 10]]], d: [add, "text", "c"], unused: [assert.fail] };
    assert.deepEqual(await get(graph, ["d", ["b", "c"]], { scheduler }), ["text13", [1, 13]]);
  });
}

test("a chain 100,000 deep", async () => {
  const graph = new Map([["k0", 0]]);
  for (let depth = 1; depth <= 100_000; depth++) graph.set(`k${depth}`, [add, `k${depth - 1}`, 1]);
  assert.equal(await get(graph, "k100000"), 100_000);
});

test("a cycle, an unknown key and a failed task are named", async () => {
  await assert.rejects(get({ top: [sum, ["x"]], x: [add, "y", 1], y: "x" }, "top"), /cycle: "x" needs "y" needs "x"/);
  await assert.rejects(get({ total: 1 }, "totl"), /"total"/);
  await assert.rejects(get({ broken: [sum, 1] }, "broken"), { key: "broken" });
});
