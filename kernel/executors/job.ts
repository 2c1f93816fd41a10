// Runs the tasks of one job, on whichever thread.
import { allOf, andThen, type Eventually } from "../base/eventually.ts";
import { checkStop } from "../base/stop.ts";
import type { Lender } from "../memory/leases.ts";
import type { Slabs } from "../memory/slab.ts";
import { TreeWriter } from "../memory/tree-writer.ts";
import type { Stored } from "../scheduler/block.ts";
import { JOB_BUDGET_MS } from "../scheduler/lane.ts";
import type { Task } from "../scheduler/tasks.ts";
import { guardWrites } from "../shipping/delivery.ts";
import type { ReadyStep } from "./steps.ts";
import { bucketOf, load, type Store, trimmed } from "./stored.ts";

/** A stored block, or the position of an earlier task of the same job. */
export type Input = Stored | number;

/** How a thread finds the parts of its job's tasks, by position, and keeps their results. */
export interface JobContext {
  readonly size: number;
  /** Absent in another process, whose inputs and results carry their own arrays. */
  readonly lender: Lender | undefined;
  steps(task: number): readonly ReadyStep[];
  inputs(task: number): readonly Input[];
  readonly store: Store;
}

export interface JobOutcome {
  readonly results: readonly Stored[];
  /** When the job began and each task ended, in milliseconds since 1970. */
  readonly times: readonly number[];
  readonly failure?: { readonly error: unknown };
  /** What the worker now holds in buffers for users' functions. */
  readonly pooledBytes?: number;
}

export const NO_SLABS: Slabs = new Map();

export async function runJob(job: JobContext): Promise<JobOutcome> {
  const { timeOrigin } = performance;
  const results: Stored[] = [];
  const times = [timeOrigin + performance.now()];
  try {
    do {
      checkStop();
      const inputs = job.inputs(results.length).map((input) => (typeof input === "number" ? results[input] : input));
      const result = runTask(job.steps(results.length), inputs, job.lender, job.store);
      results.push(result instanceof Promise ? await result : result);
      times.push(timeOrigin + performance.now());
    } while (results.length < job.size && times[results.length] - times[0] < JOB_BUDGET_MS);
    return { results, times };
  } catch (error) {
    return { results, times, failure: { error } };
  }
}

export function runTask(
  steps: readonly ReadyStep[],
  stored: readonly Stored[],
  lender: Lender | undefined,
  store: Store,
  scratch?: (bytes: number) => Uint8Array | undefined,
): Eventually<Stored> {
  const writer = new TreeWriter(lender, stored, steps[steps.length - 1].operation.hasLastingInputs);
  const workspace = (bytes: number): Uint8Array => scratch?.(bytes) ?? writer.workspace(bytes);
  const loaded = stored.map((input) =>
    load(input, lender?.slabs ?? NO_SLABS, workspace, steps[0].operation.borrowsValues),
  );
  const runFrom = (at: number, inputs: readonly unknown[]): Eventually<Stored> => {
    const { operation, params, arg, user } = steps[at];
    const next = (value: unknown): Eventually<Stored> =>
      at + 1 < steps.length ? runFrom(at + 1, [value]) : store(value, operation.returns, writer);
    const run = (): Eventually<Stored> => andThen(operation.run({ params, arg, user, inputs, workspace }), next);
    // The guard spans the rest of the chain, since a stream calls the user's function only as it is drained.
    return user === undefined ? run() : guardWrites(user as object, run);
  };
  return andThen(allOf(loaded), (inputs) => runFrom(0, inputs));
}

/** The inputs of each task of a job, with `send` applied to those that are in the store. */
export function inputsOfJob(job: readonly Task[], send: (stored: Stored) => Stored): Input[][] {
  const positions = new Map<Task, number>();
  return job.map((task, at) => {
    if (task.readers.length > 0) positions.set(task, at);
    const trim = task.layer.kind === "tasks" ? task.layer.trim : undefined;
    return task.inputs.map((input, place) => {
      if (!input.block) return positions.get(input) as number;
      const bucket = task.buckets?.[place];
      const stored = bucket === undefined ? input.block.stored : bucketOf(input.block.stored, bucket);
      return send(trim ? trimmed(stored, trim) : stored);
    });
  });
}
