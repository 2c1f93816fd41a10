// What the scheduler's thread and a worker say to each other.
import type { MessagePort } from "node:worker_threads";
import type { TaskLimits } from "../memory/budget.ts";
import type { Backing } from "../memory/slab.ts";
import type { Home, Lease, Purpose } from "../memory/store.ts";
import type { Crate } from "../shipping/shipment.ts";
import type { JobOutcome } from "./job.ts";
import type { FlatTasks } from "./wire.ts";

export interface JobOrder {
  readonly outbox: number;
  readonly crates: readonly Crate[];
  readonly tasks: FlatTasks;
}

/** Brings a worker up to date, then perhaps gives it a job. */
export interface Order {
  readonly closedOutboxes: readonly number[];
  /** If they have changed. */
  readonly limits?: TaskLimits;
  readonly job?: JobOrder;
}

/** The answer to an order. Its results are flattened, and its error is packed. */
export interface Report extends Omit<JobOutcome, "results"> {
  readonly results: readonly unknown[];
}

export interface Output {
  readonly type: "output";
  readonly name: "stdout" | "stderr";
  readonly chunk: string | Uint8Array;
}

export interface SlabNews {
  /** A slab that has grown is listed again. */
  readonly added: readonly (readonly [id: number, backing: Backing])[];
  readonly dropped: readonly number[];
  /** The memory in which the thread is to work, if it has not been told of that one. */
  readonly home?: Home;
}

export interface ThreadOrder extends Order {
  /** In the first order: the line for the thread's requests, and the cell that wakes it for a reply. */
  readonly line?: { readonly port: MessagePort; readonly bell: Int32Array };
  readonly slabs: SlabNews;
}

export type ThreadRequest =
  | Output
  | { readonly type: "hello"; readonly stopFlag: Int32Array }
  | { readonly type: "lend"; readonly bytes: number; readonly purpose: Purpose };

/** The reply to "lend". */
export type Loan = { readonly lease: Lease; readonly slabs: SlabNews } | { readonly refusal: string };

export type ChildMessage = Output | { readonly type: "outcome"; readonly outcome: Report };
