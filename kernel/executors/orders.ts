// What the scheduler's thread and a worker thread say to each other.
import type { MessagePort } from "node:worker_threads";
import type { Region } from "../memory/slabs.ts";
import type { Stored } from "../scheduler/block.ts";
import type { Crate, Parcel } from "../shipping/shipment.ts";
import type { Input } from "./job.ts";

export interface StepOrder {
  readonly operation: string;
  readonly params: unknown;
  readonly user: Parcel | undefined;
}

export interface TaskOrder {
  /** Names the steps of a layer with several tasks, which a worker keeps for the run. */
  readonly layer: number | undefined;
  /** Absent when the worker has them. */
  readonly steps: readonly StepOrder[] | undefined;
  /** One for each step. */
  readonly args: readonly unknown[];
  readonly inputs: readonly Input[];
}

export interface JobOrder {
  readonly run: number;
  readonly crates: readonly Crate[];
  readonly tasks: readonly TaskOrder[];
}

/** Brings a worker up to date, then perhaps gives it a job. */
export interface Order {
  /** In the first order: the line for the worker's requests, and the cell that wakes it for a reply. */
  readonly line?: { readonly port: MessagePort; readonly bell: Int32Array };
  readonly newSlabs: readonly (readonly [number, SharedArrayBuffer])[];
  readonly droppedSlabs: readonly number[];
  readonly endedRuns: readonly number[];
  readonly job?: JobOrder;
}

export interface JobReport {
  readonly results: readonly Stored[];
  /** With the error packed. */
  readonly failure?: { readonly error: unknown };
}

export type WorkerRequest =
  | { readonly type: "hello"; readonly stopFlag: Int32Array }
  | { readonly type: "output"; readonly name: "stdout" | "stderr"; readonly chunk: string | Uint8Array }
  | { readonly type: "lend"; readonly bytes: number };

/** The reply to "lend". */
export type Loan = { readonly region: Region; readonly newSlabs: Order["newSlabs"] } | { readonly refusal: string };
