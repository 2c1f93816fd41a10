// The program of a worker process. It takes orders from its parent over IPC or, as `sidecar.js DESCRIPTOR FOLDER`, from
// a cluster's worker over a socket. FOLDER is then its own copy of the code.
import { Worker } from "node:worker_threads";
import { serveCluster } from "../executors/cluster/sidecar-side.ts";
import type { ChildMessage, Order } from "../executors/orders.ts";
import { forwardOutput } from "../executors/worker-side.ts";
import { prepareForTasks } from "./tasks.ts";

const [descriptor, folder] = process.argv.splice(2);

// A busy process would outlive its parent, so another thread waits for the end of its standard input.
const LIFELINE = `new (require("node:net").Socket)({ fd: 0, writable: false }).resume().on("close", () => {
  const { workerData: folder } = require("node:worker_threads");
  if (folder) require("node:fs").rmSync(folder, { recursive: true, force: true });
  process.kill(process.pid, "SIGKILL");
})`;
const lifeline = new Worker(LIFELINE, { eval: true, workerData: folder });
// Ctrl-C reaches the whole process group. The parent decides what ends.
process.on("SIGINT", () => {});

const side = prepareForTasks();
if (descriptor) serveCluster(side, Number(descriptor));
else {
  lifeline.unref();
  const send = (message: ChildMessage): void => void process.send?.(message);
  forwardOutput(send);
  let turn = Promise.resolve();
  process.on("message", (order: Order) => {
    turn = turn.then(async () => send({ type: "outcome", outcome: await side.obey(order) }));
  });
}
