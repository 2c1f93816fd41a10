// What every worker, thread or process, sets up before its first task.
// Loading the library defines every operation, and the methods of the frames that a task may be given.
import "../api/checked.ts";
import { config } from "../base/config.ts";
import { defineConditionGuard } from "../base/opaque.ts";
import { defineLoopGuard } from "../base/stop.ts";
import { WorkerSide } from "../executors/worker-side.ts";
import type { Lender } from "../memory/leases.ts";
import { provideImport } from "../shipping/imports.ts";

export function prepareForTasks(lender?: Lender): WorkerSide {
  defineLoopGuard();
  defineConditionGuard();
  provideImport("dask-ts", () => import("./library.ts"));
  // A task that computes something itself does so in place, and starts no pool of its own.
  config.set({ scheduler: "single-threaded" });
  return new WorkerSide(lender);
}
