// The one runtime of this process, and the handles on it that the notebook and the CLI need.
import { config } from "../base/config.ts";
import { Stopped } from "../base/errors.ts";
import type { Progress } from "../base/messages.ts";
import { LocalRuntime } from "../executors/local.ts";
import type { Key } from "../graph/layer.ts";
import { releaseUnreachable } from "../plan/persisted.ts";
import { listeners, type RunInfo } from "../scheduler/events.ts";
import type { Client } from "./futures/client.ts";

export const runtime = new LocalRuntime(releaseUnreachable);

/** Oldest first. */
export const openClients: Client[] = [];

const running = new Set<AbortController>();

/** Runs `work` with a signal that follows both the caller's and `stopComputations`. */
export async function stoppable<T>(
  outer: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  outer?.throwIfAborted();
  const controller = new AbortController();
  const abort = (): void => controller.abort(outer?.reason);
  outer?.addEventListener("abort", abort);
  running.add(controller);
  try {
    return await work(controller.signal);
  } finally {
    running.delete(controller);
    outer?.removeEventListener("abort", abort);
  }
}

/** Starts the workers ahead of the first computation. */
export function startWorkers(): void {
  const name = config.get("scheduler");
  if (name === "threads" || name === "processes") runtime.startWorkers(name, config.get("num-workers"));
}

export function stopComputations(): void {
  for (const controller of running) controller.abort(new Stopped());
  running.clear();
  for (const client of openClients) void client.cancelPending();
}

/** Makes the runtime usable again after V8 terminated this thread's script. */
export function resetRuntime(): void {
  stopComputations();
  runtime.reset();
}

export function onProgress(report: (progress: Progress) => void): Disposable {
  const reportOn = ({ done, total }: RunInfo, task?: Key): void =>
    report({ done, total, name: task?.layer.name ?? "" });
  return listeners.add({
    runStarted: (run) => reportOn(run, run.tasks[0]),
    tasksFinished: (run, { tasks }) => reportOn(run, tasks.at(-1)),
  });
}
