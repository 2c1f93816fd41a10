// Times every operation of a suite beside Dask, checks that the answers agree, and prints the ratios, worst first.
// A suite is `workloads/sweep-NAME.ts`, which exports `open`, and `peers/sweep-NAME.py`, with the same operations.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { CACHE, peerPython } from "./python.ts";

export interface Suite {
  /** Each builds its expression anew. The time includes persisting a lazy result, or awaiting any other. */
  readonly operations: Readonly<Record<string, () => unknown>>;
  /** A few numbers that stand for a result. Answers are compared unless either side gives none. */
  digest(result: unknown, name: string): Promise<readonly (number | null)[]>;
}

/** Loads the inputs. The Python side runs first, and may write them to `folder`. */
export type OpenSuite = (size: number, folder: string) => Promise<Suite>;

interface Timing {
  readonly wall: number;
  readonly cpu: number;
  readonly digest: readonly (number | null)[];
}

const USAGE =
  "tsx --tsconfig bench/tsconfig.run.json bench/harness/sweep.ts SUITE [PATTERN] " +
  "[--size 1e6] [--repeats 3] [--by wall|cpu] [--reuse] [--progress]";

/** An operation is not repeated once it has taken this much CPU time in all. */
const ENOUGH_MS = 500;
const TOLERANCE = 1e-6;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    size: { type: "string", default: "1e6" },
    repeats: { type: "string", default: "3" },
    by: { type: "string", default: "wall" },
    // Takes Dask's times from the last run that measured them.
    reuse: { type: "boolean", default: false },
    progress: { type: "boolean", default: false },
  },
});
const [suiteName, pattern = ""] = positionals;
const { by } = options;
if (!suiteName || (by !== "wall" && by !== "cpu")) throw new Error(`Usage: ${USAGE}`);
const [size, repeats] = [Number(options.size), Number(options.repeats)];
const folder = join(CACHE, `sweep-${suiteName}-${size}`);

function timeDask(): Record<string, Timing | undefined> {
  const file = join(folder, "dask.json");
  mkdirSync(folder, { recursive: true });
  if (!options.reuse || !existsSync(file)) writeFileSync(file, "{}");
  const request = JSON.stringify({ suite: suiteName, pattern, size, repeats, enoughMs: ENOUGH_MS, folder, file });
  execFileSync(peerPython(), ["-B", join(import.meta.dirname, "..", "peers", "sweep.py"), request], {
    stdio: "inherit",
  });
  return JSON.parse(readFileSync(file, "utf8")) as Record<string, Timing>;
}

async function timeOnce(suite: Suite, name: string, wantsDigest: boolean): Promise<Timing> {
  const [start, used] = [performance.now(), process.cpuUsage()];
  const built = suite.operations[name]() as { persist?(): Promise<unknown> } | undefined;
  const result: unknown = await (built?.persist?.() ?? built);
  const [wall, { user, system }] = [performance.now() - start, process.cpuUsage(used)];
  return { wall, cpu: (user + system) / 1000, digest: wantsDigest ? await suite.digest(result, name) : [] };
}

async function timeOurs(suite: Suite, name: string): Promise<Timing> {
  const runs: Timing[] = [];
  const isEnough = (): boolean => runs.length > 1 && runs.reduce((total, { cpu }) => total + cpu, 0) >= ENOUGH_MS;
  // The first run compiles, and may make an input.
  while (runs.length < repeats && !isEnough()) runs.push(await timeOnce(suite, name, runs.length === 0));
  const best = (clock: "wall" | "cpu"): number => Math.min(...runs.map((run) => run[clock]));
  return { wall: best("wall"), cpu: best("cpu"), digest: runs[0].digest };
}

function agree({ digest: ours }: Timing, { digest: theirs }: Timing): boolean {
  if (ours.length === 0 || theirs.length === 0) return true;
  const isClose = (value: number | null, at: number): boolean =>
    value === null
      ? !Number.isFinite(ours[at])
      : Math.abs(value - (ours[at] ?? NaN)) <= TOLERANCE * Math.max(1, Math.abs(value));
  return ours.length === theirs.length && theirs.every(isClose);
}

function complain(name: string, message: string): void {
  console.error(`${name}: ${message}`);
  process.exitCode = 1;
}

const line = (label: string, cells: string[]): string =>
  label.padEnd(30) + cells.map((cell) => cell.padStart(9)).join("");
const fixed = (cell: number, at: number): string => (Number.isNaN(cell) ? "" : cell.toFixed(at % 3 === 2 ? 2 : 1));

const dask = timeDask();
const { open } = (await import(`../workloads/sweep-${suiteName}.ts`)) as { open: OpenSuite };
const suite = await open(size, folder);
const rows: { text: string; ratio: number }[] = [];
for (const name of Object.keys(suite.operations).filter((each) => new RegExp(pattern).test(each))) {
  const ours = await timeOurs(suite, name).catch((error: unknown) => complain(name, String(error)));
  if (!ours) continue;
  const theirs = dask[name] ?? { wall: NaN, cpu: NaN, digest: [] };
  if (!agree(ours, theirs)) complain(name, `our answer is ${ours.digest.join()}, and Dask's ${theirs.digest.join()}.`);
  const cells = (["wall", "cpu"] as const).flatMap((clock) => [
    ours[clock],
    theirs[clock],
    theirs[clock] / ours[clock],
  ]);
  const text = line(name, cells.map(fixed));
  if (options.progress) console.error(text);
  rows.push({ text, ratio: theirs[by] / ours[by] || Number.MAX_VALUE });
}

console.log(line(`${suiteName}, ${options.size} (ms)`, ["wall", "Dask", "× Dask", "CPU", "Dask", "× Dask"]));
for (const { text } of rows.sort((a, b) => a.ratio - b.ratio)) console.log(text);
