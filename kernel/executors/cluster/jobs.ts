// Which tasks go to the engine as one.
//
// A pass over a large block is cut into slices, so that local threads end together. An engine spends milliseconds on each
// task, which is as long as a slice takes. So slices of the same blocks that go to the same reader form a job.
import type { Task } from "../../scheduler/tasks.ts";

/** Cuts the tasks, in their order, into jobs. Every layer keeps at least as many as there are workers. */
export function jobsOf(tasks: readonly Task[], outputs: ReadonlySet<Task>, workers: number): Task[][] {
  const jobs: Task[][] = [];
  for (const task of tasks) {
    const job = jobs.at(-1) ?? [];
    const hasRoom = job.length > 0 && (job.length + 1) * workers <= task.layer.size;
    if (hasRoom && !outputs.has(job[0]) && !outputs.has(task) && areSlices(job[0], task)) job.push(task);
    else jobs.push([task]);
  }
  return jobs;
}

function areSlices(first: Task, next: Task): boolean {
  const { layer, inputs, readers } = first;
  if (next.layer !== layer || layer.kind !== "tasks" || layer.steps.some(({ user }) => user)) return false;
  // Tasks that all read everything, as of a broadcast, each have long work of their own.
  if (inputs.length >= layer.inputs.reduce((blocks, { size }) => blocks + size, 0)) return false;
  if (first.buckets || readers.some(({ buckets }) => buckets)) return false;
  return areSame(inputs, next.inputs) && areSame(readers, next.readers);
}

function areSame(some: readonly Task[], others: readonly Task[]): boolean {
  return some.length === others.length && some.every((task, at) => task === others[at]);
}
