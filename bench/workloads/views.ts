// What looking costs: drawing a large graph and a long timeline, and running under each profiler.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { CacheProfiler, compute, delayed, type Delayed, Profiler } from "dask-ts";
import { collectGarbage } from "../../kernel/memory/garbage.ts";
import { launchChromium } from "../../test/editor/programs.ts";
import { median, report, REPORT_HEAD, time } from "../harness/stopwatch.ts";

const PROFILED_RUNS = 21;

const increment = delayed((n: number) => n + 1);
const calls = (length: number): Delayed<number>[] => Array.from({ length }, (_, n) => increment(n));

/** The profilers take turns, so that a drift in the machine's speed falls on all alike. */
async function measureProfilers(): Promise<void> {
  const profilers = [undefined, new Profiler(), new CacheProfiler()];
  const times = profilers.map((): number[] => []);
  for (let run = 0; run < PROFILED_RUNS * profilers.length; run++) {
    const at = (run + Math.floor(run / profilers.length)) % profilers.length;
    const work = calls(50_000);
    // A collection of the earlier runs' garbage takes far longer than any profiler.
    collectGarbage();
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
  const untilPainted = (act: () => Promise<unknown>): Promise<number> =>
    time(() => act().then(() => page.evaluate(painted)));
  await report("a timeline of 100,000 tasks: draw", () => untilPainted(() => page.goto(pathToFileURL(filename).href)));
  await report("a timeline of 100,000 tasks: zoom", () => untilPainted(() => page.locator("canvas").press("+")));
}

async function measureGraph(filename: string): Promise<void> {
  const total = delayed((all: number[]) => all.length)(calls(1e6));
  await report("a graph of a million delayed calls", () => time(() => total.visualize({ filename })));
}

const folder = mkdtempSync(join(tmpdir(), "dask-ts-views-"));
try {
  await measureProfilers();
  console.log(REPORT_HEAD);
  await measureTimeline(join(folder, "timeline.html"));
  await measureGraph(join(folder, "graph.json"));
} finally {
  rmSync(folder, { recursive: true });
}
