// The program of a worker thread. piscina calls its default export with each order.
import type { Report, ThreadOrder } from "../executors/orders.ts";
import { ThreadSide } from "../executors/thread-side.ts";
import { prepareForTasks } from "./tasks.ts";

const thread = new ThreadSide();
const side = prepareForTasks(thread);

export default function obey(order: ThreadOrder): Promise<Report> {
  thread.catchUp(order);
  return side.obey(order);
}
