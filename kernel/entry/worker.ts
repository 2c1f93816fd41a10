// The program of a worker thread. piscina calls its default export with each order.
import type { JobOutcome } from "../executors/job.ts";
import type { ThreadOrder } from "../executors/orders.ts";
import { ThreadSide } from "../executors/thread-side.ts";
import { prepareForTasks } from "./tasks.ts";

const thread = new ThreadSide();
const side = prepareForTasks(thread);

export default function obey(order: ThreadOrder): Promise<JobOutcome> {
  thread.catchUp(order);
  return side.obey(order);
}
