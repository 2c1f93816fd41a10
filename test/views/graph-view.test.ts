import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { type Layer, type TaskLayer, taskLayer, valueLayer } from "../../kernel/graph/layer.ts";
import { defineOperation } from "../../kernel/graph/operation.ts";
import { pictureOf } from "../../kernel/report/graph.ts";
import { MAX_EDGES, MAX_NODES } from "../../kernel/report/grouping.ts";

const operation = defineOperation("nothing", () => undefined);
const layer = (name: string, size: number, inputs: Layer[] = [], reads?: TaskLayer["reads"]) =>
  taskLayer({ name, size, inputs, reads, operation, params: undefined });

function described(output: Layer) {
  const { nodes, edges } = pictureOf([output]).graph;
  return edges.map((ends) => ends.map((end) => `${nodes[end].name} ${nodes[end].detail}`.trim()).join(" > "));
}

function chain(length: number, nameOf: (i: number) => string) {
  let last = layer("first", 1);
  for (let i = 0; i < length; i++) last = layer(nameOf(i), 1, [last]);
  return last;
}

test("only the tasks that the output needs are drawn", () => {
  const head = layer("head", 1, [valueLayer("data", 1e6, () => 0)], () => [{ input: 0, index: 7 }]);
  assert.deepEqual(described(head), ["data 7 > head"]);
  assert.equal(pictureOf([head]).graph.taskCount, 1);
});

test("a million tasks are drawn as layers", () => {
  const output = layer("add", 1e6, [layer("ones", 1e6)]);
  assert.deepEqual(described(output), ["ones 1,000,000 tasks > add 1,000,000 tasks"]);
});

test("a deep chain folds by name", () => {
  assert.deepEqual(described(chain(100_000, () => "step")), ["first 1 task > step 100,000 tasks"]);
});

test("a chain of distinct names is cut, with a note", () => {
  const { nodes, note } = pictureOf([chain(1000, String)]).graph;
  assert.deepEqual([nodes.length, nodes[0].name], [MAX_NODES, "999"]);
  assert.match(note ?? "", /100 of 1,001/);
});

test("any graph gives a bounded picture whose edges join its nodes", () => {
  const step = fc.record({ name: fc.nat(150), inputs: fc.array(fc.nat(), { maxLength: 12 }) });
  const property = fc.property(fc.array(step, { maxLength: 300, size: "max" }), (steps) => {
    const layers = [layer("source", 2)];
    for (const { name, inputs } of steps)
      layers.push(
        layer(
          `${name}`,
          2,
          inputs.map((i) => layers[i % layers.length]),
        ),
      );
    const { nodes, edges } = pictureOf(layers.slice(-3)).graph;
    assert.ok(nodes.length <= MAX_NODES && edges.length <= MAX_EDGES && nodes.some((node) => node.isOutput));
    assert.ok(edges.every(([from, to]) => from !== to && nodes[from] && nodes[to]));
  });
  fc.assert(property, { seed: 1 });
});
