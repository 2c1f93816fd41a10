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
  const prefix = join(CACHE, "peers");
  const python = join(prefix, "bin", "python");
  if (existsSync(python)) return python;
  if (spawnSync("micromamba", ["--version"]).status !== 0) {
    throw new Error(`Install micromamba, or set DASK_TS_PYTHON to a Python that has ${PACKAGES.join(", ")}.`);
  }
  console.log("Installing the peers from conda-forge…");
  execFileSync(
    "micromamba",
    ["create", "--yes", "--quiet", "--prefix", prefix, "--channel", "conda-forge", ...PACKAGES],
    { stdio: "inherit" },
  );
  return python;
}
