// Times one group of workloads on dask-ts, and prints what `peers.py` prints for a peer.
import { Client } from "dask-ts";
import { GROUPS, type Result, type Setting } from "../workloads/groups.ts";

export interface Request extends Setting {
  readonly group: string;
  readonly names: readonly string[];
  /** The result columns of each query. */
  readonly columns: Readonly<Record<string, readonly string[]>>;
  readonly repeats: number;
  /** A workload is not repeated once it has taken this long in all. */
  readonly enoughMs: number;
  /** The cluster to run on, if any. */
  readonly address: string | null;
}

export interface Timing {
  readonly ms: number;
  readonly answer: readonly number[];
}

/** `ms` is the time of the best run. */
export interface Timings extends Timing {
  readonly firstMs: number;
}

const request = JSON.parse(process.argv[2]) as Request;

async function timeOnce(run: () => Promise<Result>, wantsAnswer: boolean): Promise<Timing> {
  const start = performance.now();
  const result = await run();
  const ms = performance.now() - start;
  return { ms, answer: !wantsAnswer ? [] : typeof result === "number" ? [result] : await result.answer() };
}

await using _client = request.address ? await Client.connect(request.address) : null;
const timings: Record<string, Timings> = {};
for (const name of request.names) {
  const run = await GROUPS[request.group][name](request);
  const { ms, answer } = await timeOnce(run, true);
  const times = [ms];
  while (times.length < request.repeats && times.reduce((a, b) => a + b) < request.enoughMs)
    times.push((await timeOnce(run, false)).ms);
  timings[name] = { ms: Math.min(...times), firstMs: ms, answer };
}
console.log(JSON.stringify(timings));
