// The program of a worker process. It answers the orders that come over its IPC channel, in turn.
import { Worker } from "node:worker_threads";
import type { ChildMessage, Order } from "../executors/orders.ts";
import { forwardOutput } from "../executors/worker-side.ts";
import { prepareForTasks } from "./tasks.ts";

// A busy process would outlive its parent, so another thread waits for the end of its standard input.
const LIFELINE = `new (require("node:net").Socket)({ fd: 0, writable: false })
  .on("close", () => process.kill(process.pid, "SIGKILL")).resume()`;
new Worker(LIFELINE, { eval: true }).unref();
// Ctrl-C reaches the whole process group. The parent decides what ends.
process.on("SIGINT", () => {});

const side = prepareForTasks();
const send = (message: ChildMessage): void => void process.send?.(message);
forwardOutput(send);

let turn = Promise.resolve();
process.on("message", (order: Order) => {
  turn = turn.then(async () => send({ type: "outcome", outcome: await side.obey(order) }));
});
