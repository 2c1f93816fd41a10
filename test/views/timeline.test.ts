import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { TimelineBuilder } from "../../kernel/report/timeline.ts";
import { Scene, wholeSpan } from "../../webview/timeline/scene.ts";

const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);

function busy(tasks: number) {
  const builder = new TimelineBuilder(0);
  builder.add(0, "long", -1, 0, 500);
  for (let task = 0; task < tasks; task++) builder.add(task % 2, "short", task, 500 + task / 100, 500.01 + task / 100);
  return builder.view([]);
}

test("a million tasks give a bounded timeline with exact totals, and long tasks stay whole", () => {
  const { lanes, operations } = busy(1e6);
  assert.ok(sum(lanes.map(({ starts }) => starts.length)) <= 200_000);
  assert.equal(sum(lanes.map(({ counts }) => sum(counts))), 1e6 + 1);
  assert.deepEqual(
    operations.map(({ count, time }) => [count, Math.round(time)]),
    [
      [1, 500],
      [1e6, 10_000],
    ],
  );
  assert.deepEqual([lanes[0].ends[0], lanes[0].counts[0]], [500, 1]);
});

test("100,000 tasks are all kept, and drawn with at most a bar for each pixel", () => {
  const view = busy(1e5);
  assert.equal(sum(view.lanes.map(({ starts }) => starts.length)), 1e5 + 1);
  let rects = 0;
  new Scene(view, wholeSpan(view), 1000).draw({ rect: () => rects++, text: () => undefined });
  assert.ok(rects > 1000 && rects < 2000, `${rects}`);
});

test("a coarse view keeps every task, in order", () => {
  const tasks = fc.array(fc.tuple(fc.nat(2), fc.nat(1000), fc.nat(50)), { minLength: 1, maxLength: 400, size: "max" });
  const property = fc.property(tasks, (tasks) => {
    const [builder, clocks] = [new TimelineBuilder(0), [0, 0, 0]];
    for (const [worker, name, time] of tasks)
      builder.add(worker, `${name}`, 0, clocks[worker], (clocks[worker] += time));
    const { lanes } = builder.view([], 20);
    assert.equal(sum(lanes.map(({ counts }) => sum(counts))), tasks.length);
    assert.ok(sum(lanes.map(({ starts }) => starts.length)) <= 26);
    for (const { starts, ends } of lanes) assert.ok(starts.every((start, bar) => start >= (ends[bar - 1] ?? 0)));
  });
  fc.assert(property, { seed: 1 });
});
