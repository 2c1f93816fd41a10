// The program of a worker process. It takes orders from its parent over IPC or, as `sidecar.js FOLDER MEMORY DESCRIPTOR...`,
// from a cluster's worker over sockets.
import { Worker } from "node:worker_threads";
import type { ChildMessage, Order } from "../executors/orders.ts";
import { forwardOutput } from "../executors/worker-side.ts";

// A busy process would outlive its parent, so another thread waits for the end of its standard input.
const LIFELINE = `new (require("node:net").Socket)({ fd: 0, writable: false }).resume().on("close", () => {
  process.kill(process.pid, "SIGKILL");
})`;

async function serveParent(): Promise<void> {
  new Worker(LIFELINE, { eval: true }).unref();
  const side = (await import("./tasks.ts")).prepareForTasks();
  const send = (message: ChildMessage): void => void process.send?.(message);
  forwardOutput(send);
  let turn = Promise.resolve();
  process.on("message", (order: Order) => {
    turn = turn.then(async () => send({ type: "outcome", outcome: await side.obey(order) }));
  });
}

// Ctrl-C reaches the whole process group. The parent decides what ends.
process.on("SIGINT", () => {});

const [folder, memory, ...descriptors] = process.argv.splice(2);
if (folder)
  (await import("../executors/cluster/serve.ts")).serveCluster(folder, Number(memory), descriptors.map(Number));
else await serveParent();
