// Time by function, from V8's sampling profiler on this thread.
import type { Profiler } from "node:inspector";
import { Session } from "node:inspector/promises";
import { describeOrigin } from "../base/source-maps.ts";
import type { TableColumn, TableView } from "../base/views.ts";

const INTERVAL_MICROSECONDS = 500;
const MOST_FUNCTIONS = 500;

interface Entry {
  readonly name: string;
  readonly place: string;
  own: number;
  total: number;
}

/** Returns what ends the sampling. */
export async function sampleFunctions(): Promise<() => Promise<TableView>> {
  const session = new Session();
  session.connect();
  await session.post("Profiler.enable");
  await session.post("Profiler.setSamplingInterval", { interval: INTERVAL_MICROSECONDS });
  await session.post("Profiler.start");
  return async () => {
    const { profile } = await session.post("Profiler.stop");
    session.disconnect();
    return functionTable(profile);
  };
}

function functionTable(profile: Profiler.Profile): TableView {
  const entries = timeFunctions(profile).sort((a, b) => b.own - a.own || b.total - a.total);
  const busy = entries.reduce((sum, { own }) => sum + own, 0);
  const column = (name: string, type: string): TableColumn => ({ name, type, isIndex: false, isNumeric: type !== "" });
  const columns = [
    column("function", ""),
    column("place", ""),
    column("own time", "ms"),
    column("share", "%"),
    column("with its calls", "ms"),
  ];
  const rows = entries
    .slice(0, MOST_FUNCTIONS)
    .map(({ name, place, own, total }) => [name, place, ...[own, (100 * own) / busy, total].map((n) => n.toFixed(1))]);
  return {
    kind: "table",
    title: "Time by function",
    isReport: true,
    columns,
    rows,
    totalRows: entries.length,
    totalColumns: columns.length,
  };
}

function timeFunctions({ nodes, samples = [], timeDeltas = [] }: Profiler.Profile): Entry[] {
  const entries = new Map<string, Entry>();
  const entryOf = new Map<number, Entry>();
  const parentOf = new Map<number, number>();
  for (const { id, callFrame, children = [] } of nodes) {
    for (const child of children) parentOf.set(child, id);
    const { functionName, url, lineNumber, columnNumber } = callFrame;
    if (["(root)", "(idle)", "(program)"].includes(functionName)) continue;
    const key = `${functionName} ${url}:${lineNumber + 1}:${columnNumber + 1}`;
    if (!entries.has(key)) {
      const place = describeOrigin({ stack: `  at ${url}:${lineNumber + 1}:${columnNumber + 1}` }) ?? "built in";
      entries.set(key, { name: functionName || "(anonymous)", place, own: 0, total: 0 });
    }
    entryOf.set(id, entries.get(key) as Entry);
  }
  const times = new Map<number, number>();
  samples.forEach((id, at) => times.set(id, (times.get(id) ?? 0) + timeDeltas[at] / 1000));
  for (const [leaf, time] of times) {
    const entry = entryOf.get(leaf);
    if (entry) entry.own += time;
    // A recursive function counts once for each sample.
    const callers = new Set<Entry | undefined>();
    for (let id: number | undefined = leaf; id !== undefined; id = parentOf.get(id)) callers.add(entryOf.get(id));
    for (const caller of callers) if (caller) caller.total += time;
  }
  return [...entries.values()].filter(({ total }) => total > 0);
}
