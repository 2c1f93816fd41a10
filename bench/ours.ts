// Times one group of workloads on dask-ts, and prints what `peers.py` prints for a peer.
import { Client, type Frame } from "dask-ts";
import { GROUPS, type Query, type Setting } from "./workloads.ts";

export interface Request extends Setting {
  readonly group: string;
  readonly names: readonly string[];
  readonly queries: Readonly<Record<string, Query>>;
  readonly repeats: number;
  /** The cluster to run on, if any. */
  readonly address: string | null;
}

export interface Timing {
  readonly ms: number;
  /** A number; or the count of groups, then the sum and the sum of squares of each result column. */
  readonly answer: readonly number[];
}

function answerOf(result: number | Frame): number[] {
  if (typeof result === "number") return [result];
  const lists = result.toColumns() as Record<string, number[]>;
  const sums = (name: string): number[] =>
    [1, 2].map((power) => lists[name].reduce((sum, value) => sum + value ** power, 0));
  return [result.numRows, ...result.columns.flatMap(sums)];
}

const request = JSON.parse(process.argv[2]) as Request;
await using _client = request.address ? await Client.connect(request.address) : null;
const timings: Record<string, Timing> = {};
for (const name of request.names) {
  const run = await GROUPS[request.group][name](request);
  for (let repeat = 0; repeat < request.repeats; repeat++) {
    const start = performance.now();
    const result = await run();
    const ms = Math.min(performance.now() - start, timings[name]?.ms ?? Infinity);
    timings[name] = { ms, answer: answerOf(result) };
  }
}
console.log(JSON.stringify(timings));
