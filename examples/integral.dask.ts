// %% [markdown]
// # One integral, three ways
// The area under exp(-x²) from 0 to 1 by the midpoint rule: in sequence, with futures and as an array.

// %%
import { availableParallelism } from "node:os";
import { Client, da, dd } from "dask-ts";

const steps = 100_000_000;
const parts = 32;

/** The area over one of the equal parts of the range. */
function areaOf(part: number): number {
  let sum = 0;
  for (let step = (part * steps) / parts; step < ((part + 1) * steps) / parts; step++) {
    const x = (step + 0.5) / steps;
    sum += Math.exp(-x * x);
  }
  return sum / steps;
}

const everyPart = Array.from({ length: parts }, (_, part) => part);
const total = (areas: number[]): number => areas.reduce((a, b) => a + b);

const timings: { way: string; workers: number; area: number; seconds: number }[] = [];
async function time(way: string, workers: number, integrate: () => number | Promise<number>): Promise<void> {
  const start = performance.now();
  const area = await integrate();
  timings.push({ way, workers, area, seconds: Math.round(performance.now() - start) / 1000 });
}

// %%
await time("in sequence", 1, () => total(everyPart.map(areaOf)));

// %% [markdown]
// An open client runs futures, and every `compute()` as well.

// %%
const midpoints = da
  .arange(0, steps, { chunks: steps / parts })
  .add(0.5)
  .div(steps);

for (let workers = 1; workers <= availableParallelism(); workers *= 2) {
  await using client = await Client.local({ nWorkers: workers });
  await time("futures", workers, async () => total(await client.gather(client.map(areaOf, everyPart))));
  await time("array", workers, async () => Number(await da.exp(midpoints.pow(2).neg()).mean().compute()));
}

// %%
await dd.fromRecords(timings).compute();
