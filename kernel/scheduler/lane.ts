// What the scheduler needs of the threads that run its tasks.
import type { Block } from "./block.ts";
import type { Task } from "./tasks.ts";

/** A job hands back the tasks that it has not begun after this many milliseconds. */
export const JOB_BUDGET_MS = 4;

export interface JobResult {
  /** The results of the job's first tasks, in order. */
  readonly blocks: readonly Block[];
  /** When the job began and each of those tasks ended, in milliseconds since 1970. */
  readonly times: readonly number[];
  /** What the next task threw, if it did. */
  readonly failure?: { readonly error: unknown };
  /** Why the worker died, if it did. No task's result survives that. */
  readonly death?: Error;
}

/** One run's use of some workers. A lane is a worker's number, and runs one job at a time. */
export interface Lanes {
  readonly count: number;
  /** Whether the one lane is the scheduler's own thread. */
  readonly isInline: boolean;
  /** Lanes may be shared with other runs. */
  isIdle(lane: number): boolean;
  /** The lane whose worker can use the blocks of this slab in place, if there is one. */
  laneOf?(slab: number): number | undefined;
  /** Runs tasks in order. Each input has its block, or is an earlier task of the job. */
  run(lane: number, job: readonly Task[]): Promise<JobResult>;
  /** Ends the lane's job soon, by force if it must. The job still settles, once nothing more can be written. */
  interrupt(lane: number): void;
}
