// The Python whose NumPy, SciPy and pandas give the reference answers.
import { execFileSync, spawnSync } from "node:child_process";

const python = process.env.DASK_TS_PYTHON ?? "python3";
const isPresent =
  spawnSync(python, [
    "-c",
    "from importlib.util import find_spec as f; assert all(map(f, ['scipy', 'pandas', 'pyarrow']))",
  ]).status === 0;

/** Options for a test that needs it. In CI, such a test runs regardless, and so fails without it. */
export const needsPython = {
  skip: !isPresent && !process.env.CI && "NOT RUN: set DASK_TS_PYTHON to a Python that has SciPy, pandas and pyarrow",
};

/** Runs a script that reads JSON from its standard input and prints JSON. */
export function askPython(script, request) {
  const options = { input: JSON.stringify(request), encoding: "utf8", maxBuffer: 2 ** 28 };
  return JSON.parse(execFileSync(python, ["-B", script], options));
}
