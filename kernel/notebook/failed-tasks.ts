// Keeps the task that failed last, so that it can run again, alone, under a debugger.
import { runtime, stoppable } from "../api/runtime.ts";
import { config, SCHEDULERS } from "../base/config.ts";
import { showView } from "../base/display.ts";
import { DaskError } from "../base/errors.ts";
import type { FailedTask } from "../base/messages.ts";
import { heldLayer, type Key, keyName, readsOf, type TaskLayer } from "../graph/layer.ts";
import { inputsFirst } from "../graph/walk.ts";
import { Block } from "../scheduler/block.ts";
import { listeners } from "../scheduler/events.ts";

interface Failure {
  readonly error: unknown;
  readonly layer: TaskLayer;
  readonly index: number;
  /** What earlier stages of the computation made for the task. They would be freed as it ends. */
  readonly retained: readonly Block[];
}

export class FailedTasks {
  private failure: Failure | undefined;
  private isRunningAgain = false;

  constructor() {
    listeners.add({ runEnded: (_, failure) => failure?.task && this.keep(failure.error, failure.task) });
  }

  /** The task that threw the error, if one did. */
  describe(error: unknown): FailedTask | undefined {
    if (this.failure?.error !== error) this.forget();
    return this.failure && { name: keyName(this.failure), condition: conditionFor(error) };
  }

  forget(): void {
    for (const block of this.failure?.retained ?? []) block.release();
    this.failure = undefined;
  }

  /** Computes the task's inputs as usual, and then the task on this thread. */
  async runAgain(): Promise<void> {
    const { failure } = this;
    if (!failure) throw new DaskError("No failed task is kept. Run the cell again.");
    this.isRunningAgain = true;
    try {
      await stoppable(undefined, (signal) => runAlone(failure, signal));
      showView({ kind: "text", text: `The task ${keyName(failure)} did not fail this time.` });
    } catch (error) {
      if (this.failure === failure) this.failure = { ...failure, error };
      throw error;
    } finally {
      this.isRunningAgain = false;
    }
  }

  private keep(error: unknown, { layer, index }: Key): void {
    if (this.isRunningAgain || layer.kind !== "tasks") return;
    // Whatever was fused on after the user's code is left out. It may be a writer, whose folder is gone.
    const steps = layer.steps.slice(0, layer.steps.findLastIndex(({ user }) => user !== undefined) + 1);
    if (steps.length === 0) return;
    const held = inputsFirst(layer.inputs).flatMap((input) => (input.kind === "held" ? input.blocks : []));
    // A cluster's blocks cannot be kept past their computation.
    if (!held.every((block) => block instanceof Block)) return;
    const retained = held.map((block) => block.retain());
    this.forget();
    this.failure = { error, layer: { ...layer, steps, retries: 0 }, index, retained };
  }
}

async function runAlone({ layer, index }: Failure, signal: AbortSignal): Promise<void> {
  const local = SCHEDULERS.find((name) => name === config.get("scheduler")) ?? "threads";
  const usual = runtime.executor(local, config.get("num-workers"));
  const inline = runtime.executor("single-threaded", 1);
  const reads = readsOf(layer, index);
  const keys = reads.map((read) => ({ layer: layer.inputs[read.input], index: read.index }));
  const inputs = await usual.run(keys, signal);
  try {
    const alone: TaskLayer = {
      ...layer,
      inputs: [heldLayer("inputs", inputs)],
      reads: () => reads.map(({ bucket }, at) => ({ input: 0, index: at, bucket })),
    };
    inline.release(await inline.run([{ layer: alone, index }], signal));
  } finally {
    usual.release(inputs);
  }
}

/** The task may catch other errors first. This one is known by its message or, since that may vary, by its line. */
function conditionFor(error: unknown): string {
  const { message, stack = "" } = error instanceof Error ? error : { message: String(error) };
  const place = /^\s+at .*?([^\s(]+:\d+:)\d+\)?$/m.exec(stack)?.[1];
  const tests = [`String(error?.message ?? error) === ${JSON.stringify(message)}`];
  if (place) tests.push(`/^\\s+at .*/m.exec(error?.stack)?.[0].includes(${JSON.stringify(place)})`);
  return tests.join(" || ");
}
