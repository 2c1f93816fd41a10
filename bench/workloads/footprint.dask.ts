// %%
import { readFileSync } from "node:fs";
import { col, config, da, type DataFrame, dd } from "dask-ts";

const [job, input, key] = process.argv.slice(2);

/** Rows of 40 bytes: a key with `keys` values, and four random numbers. */
function table(rows: number, keys: number, seed: number): DataFrame {
  config.set({ "memory-limit": "1GiB" });
  const values = da.random.uniform({ size: [rows, 5], chunks: [2e6, 5], seed });
  const frame = dd.fromArray(values, { columns: ["key", "a", "b", "c", "d"] }).resetIndex({ drop: true });
  return frame.assign({ key: col("key").mul(keys).astype("int64") });
}

const rows = Number(input);
const JOBS: Record<string, () => Promise<unknown>> = {
  max: () =>
    da.random
      .uniform({ size: [rows, 100] })
      .max()
      .compute(),
  groupby: async () => (await dd.readCsv(input)).groupby(key).agg({ v1: "sum", v3: "mean" }).compute(),
  sort: () => table(rows, rows, 1).sortValues("key").persist(),
  join: () =>
    table(rows / 2, rows / 2, 1)
      .merge(table(rows / 2, rows / 2, 2), { on: "key" })
      .persist(),
  // Twice as many rows as groups leave a fifth of these keys unused.
  groups: () =>
    table(rows, 0.63 * rows, 1)
      .groupby("key")
      .agg({ a: "sum", b: "mean", c: "min", d: "max" })
      .persist(),
};
await JOBS[job]();

// On Linux, resourceUsage() would also count the memory of the process that forked this one.
const peakKib =
  process.platform === "linux"
    ? Number(/VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))?.[1])
    : process.resourceUsage().maxRSS;
console.log(`${((peakKib * 1024) / 1e6).toFixed(0)} MB at the peak, ${process.uptime().toFixed(1)} s`);
