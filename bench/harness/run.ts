// Runs dask-ts beside its peers on the same files and cores, checks that the answers agree, and prints the ratios.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { ARRAY_GROUPS } from "../workloads/arrays.ts";
import { BINARY_FILES } from "../workloads/binary-files.ts";
import { measureConcat } from "../workloads/concat.ts";
import { measureFootprints } from "../workloads/footprint.ts";
import { measureInterfaces } from "../workloads/interfaces.ts";
import type { Request, Timing, Timings } from "./ours.ts";
import { prepareParquetFiles } from "../workloads/parquet-files.ts";
import { CACHE, dbgenPython, peerPython } from "./python.ts";
import { QUERIES } from "../workloads/queries.ts";
import { TEXT_FILES } from "../workloads/text-files.ts";
import { measureWaits } from "../workloads/waits.ts";
import { GROUPS } from "../workloads/groups.ts";

const CHOICES = [...Object.keys(GROUPS), "concat", "footprint", "interfaces", "waits"];
const USAGE = `npm run bench -- [${CHOICES.join(" | ")}]... [--scale 1] [--keys 100] [--layout random | sorted | skewed | missing] [--repeats 3] [--cluster ADDRESS]`;

const FRAME_PEERS = ["Dask", "Polars", "DuckDB"];
const JOB_PEERS = ["DuckDB", "Polars"];

/** "Dask+Arrow" is Dask with pyarrow's CSV parser in place of its own default. */
const PEERS: Record<string, string[]> = {
  csv: [...FRAME_PEERS, "Dask+Arrow"],
  parquet: FRAME_PEERS,
  "parquet-files": FRAME_PEERS,
  "parquet-write": FRAME_PEERS,
  groupby: FRAME_PEERS,
  joins: FRAME_PEERS,
  tpch: JOB_PEERS,
  "tpch-scattered": JOB_PEERS,
  logs: JOB_PEERS,
  "csv-shapes": FRAME_PEERS,
  json: FRAME_PEERS,
  writers: FRAME_PEERS,
  arrow: ["Dask", "Polars", "pyarrow"],
};

const ENOUGH_MS = 8000;

/** Arrays are random, and each engine draws its own values. */
const TOLERANCES: Record<string, number> = {
  ...Object.fromEntries(Object.keys(ARRAY_GROUPS).map((group) => [group, 0.02])),
  // The greatest score within short rows varies much from one draw to the next.
  "arrays-turned": 0.15,
  // Polars rounds the products of decimals.
  tpch: 1e-5,
  "tpch-scattered": 1e-5,
};

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    scale: { type: "string", default: "1" },
    keys: { type: "string", default: "100" },
    layout: { type: "string", default: "random" },
    cluster: { type: "string" },
    repeats: { type: "string", default: "3" },
  },
});
const groups = positionals.length > 0 ? positionals : Object.keys(GROUPS);
if (groups.some((group) => !CHOICES.includes(group))) throw new Error(`Usage: ${USAGE}`);

const python = peerPython();
const scale = Number(options.scale);
const rows = Math.round(1e7 * scale);
const variant = options.layout === "random" ? "" : `-${options.layout}`;
const [csv, parquet] = ["csv", "parquet"].map((format) =>
  join(CACHE, `table-${rows}-${options.keys}${variant}.${format}`),
);
const joinTables = join(CACHE, `joins-${rows}${variant}`);
const jobTables = Object.fromEntries(
  ["tpch", "tpch-scattered", "logs"].map((group) => [group, join(CACHE, `${group}-${rows}`)]),
);
const textFiles = join(CACHE, `text-${rows}`);
const binaryFiles = join(CACHE, `binary-${rows}-${options.keys}`);

function run(program: string, script: string, ...args: string[]): string {
  // These two would hold NumPy to slower kernels than the processor has.
  const env = {
    ...process.env,
    OPENBLAS_CORETYPE: undefined,
    OPENBLAS_L2_SIZE: undefined,
    PYTHONDONTWRITEBYTECODE: "1",
  };
  const start = script.endsWith(".py")
    ? [join(import.meta.dirname, "..", "peers", script)]
    : ["--import", "tsx", join(import.meta.dirname, script)];
  return execFileSync(program, [...start, ...args], { encoding: "utf8", env, stdio: ["ignore", "pipe", "inherit"] });
}

/** On a Dask cluster the peer is Python's Dask, on the same workers. On Ray there is none. */
function peersOf(group: string): string[] {
  if (options.cluster) return options.cluster.startsWith("ray:") || group in jobTables ? [] : ["Dask"];
  return PEERS[group] ?? ["Dask"];
}

function compare(group: string): void {
  const names = Object.keys(GROUPS[group]);
  const peers = peersOf(group);
  const request = JSON.stringify({
    group,
    names,
    scale,
    csv,
    parquet,
    joinTables,
    jobTables,
    textFiles,
    binaryFiles,
    columns: Object.fromEntries(Object.entries(QUERIES).map(([name, query]) => [name, query.columns])),
    address: options.cluster ?? null,
    repeats: Number(options.repeats),
    enoughMs: ENOUGH_MS,
  } satisfies Request);
  const parse = (output: string): Record<string, Timings> => JSON.parse(output) as Record<string, Timings>;
  const ours = parse(run(process.execPath, "ours.ts", request));
  const theirs = peers.map((peer) => parse(run(python, "peers.py", peer, request)));

  const ratios = names.map((name) => {
    theirs.forEach((timings, at) =>
      checkAnswer(`${group} ${name}, ${peers[at]}`, ours[name], timings[name], TOLERANCES[group]),
    );
    const times = theirs.map((timings) => timings[name].ms);
    return [times[0], Math.min(...times)].map((ms) => ms / ours[name].ms);
  });
  const means = [0, 1].map((at) => geometricMean(ratios.map((ratio) => ratio[at])));
  const line = (label: string, cells: string[]): void =>
    console.log(label.padEnd(16) + cells.map((cell) => cell.padStart(11)).join(""));
  const fixed = (ratio: number): string => (peers.length > 0 ? ratio.toFixed(2) : "");
  line(`\n${group} (ms)`.padEnd(17), ["dask-ts", ...peers, `× ${peers[0] ?? "Dask"}`, "× fastest"]);
  names.forEach((name, at) =>
    line(name, [...[ours, ...theirs].map((timings) => timings[name].ms.toFixed(0)), ...ratios[at].map(fixed)]),
  );
  line("geometric mean", ["", ...peers.map(() => ""), ...means.map(fixed)]);
  const slowdowns = names.map((name) => ours[name].firstMs / ours[name].ms);
  console.log(`Our first run takes ${geometricMean(slowdowns).toFixed(2)} times as long as our best.`);
}

function geometricMean(values: readonly number[]): number {
  return values.reduce((product, value) => product * value, 1) ** (1 / values.length);
}

function checkAnswer(label: string, ours: Timing, theirs: Timing, tolerance = 1e-9): void {
  const isClose = (value: number, at: number): boolean =>
    Math.abs(value - ours.answer[at]) <= tolerance * Math.abs(value);
  if (ours.answer.length === theirs.answer.length && theirs.answer.every(isClose)) return;
  console.error(`${label}: the answers differ. Ours: ${ours.answer.join(", ")}. Theirs: ${theirs.answer.join(", ")}.`);
  process.exitCode = 1;
}

console.log(
  `${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.versions.node}, best of up to ${options.repeats}`,
);
mkdirSync(CACHE, { recursive: true });
if (!groups.every((group) => group in jobTables) && !existsSync(parquet))
  run(python, "table.py", String(rows), options.keys, options.layout, csv, parquet);
if (groups.includes("joins") && !existsSync(joinTables))
  run(python, "joins.py", String(rows), options.layout, joinTables);
for (const group of groups.filter((each) => each in jobTables && !existsSync(jobTables[each]))) {
  if (group === "logs") run(python, "logs.py", String(rows), jobTables[group]);
  else run(dbgenPython(), "tpch.py", String(2 * scale), jobTables[group], ...group.split("-").slice(1));
}
if (groups.some((group) => group in TEXT_FILES) && !existsSync(textFiles))
  run(python, "text_files.py", String(Math.round(rows * 0.4)), textFiles);
using _written = groups.some((group) => group.startsWith("parquet-"))
  ? prepareParquetFiles(parquet, () => run(python, "parquet_files.py", parquet))
  : undefined;
if (groups.some((group) => group in BINARY_FILES) && !existsSync(binaryFiles))
  run(python, "binary_files.py", parquet, binaryFiles);
for (const group of groups) {
  if (group === "footprint") measureFootprints(csv, scale);
  else if (group === "concat") await measureConcat(process.env.DASK_TS_RAY_PYTHON ?? python, scale);
  else if (group === "interfaces") await measureInterfaces(csv, parquet, rows);
  else if (group === "waits") await measureWaits(csv, parquet);
  else compare(group);
}
