// The profilers' results as a timeline.
import type { Gauge, TimelineView } from "../base/views.ts";
import { TimelineBuilder } from "./timeline.ts";

/** Times are seconds since 1970, and `mem` and `spilled` are in MB. */
export interface Profile {
  readonly tasks?: readonly { key: string; name: string; start: number; end: number; worker: number }[];
  readonly resources?: readonly { time: number; mem: number; cpu: number; spilled: number }[];
  readonly cache?: readonly { bytes: number; cacheTime: number; freeTime: number }[];
}

const MS = 1000;
const MB = 1e6;

export function profileView({ tasks = [], resources = [], cache = [] }: Profile): TimelineView {
  const ordered = tasks.toSorted((a, b) => a.start - b.start);
  const gauges = [...resourceGauges(resources), ...cacheGauges(cache)];
  const first = Math.min((ordered[0]?.start ?? Infinity) * MS, ...gauges.map(({ times }) => times[0]));
  const builder = new TimelineBuilder(Number.isFinite(first) ? first : Date.now());
  for (const { key, name, start, end, worker } of ordered) {
    builder.add(worker, name, Number(/\[(\d+)\]$/.exec(key)?.[1] ?? -1), start * MS, end * MS);
  }
  return builder.view(gauges);
}

export function resourceGauges(samples: NonNullable<Profile["resources"]>): Gauge[] {
  if (samples.length === 0) return [];
  const times = samples.map(({ time }) => time * MS);
  return [
    { name: "CPU", unit: "percent", times, values: samples.map(({ cpu }) => Math.round(cpu)) },
    { name: "Memory", unit: "bytes", times, values: samples.map(({ mem }) => Math.round(mem * MB)) },
    { name: "Spilled", unit: "bytes", times, values: samples.map(({ spilled }) => Math.round(spilled * MB)) },
  ];
}

function cacheGauges(entries: NonNullable<Profile["cache"]>): Gauge[] {
  if (entries.length === 0) return [];
  const changes = [
    ...entries.map(({ cacheTime, bytes }) => ({ time: cacheTime, bytes })),
    ...entries.map(({ freeTime, bytes }) => ({ time: freeTime, bytes: -bytes })),
  ].sort((a, b) => a.time - b.time);
  let held = 0;
  const values = changes.map(({ bytes }) => (held += bytes));
  return [{ name: "Cached", unit: "bytes", times: changes.map(({ time }) => time * MS), values }];
}
