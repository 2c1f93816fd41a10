// The state of one static graph while it is computed. It knows nothing of threads.
//
// Order: ready tasks form a stack that starts with the leaves, depth first. A task that becomes ready goes on top, so
// data is used up before more is loaded, and a block is freed as soon as its last reader has ended.
//
// Placement: a lane takes the task nearest the top that prefers it. If there is none near the top, it steals the top.
//
// Jobs: a message to a worker costs far more than a small task, so tasks travel in jobs. The size of a job doubles while
// jobs end within their time budget, and falls back to what fitted when one does not.
import type { Block } from "./block.ts";
import type { RunInfo } from "./events.ts";
import type { Lanes } from "./lane.ts";
import { preferredLane } from "./placement.ts";
import { newRunId, type Task, type TaskGraph } from "./tasks.ts";

const LARGEST_JOB = 2048;

/** Tasks that fill larger jobs are too short for their place to matter. */
const LARGEST_PLACED_JOB = 16;
const SEARCH_DEPTH_PER_LANE = 16;

export class Run implements RunInfo {
  readonly id = newRunId();
  readonly tasks: readonly Task[];
  /** The tasks that do work, as opposed to blocks that were held before. */
  readonly total: number;
  done = 0;
  readonly #graph: TaskGraph;
  readonly #ready: Task[] = [];
  #jobSize = 1;
  #jobs = 0;

  constructor(
    graph: TaskGraph,
    readonly isInline: boolean,
  ) {
    this.#graph = graph;
    this.tasks = graph.tasks;
    this.total = graph.tasks.length;
    for (const task of graph.tasks) {
      if (task.layer.kind !== "held") continue;
      this.total--;
      task.state = "done";
      task.block ??= (task.layer.blocks[task.index] as Block).retain();
      for (const reader of task.readers) reader.waiting--;
    }
    this.#ready = graph.tasks.filter((task) => task.state === "waiting" && task.waiting === 0).reverse();
  }

  get hasReadyTasks(): boolean {
    return this.#ready.length > 0;
  }

  /** An idle lane for the next job, if there is one. */
  nextLane(lanes: Lanes): number | undefined {
    const preferred = preferredLane(this.#ready[this.#ready.length - 1], lanes);
    if (preferred !== undefined && lanes.isIdle(preferred)) return preferred;
    for (let lane = 0; lane < lanes.count; lane++) if (lanes.isIdle(lane)) return lane;
    return undefined;
  }

  /** Takes ready tasks, leaving a fair share for the other lanes, and the tasks that wait for those alone. */
  nextJob(lanes: Lanes, lane: number): Task[] {
    const job: Task[] = [];
    const id = this.#jobs++;
    for (
      let share = Math.ceil(this.#ready.length / (2 * lanes.count));
      share > 0 && job.length < this.#jobSize;
      share--
    ) {
      let task = this.#takeReady(lanes, lane);
      // A suspect runs alone, so that a further death is known to be its own.
      if (task?.deaths) {
        if (job.length > 0) this.#ready.push(task);
        else job.push(task);
        break;
      }
      for (; task && job.length < this.#jobSize; task = this.#follower(task, id)) job.push(task);
    }
    for (const task of job) task.state = "running";
    return job;
  }

  #takeReady(lanes: Lanes, lane: number): Task | undefined {
    const ready = this.#ready;
    if (lanes.count === 1 || this.#jobSize > LARGEST_PLACED_JOB) return ready.pop();
    const deepest = Math.max(0, ready.length - SEARCH_DEPTH_PER_LANE * lanes.count);
    for (let at = ready.length - 1; at >= deepest; at--) {
      if ((preferredLane(ready[at], lanes) ?? lane) === lane) return ready.splice(at, 1)[0];
    }
    return ready.pop();
  }

  /** A reader that will be ready once `task` has run in this job. Its other readers are left for other lanes. */
  #follower(task: Task, job: number): Task | undefined {
    let follower: Task | undefined;
    for (const reader of task.readers) {
      if (reader.job !== job) [reader.job, reader.inputsInJob] = [job, 0];
      if (++reader.inputsInJob === reader.waiting && reader.deaths === 0 && !reader.buckets) follower ??= reader;
    }
    return follower;
  }

  /** Records the results of a job's first tasks, and takes the others back. Returns the tasks whose blocks it freed. */
  endJob(job: readonly Task[], blocks: readonly Block[], wasQuick: boolean): Task[] {
    if (!wasQuick) this.#jobSize = Math.max(1, blocks.length - 1);
    else if (job.length === this.#jobSize) this.#jobSize = Math.min(2 * this.#jobSize, LARGEST_JOB);

    const unblocked: Task[] = [];
    const released: Task[] = [];
    blocks.forEach((block, at) => this.#finish(job[at], block, unblocked, released));
    for (let at = job.length - 1; at >= blocks.length; at--) {
      job[at].state = "waiting";
      if (job[at].waiting === 0) this.#ready.push(job[at]);
    }
    for (let at = unblocked.length - 1; at >= 0; at--) this.#ready.push(unblocked[at]);
    released.forEach(drop);
    return released;
  }

  #finish(task: Task, block: Block, unblocked: Task[], released: Task[]): void {
    this.done++;
    task.state = "done";
    task.block = block;
    for (const input of task.inputs) if (--input.unread === 0) released.push(input);
    for (const reader of task.readers) if (--reader.waiting === 0 && reader.state === "waiting") unblocked.push(reader);
  }

  /** The blocks that were asked for. The caller releases each. */
  takeOutputs(): Block[] {
    return this.#graph.outputs.map((task) => (task.block as Block).retain());
  }

  /** Lets go of every block. No job may be running. */
  close(): void {
    for (const task of this.#graph.tasks) drop(task);
  }
}

function drop(task: Task): void {
  task.block?.release();
  task.block = undefined;
}
