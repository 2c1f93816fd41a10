import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";

/** Holds the generated data, and the peers if they had to be installed. */
export const CACHE = join(import.meta.dirname, "..", "..", ".cache", "bench");

const PACKAGES = ["dask", "polars", "python-duckdb", "pyarrow", "zarr", "h5py"];

/** A Python that has the peers: the one that DASK_TS_PYTHON names, the one on the path, or a new one from conda-forge. */
export function peerPython(): string {
  const named = process.env.DASK_TS_PYTHON;
  if (named) return named;
  if (spawnSync("python3", ["-c", "import dask, duckdb, polars, pyarrow, zarr, h5py"]).status === 0) return "python3";
  return installed("peers", PACKAGES);
}

/** This release of DuckDB has TPC-H's generator built in. Later ones download it. */
export function dbgenPython(): string {
  return installed("dbgen", ["python-duckdb=1.1.3", "pyarrow"]);
}

function installed(name: string, packages: readonly string[]): string {
  const prefix = join(CACHE, name);
  const python = join(prefix, "bin", "python");
  if (existsSync(python)) return python;
  if (spawnSync("micromamba", ["--version"]).status !== 0)
    throw new Error(`Install micromamba, which fetches ${packages.join(", ")} from conda-forge.`);
  console.log(`Installing ${packages.join(", ")} from conda-forge…`);
  const options = ["--yes", "--quiet", "--prefix", prefix, "--override-channels", "--channel", "conda-forge"];
  execFileSync("micromamba", ["create", ...options, ...packages], { stdio: "inherit" });
  return python;
}
