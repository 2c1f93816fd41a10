// Runs dask-ts beside its peers on the same files and cores, checks that the answers agree, and prints the ratios.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { measureFootprints } from "./footprint.ts";
import type { Request, Timing } from "./ours.ts";
import { CACHE, peerPython } from "./python.ts";
import { GROUPS, QUERIES } from "./workloads.ts";

const USAGE = `npm run bench -- [${Object.keys(GROUPS).join(" | ")} | footprint]... [--scale 1] [--keys 100] [--repeats 3] [--cluster ADDRESS]`;

const FRAME_PEERS = ["Dask", "Polars", "DuckDB"];

/** Arrays are random, and each engine draws its own values. */
const TOLERANCES: Record<string, number> = { arrays: 0.02, matrix: 0.02 };

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    scale: { type: "string", default: "1" },
    keys: { type: "string", default: "100" },
    cluster: { type: "string" },
    repeats: { type: "string", default: "3" },
  },
});
const groups = positionals.length > 0 ? positionals : Object.keys(GROUPS);
if (groups.some((group) => !(group in GROUPS) && group !== "footprint")) throw new Error(`Usage: ${USAGE}`);

const python = peerPython();
const scale = Number(options.scale);
const rows = Math.round(1e7 * scale);
const [csv, parquet] = ["csv", "parquet"].map((format) => join(CACHE, `table-${rows}-${options.keys}.${format}`));

function run(program: string, script: string, ...args: string[]): string {
  // These two would hold NumPy to slower kernels than the processor has.
  const env = { ...process.env, OPENBLAS_CORETYPE: undefined, OPENBLAS_L2_SIZE: undefined };
  const argv = [...(program === python ? [] : ["--import", "tsx"]), join(import.meta.dirname, script), ...args];
  return execFileSync(program, argv, { encoding: "utf8", env, stdio: ["ignore", "pipe", "inherit"] });
}

function compare(group: string): void {
  const names = Object.keys(GROUPS[group]);
  const peers = names[0] in QUERIES ? FRAME_PEERS : ["Dask"];
  const request = JSON.stringify({
    group,
    names,
    scale,
    csv,
    parquet,
    queries: QUERIES,
    address: options.cluster ?? null, repeats: Number(options.repeats),
  } satisfies Request);
  const parse = (output: string): Record<string, Timing> => JSON.parse(output) as Record<string, Timing>;
  const ours = parse(run(process.execPath, "ours.ts", request));
  const theirs = peers.map((peer) => parse(run(python, "peers.py", peer, request)));

  const ratios = names.map((name) => {
    theirs.forEach((timings, at) =>
      checkAnswer(`${group} ${name}, ${peers[at]}`, ours[name], timings[name], TOLERANCES[group]),
    );
    const times = theirs.map((timings) => timings[name].ms);
    return [times[0], Math.min(...times)].map((ms) => ms / ours[name].ms);
  });
  const means = [0, 1].map((at) => ratios.reduce((product, ratio) => product * ratio[at], 1) ** (1 / names.length));
  const line = (label: string, cells: string[]): void =>
    console.log(label.padEnd(16) + cells.map((cell) => cell.padStart(11)).join(""));
  const fixed = (ratio: number): string => ratio.toFixed(2);
  line(`\n${group} (ms)`.padEnd(17), ["dask-ts", ...peers, "× Dask", "× fastest"]);
  names.forEach((name, at) =>
    line(name, [...[ours, ...theirs].map((timings) => timings[name].ms.toFixed(0)), ...ratios[at].map(fixed)]),
  );
  line("geometric mean", ["", ...peers.map(() => ""), ...means.map(fixed)]);
}

function checkAnswer(label: string, ours: Timing, theirs: Timing, tolerance = 1e-9): void {
  const isClose = (value: number, at: number): boolean =>
    Math.abs(value - ours.answer[at]) <= tolerance * Math.abs(value);
  if (ours.answer.length === theirs.answer.length && theirs.answer.every(isClose)) return;
  console.error(`${label}: the answers differ. Ours: ${ours.answer.join(", ")}. Theirs: ${theirs.answer.join(", ")}.`);
  process.exitCode = 1;
}

console.log(
  `${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.versions.node}, best of ${options.repeats}`,
);
mkdirSync(CACHE, { recursive: true });
if (!existsSync(parquet)) run(python, "table.py", String(rows), options.keys, csv, parquet);
for (const group of groups) {
  if (group === "footprint") measureFootprints(csv, scale);
  else compare(group);
}
