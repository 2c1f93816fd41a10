// %%
import { readFileSync } from "node:fs";
import { da, dd } from "dask-ts";

const [job, input, key] = process.argv.slice(2);
if (job === "max")
  await da.random
    .uniform({ size: [Number(input), 100] })
    .max()
    .compute();
else await (await dd.readCsv(input)).groupby(key).agg({ v1: "sum", v3: "mean" }).compute();

// On Linux, resourceUsage() would also count the memory of the process that forked this one.
const peakKib =
  process.platform === "linux"
    ? Number(/VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))?.[1])
    : process.resourceUsage().maxRSS;
console.log(`${((peakKib * 1024) / 1e6).toFixed(0)} MB at the peak, ${process.uptime().toFixed(1)} s`);
