import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";

export const MIB = 2 ** 20;
export const onLinux = { skip: process.platform !== "linux" && "the peak is read from /proc" };

/** Runs a module that leaves its answer in `result`. */
export function measure(body, prelude = "") {
  const script = `import { readFileSync } from "node:fs"; import { col, config, da, db, dd, delayed } from "dask-ts";
    config.set({ "num-workers": 2 }); let result; ${body}
    console.log(JSON.stringify({ result, peak: 1024 * /VmHWM:\\s*(\\d+)/.exec(readFileSync("/proc/self/status", "utf8"))[1] }));`;
  const run = spawnSync("sh", ["-c", `${prelude}exec "$0" --input-type=module`, process.execPath], {
    input: script,
    encoding: "utf8",
  });
  assert.equal(run.status, 0, run.stderr);
  return JSON.parse(run.stdout);
}
