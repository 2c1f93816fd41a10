// Runs the tasks of one job, on whichever thread.
import { allOf, andThen, type Eventually } from "../base/eventually.ts";
import { checkStop } from "../base/stop.ts";
import type { Operation } from "../graph/operation.ts";
import type { Slabs } from "../memory/slabs.ts";
import type { Stored } from "../scheduler/block.ts";
import { JOB_BUDGET_MS } from "../scheduler/lane.ts";
import type { Task } from "../scheduler/tasks.ts";
import { load } from "./stored.ts";

/** A stored block, or the position of an earlier task of the same job. */
export type Input = Stored | number;

export interface ReadyStep {
  readonly operation: Operation<unknown, unknown>;
  readonly params: unknown;
  readonly arg: unknown;
  readonly user: unknown;
}

/** How a thread finds the parts of its job's tasks, by position, and keeps their results. */
export interface JobContext {
  readonly size: number;
  readonly slabs: Slabs;
  steps(task: number): readonly ReadyStep[];
  inputs(task: number): readonly Input[];
  store(value: unknown, returns: Operation["returns"]): Eventually<Stored>;
}

export interface JobOutcome {
  readonly results: Stored[];
  readonly failure?: { readonly error: unknown };
}

export async function runJob(job: JobContext): Promise<JobOutcome> {
  const results: Stored[] = [];
  const deadline = performance.now() + JOB_BUDGET_MS;
  try {
    do {
      checkStop();
      const result = runTask(job, results);
      results.push(result instanceof Promise ? await result : result);
    } while (results.length < job.size && performance.now() < deadline);
    return { results };
  } catch (error) {
    return { results, failure: { error } };
  }
}

function runTask(job: JobContext, earlier: readonly Stored[]): Eventually<Stored> {
  const steps = job.steps(earlier.length);
  const loaded = job.inputs(earlier.length).map((at) => load(typeof at === "number" ? earlier[at] : at, job.slabs));
  const runFrom = (at: number, inputs: readonly unknown[]): Eventually<Stored> => {
    const { operation, params, arg, user } = steps[at];
    const next = (value: unknown): Eventually<Stored> =>
      at + 1 < steps.length ? runFrom(at + 1, [value]) : job.store(value, operation.returns);
    return andThen(operation.run({ params, arg, user, inputs }), next);
  };
  return andThen(allOf(loaded), (inputs) => runFrom(0, inputs));
}

/** The inputs of each task of a job, with `send` applied to those that are in the store. */
export function inputsOfJob(job: readonly Task[], send: (stored: Stored) => Stored): Input[][] {
  const positions = new Map<Task, number>();
  return job.map((task, at) => {
    if (task.readers.length > 0) positions.set(task, at);
    return task.inputs.map((input) => (input.block ? send(input.block.stored) : (positions.get(input) as number)));
  });
}
