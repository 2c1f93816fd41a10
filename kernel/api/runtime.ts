// The one runtime of this process, and the handles on it that the notebook and the CLI need.
import { config } from "../base/config.ts";
import { Stopped } from "../base/errors.ts";
import type { Progress } from "../base/messages.ts";
import { LocalRuntime } from "../executors/local.ts";

export const runtime = new LocalRuntime();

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

/** Starts the worker threads ahead of the first computation. */
export function startWorkers(): void {
  if (config.get("scheduler") === "threads") runtime.startWorkers(config.get("num-workers"));
}

export function stopComputations(): void {
  for (const controller of running) controller.abort(new Stopped());
  running.clear();
}

/** Makes the runtime usable again after V8 terminated this thread's script. */
export function resetRuntime(): void {
  stopComputations();
  runtime.reset();
}

export function onProgress(listener: (progress: Progress) => void): Disposable {
  runtime.listeners.add(listener);
  return { [Symbol.dispose]: () => void runtime.listeners.delete(listener) };
}
