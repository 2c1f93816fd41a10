// Turns the symbolic layers behind some keys into tasks. Blocks that no key needs get none.
import { type Key, type Layer, readsOf } from "../graph/layer.ts";
import type { Block } from "./block.ts";

const UNSEEN = -2;
const UNPLACED = -1;

export class Task {
  /** Its position in the graph's `tasks`, or UNSEEN until its inputs are known, and then UNPLACED. */
  place = UNSEEN;
  /** In the order that the layer reads them, with repeats. */
  readonly inputs: Task[] = [];
  /** For each input, the bucket that it reads, if it reads any. */
  buckets: (number | undefined)[] | undefined;
  /** Each appears once for every time that it reads this task. */
  readonly readers: Task[] = [];
  /** How many of `inputs` have no block yet. */
  waiting = 0;
  /** How many reads of the block are still to come, those of the caller included. */
  unread = 0;
  state: "waiting" | "running" | "done" = "waiting";
  block: Block | undefined;
  /** How many workers died while it was theirs. */
  deaths = 0;
  /** How often it has thrown. */
  failures = 0;
  /** Bookkeeping while a job is put together: that job, and how many of `inputs` it has. */
  job = -1;
  inputsInJob = 0;

  constructor(
    readonly layer: Layer,
    readonly index: number,
  ) {}
}

export interface TaskGraph {
  /** Depth first: a task follows its inputs, and the tasks of one output are together. */
  readonly tasks: Task[];
  readonly outputs: Task[];
}

export function createTasks(keys: readonly Key[]): TaskGraph {
  const known = new Map<Layer, Task | Map<number, Task>>();
  const tasks: Task[] = [];

  // Most layers of a delayed graph have one block, and a map for each would cost more than its task.
  function taskFor(layer: Layer, index: number): Task {
    let entry = known.get(layer);
    if (!entry) known.set(layer, (entry = layer.size === 1 ? new Task(layer, 0) : new Map()));
    if (entry instanceof Task) return entry;
    let task = entry.get(index);
    if (!task) entry.set(index, (task = new Task(layer, index)));
    return task;
  }

  function expand(task: Task): void {
    task.place = UNPLACED;
    for (const read of readsOf(task.layer, task.index)) {
      const input = taskFor(task.layer.inputs[read.input], read.index);
      if (read.bucket !== undefined) (task.buckets ??= [])[task.inputs.length] = read.bucket;
      task.inputs.push(input);
      input.readers.push(task);
      input.unread++;
    }
    task.waiting = task.inputs.length;
  }

  const outputs = keys.map(({ layer, index }) => taskFor(layer, index));
  const path: Task[] = [];
  const positions: number[] = [];
  const enter = (task: Task): void => {
    if (task.place !== UNSEEN) return;
    expand(task);
    path.push(task);
    positions.push(0);
  };
  for (const output of outputs) {
    output.unread++;
    for (enter(output); path.length > 0;) {
      const top = path.length - 1;
      const input: Task | undefined = path[top].inputs[positions[top]++];
      if (input) enter(input);
      else {
        positions.pop();
        path[top].place = tasks.length;
        tasks.push(path.pop() as Task);
      }
    }
  }
  return { tasks, outputs };
}

let runs = 0;

export function newRunId(): number {
  return runs++;
}
