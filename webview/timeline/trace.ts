// A timeline in the Trace Event format, which Chrome's performance panel and Perfetto open.
import type { TimelineView } from "../../kernel/base/views.ts";
import { laneName } from "./scene.ts";

const microseconds = (ms: number): number => Math.round(ms * 1000);

export function chromeTrace({ operations, lanes, gauges }: TimelineView): string {
  const tasks = lanes.flatMap((lane) => {
    const thread = { pid: 1, tid: lane.worker };
    const bars = lane.starts.map((start, bar) => ({
      ...thread,
      ph: "X",
      name: operations[lane.operations[bar]].name,
      ts: microseconds(start),
      dur: microseconds(lane.ends[bar] - start),
      args: lane.counts[bar] > 1 ? { tasks: lane.counts[bar] } : { block: Math.max(0, lane.blocks[bar]) },
    }));
    return [{ ...thread, ph: "M", name: "thread_name", args: { name: laneName(lane) } }, ...bars];
  });
  const counters = gauges.flatMap(({ name, unit, times, values }) =>
    times.map((time, at) => ({ pid: 1, ph: "C", name, ts: microseconds(time), args: { [unit]: values[at] } })),
  );
  return JSON.stringify({ traceEvents: [...tasks, ...counters], displayTimeUnit: "ms" });
}
