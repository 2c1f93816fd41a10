// What looking costs: drawing a large graph and a long timeline, and running under each profiler.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { CacheProfiler, compute, delayed, type Delayed, Profiler } from "dask-ts";
import { launchChromium } from "../test/editor/programs.ts";

const REPEATS = 5;
const PROFILED_RUNS = 21;

const increment = delayed((n: number) => n + 1);
const calls = (length: number): Delayed<number>[] => Array.from({ length }, (_, n) => increment(n));
const median = (times: readonly number[]): number => times.toSorted((a, b) => a - b)[Math.floor(times.length / 2)];

async function time(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function report(label: string, work: () => Promise<unknown>): Promise<void> {
  const times: number[] = [];
  while (times.length < REPEATS) times.push(await time(work));
  console.log(`${label}: ${times[0].toFixed(0)} ms at first, median ${median(times).toFixed(0)} ms`);
}

/** The profilers take turns, so that a drift in the machine's speed falls on all alike. */
async function measureProfilers(): Promise<void> {
  const profilers = [undefined, new Profiler(), new CacheProfiler()];
  const times = profilers.map((): number[] => []);
  for (let run = 0; run < PROFILED_RUNS * profilers.length; run++) {
    const at = (run + Math.floor(run / profilers.length)) % profilers.length;
    const work = calls(50_000);
    using _ = profilers[at]?.register();
    times[at].push(await time(() => compute(work)));
    profilers[at]?.clear();
  }
  const [plain, ...profiled] = times.map(median);
  const [tasks, cache] = profiled.map((each) => (100 * (each / plain - 1)).toFixed(1));
  console.log(`50,000 trivial tasks: ${plain.toFixed(0)} ms; Profiler adds ${tasks}%, CacheProfiler ${cache}%`);
}

/** It times the whole load of a saved page, until the frame after the first drawing. */
async function measureTimeline(filename: string): Promise<void> {
  using profiler = new Profiler().register();
  await compute(calls(100_000));
  await profiler.visualize({ filename });
  await using browser = await launchChromium();
  const page = await browser.newPage();
  const painted = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))";
  await report("a timeline of 100,000 tasks: draw", async () => {
    await page.goto(pathToFileURL(filename).href);
    await page.evaluate(painted);
  });
  await report("a timeline of 100,000 tasks: zoom", async () => {
    await page.locator("canvas").press("+");
    await page.evaluate(painted);
  });
}

async function measureGraph(filename: string): Promise<void> {
  const total = delayed((all: number[]) => all.length)(calls(1e6));
  await report("a graph of a million delayed calls", () => total.visualize({ filename }));
}

const folder = mkdtempSync(join(tmpdir(), "dask-ts-views-"));
try {
  await measureProfilers();
  await measureTimeline(join(folder, "timeline.html"));
  await measureGraph(join(folder, "graph.json"));
} finally {
  rmSync(folder, { recursive: true });
}
