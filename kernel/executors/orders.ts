// What the scheduler's thread and a worker say to each other.
import type { MessagePort } from "node:worker_threads";
import type { Backing } from "../memory/slab.ts";
import type { Lease, Purpose } from "../memory/store.ts";
import type { Crate, Parcel } from "../shipping/shipment.ts";
import type { Input, JobOutcome } from "./job.ts";

export interface StepOrder {
  readonly operation: string;
  readonly params: unknown;
  readonly user: Parcel | undefined;
}

export interface TaskOrder {
  /** Names the steps of a layer with several tasks, which a worker keeps. */
  readonly layer: number | undefined;
  /** Absent when the worker has them. */
  readonly steps: readonly StepOrder[] | undefined;
  /** One for each step. */
  readonly args: readonly unknown[];
  readonly inputs: readonly Input[];
}

export interface JobOrder {
  readonly outbox: number;
  readonly crates: readonly Crate[];
  readonly tasks: readonly TaskOrder[];
}

/** Brings a worker up to date, then perhaps gives it a job. The answer is a `JobOutcome` with its error packed. */
export interface Order {
  readonly closedOutboxes: readonly number[];
  readonly job?: JobOrder;
}

export interface Output {
  readonly type: "output";
  readonly name: "stdout" | "stderr";
  readonly chunk: string | Uint8Array;
}

export interface SlabNews {
  readonly added: readonly (readonly [id: number, backing: Backing])[];
  readonly dropped: readonly number[];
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

export type ChildMessage = Output | { readonly type: "outcome"; readonly outcome: JobOutcome };
