// Where a task runs best. A worker reads the blocks in its own memory in place, and must copy in any others.
import type { Lanes } from "./lane.ts";
import type { Task } from "./tasks.ts";

/** A task with more inputs reads from everywhere. */
const MOST_INPUTS = 8;

/**
 * The lane that holds the task's largest input. Other tasks are spread by their block numbers, so that the same blocks of
 * different collections meet on one worker.
 */
export function preferredLane(task: Task, lanes: Lanes): number | undefined {
  let [lane, most] = [task.layer.size > 1 ? task.index % lanes.count : undefined, 0];
  if (task.inputs.length > MOST_INPUTS || task.buckets) return lane;
  for (const { block } of task.inputs) {
    const region = block?.stored.regions[0];
    const holder = region && block.bytes > most ? lanes.laneOf?.(region.slab) : undefined;
    if (block && holder !== undefined) [lane, most] = [holder, block.bytes];
  }
  return lane;
}
