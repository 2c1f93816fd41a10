// Starts a cluster of two workers on this machine, and measures on it: cluster.ts dask|ray [options of run.ts]
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { startCluster } from "../../test/cluster/cluster.ts";
import { peerPython } from "./python.ts";

const [engine, ...options] = process.argv.slice(2);
if (engine !== "dask" && engine !== "ray") throw new Error("Usage: cluster.ts dask|ray [--scale 1] [--repeats 3]");

function run(...args: string[]): void {
  if (spawnSync(process.execPath, args, { stdio: "inherit" }).status !== 0) process.exitCode = 1;
}

const here = (path: string): string => join(import.meta.dirname, path);
process.env.DASK_TS_PYTHON = peerPython();
process.env.TSX_TSCONFIG_PATH = here("../tsconfig.run.json");
const cluster = await startCluster(engine);
try {
  run(here("../../dist/cli.js"), "run", here("../workloads/cluster-costs.dask.ts"), "--scheduler", cluster.address);
  run("--import", "tsx", here("run.ts"), "arrays", "csv", "parquet", "--cluster", cluster.address, ...options);
} finally {
  await cluster.stop();
}
