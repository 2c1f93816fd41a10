// Runs scripts on a test cluster: run-files.ts dask|dask-apart|ray FILE... Each gets the address as its scheduler and its argument.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { startCluster } from "./cluster.ts";

const [engine, ...files] = process.argv.slice(2);
const { address, stop } = await startCluster(engine);
const cli = join(import.meta.dirname, "../../dist/cli.js");
for (const file of files) {
  const script = spawn(process.execPath, [cli, "run", file, "--scheduler", address, "--", address], {
    stdio: "inherit",
  });
  const [status] = await once(script, "exit");
  if (status !== 0) process.exitCode = 1;
}
await stop();
