// What every worker, thread or process, sets up before its first task.
// A task may call the methods of a frame that it is given, without ever naming the library.
import "../api/checked.ts";
import { config } from "../base/config.ts";
import { defineConditionGuard } from "../base/opaque.ts";
import { defineLoopGuard } from "../base/stop.ts";
import { WorkerSide } from "../executors/worker-side.ts";
import type { Lender } from "../memory/leases.ts";
import { provideImport } from "../shipping/imports.ts";
import { OPERATIONS } from "./operations.ts";

export function prepareForTasks(lender?: Lender): WorkerSide {
  defineLoopGuard();
  defineConditionGuard();
  provideImport("dask-ts", () => import("./library.ts"));
  // A task that computes something itself does so in place, and starts no pool of its own.
  config.set({ scheduler: "single-threaded" });
  return new WorkerSide(OPERATIONS, lender);
}
