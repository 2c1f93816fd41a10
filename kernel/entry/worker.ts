// The program of a worker thread. piscina calls its default export with each order.
import { config } from "../base/config.ts";
import { defineLoopGuard } from "../base/stop.ts";
import type { JobReport, Order } from "../executors/orders.ts";
import { WorkerSide } from "../executors/worker-side.ts";
import { provideImport } from "../shipping/imports.ts";
import { OPERATIONS } from "./operations.ts";

defineLoopGuard();
provideImport("dask-ts", () => import("./library.ts"));
// A task that computes something itself does so in place, and starts no pool of its own.
config.set({ scheduler: "single-threaded" });

const side = new WorkerSide(OPERATIONS);

export default (order: Order): Promise<JobReport> => side.obey(order);
