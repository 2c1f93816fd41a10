// The Python whose NumPy, SciPy and pandas give the reference answers.
import { execFileSync, spawnSync } from "node:child_process";

const python = process.env.DASK_TS_PYTHON ?? "python3";

/** Options for a test that needs these packages. In CI, such a test runs regardless, and so fails without them. */
export function needsPackage(...names) {
  const check = "import sys; from importlib.util import find_spec; assert all(map(find_spec, sys.argv[1:]))";
  const isPresent = spawnSync(python, ["-c", check, ...names]).status === 0;
  return {
    skip: !isPresent && !process.env.CI && `NOT RUN: set DASK_TS_PYTHON to a Python that has ${names.join(", ")}`,
  };
}

export const needsPython = needsPackage("scipy", "pandas", "pyarrow");

/** Runs a script that reads JSON from its standard input and prints JSON. */
export function askPython(script, request) {
  const options = { input: JSON.stringify(request), encoding: "utf8", maxBuffer: 2 ** 28 };
  return JSON.parse(execFileSync(python, ["-B", script], options));
}
