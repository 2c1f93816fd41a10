// What one task and one moved byte cost on the scheduler that this is run with.
import { compute, da, delayed } from "dask-ts";
import { time } from "../harness/stopwatch.ts";

const TASKS = 2000;
const SIDE = 4000;

async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  await work();
  return (await time(work)) / 1000;
}

const increment = delayed((n: number) => n + 1);
const forTasks = await secondsOf(() => compute(Array.from({ length: TASKS }, (_, n) => increment(n))));
console.log(`${((1000 * forTasks) / TASKS).toFixed(2)} ms a task`);

const rows = await da.random.uniform({ size: [SIDE, SIDE], chunks: [SIDE / 8, SIDE] }).persist();
const forBytes = await secondsOf(() => rows.rechunk([SIDE, SIDE / 8]).persist());
console.log(`${((8 * SIDE ** 2) / 1e6 / forBytes).toFixed(0)} MB a second, from rows to columns`);
