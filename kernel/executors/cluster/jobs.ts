// Which tasks go to the engine as one.
//
// A pass over a large block is cut into slices, so that local threads end together. An engine spends milliseconds on each
// task, which is as long as a slice takes. So slices of the same blocks, or of a source, that go to the same reader
// form a job.
import type { Task } from "../../scheduler/tasks.ts";

/** A source's tasks may be long ones, so their jobs stay small and many. */
const MOST_SOURCE_TASKS = 4;
const SOURCE_JOBS_A_WORKER = 4;

/** Cuts the tasks, in their order, into jobs. */
export function jobsOf(tasks: readonly Task[], outputs: ReadonlySet<Task>, workers: number): Task[][] {
  const jobs: Task[][] = [];
  for (const task of tasks) {
    const job = jobs.at(-1) ?? [];
    const fits = job.length > 0 && job.length + 1 <= longestJob(task, workers);
    if (fits && !outputs.has(job[0]) && !outputs.has(task) && areSlices(job[0], task)) job.push(task);
    else jobs.push([task]);
  }
  return jobs;
}

/** Every layer keeps at least as many jobs as there are workers. */
function longestJob({ layer, inputs }: Task, workers: number): number {
  const share = layer.size / workers;
  return inputs.length > 0 ? share : Math.min(MOST_SOURCE_TASKS, share / SOURCE_JOBS_A_WORKER);
}

function areSlices(first: Task, next: Task): boolean {
  const { layer, inputs, readers } = first;
  if (next.layer !== layer || layer.kind !== "tasks" || layer.steps.some(({ user }) => user)) return false;
  // Tasks that all read everything, as of a broadcast, each have long work of their own.
  if (inputs.length > 0 && inputs.length >= layer.inputs.reduce((blocks, { size }) => blocks + size, 0)) return false;
  if (first.buckets || readers.some(({ buckets }) => buckets)) return false;
  return areSame(inputs, next.inputs) && areSame(readers, next.readers);
}

function areSame(some: readonly Task[], others: readonly Task[]): boolean {
  return some.length === others.length && some.every((task, at) => task === others[at]);
}
