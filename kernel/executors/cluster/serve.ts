// Starts a sidecar, and obeys the worker's commands on its standard input: "stop ORDER" and "forget NAME".
import { rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { createInterface } from "node:readline";
import { config } from "../../base/config.ts";
import { memoryLimit } from "../../memory/budget.ts";
import { Line } from "./line.ts";
import { Sidecar } from "./sidecar.ts";

/**
 * @param folder This process's own copy of the code, which it removes when the worker is gone.
 * @param memory The worker's limit in bytes, or 0 for its threads' share of the machine.
 */
export function serveCluster(folder: string, memory: number, descriptors: readonly number[]): void {
  const end = (): void => {
    rmSync(folder, { recursive: true, force: true });
    process.kill(process.pid, "SIGKILL");
  };
  const share = Math.min(1, descriptors.length / availableParallelism());
  config.set({ "memory-limit": memory || Math.floor(2 * share * memoryLimit()) });
  const sidecar = new Sidecar(descriptors.length);
  descriptors.forEach((descriptor, lane) => void sidecar.serve(new Line(descriptor), lane).catch(end));
  createInterface({ input: process.stdin })
    .on("line", (command) => {
      const [verb, what] = command.split(" ");
      if (verb === "stop") sidecar.interrupt(what);
      else sidecar.forget(what);
    })
    .on("close", end);
}
