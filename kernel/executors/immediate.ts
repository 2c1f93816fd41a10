// The executor behind the methods of computed values. It runs a graph before it returns, in private memory.
import { DaskError } from "../base/errors.ts";
import type { Eventually } from "../base/eventually.ts";
import { checkStop } from "../base/stop.ts";
import type { Held, Key } from "../graph/layer.ts";
import { privateWorkspace } from "../memory/tree.ts";
import type { Stored } from "../scheduler/block.ts";
import { createTasks, type Task } from "../scheduler/tasks.ts";
import type { Executor } from "./executor.ts";
import { NO_SLABS, runTask } from "./job.ts";
import { readySteps, releaseKeptFor } from "./steps.ts";
import { bucketOf, load, NO_REGIONS, type Store, storeHere } from "./stored.ts";

interface Result extends Held {
  readonly stored: Stored;
}

/** Memory that outlasts a computation, so that its blocks can stay where they were made. */
export interface Scratch {
  /** Gives nothing if private memory should be used. */
  take(bytes: number): Uint8Array | undefined;
  has(array: ArrayBufferView): boolean;
}

export function atOnce<T>(value: Eventually<T>): T {
  if (!(value instanceof Promise)) return value;
  value.catch(() => {});
  throw new DaskError("A computed value's methods cannot wait for anything. Use a lazy collection and compute().");
}

const inPlace = (block: unknown): Stored => ({ form: "block", tree: block, regions: NO_REGIONS });

/** Offers a built-in block to this executor as it is, without a copy. */
export function heldInPlace(block: unknown): Held {
  const result: Result = { stored: inPlace(block), bytes: 0 };
  return result;
}

function run(keys: readonly Key[], buffers: Scratch | undefined): Result[] {
  const store: Store = (value, returns, writer) =>
    returns === "block" && ArrayBuffer.isView(value) && buffers?.has(value)
      ? inPlace(value)
      : storeHere(checkStop)(value, returns, writer);
  const { tasks, outputs } = createTasks(keys);
  const results = new Map<Task, Result>();
  const inputsOf = (task: Task): Stored[] =>
    task.inputs.map((input, at) => {
      const { stored } = results.get(input) as Result;
      if (--input.unread === 0) results.delete(input);
      const bucket = task.buckets?.[at];
      return bucket === undefined ? stored : bucketOf(stored, bucket);
    });
  try {
    for (const task of tasks) {
      checkStop();
      const { layer, index } = task;
      if (layer.kind === "held") results.set(task, layer.blocks[index] as Result);
      else {
        const stored = atOnce(
          runTask(readySteps(task), inputsOf(task), undefined, store, (bytes) => buffers?.take(bytes)),
        );
        results.set(task, { stored, bytes: stored.inlineBytes ?? 0 });
      }
    }
  } finally {
    releaseKeptFor(tasks);
  }
  return outputs.map((task) => results.get(task) as Result);
}

export function immediate(buffers?: Scratch): Executor {
  return {
    workers: 1,
    isImmediate: true,
    run: (keys) => run(keys, buffers),
    fetch: (blocks) => blocks.map((block) => atOnce(load((block as Result).stored, NO_SLABS, privateWorkspace))),
    release() {},
  };
}
