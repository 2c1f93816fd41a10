// What the frames hold. `driver.py` and `sidecars.py` are the other side.
import type { Crate } from "../../shipping/shipment.ts";
import type { StepOrder } from "../wire.ts";

export type Printed = readonly (readonly [name: "stdout" | "stderr", text: string])[];

/** In a graph, a node follows those that it reads. */
export interface GraphNode {
  readonly name: string;
  /** A block that the cluster holds. */
  readonly held?: string;
  /** The position of its blob: a `TaskBlob` if it is a task, and otherwise its value. */
  readonly blob?: number;
  /** Its first inputs are the `shared` ones, which a sidecar keeps by these names. */
  readonly task?: {
    readonly name: string;
    readonly place: number;
    readonly retries: number;
    readonly shared: readonly string[];
  };
  /** It is this bucket of its one input. */
  readonly bucket?: number;
  readonly inputs?: readonly number[];
}

export interface TaskBlob {
  readonly layer: number | undefined;
  /** Empty if they come in a shared blob. */
  readonly steps: readonly StepOrder[];
  readonly args: readonly unknown[];
}

export type SharedBlob = { readonly crate: Crate } | { readonly steps: readonly StepOrder[] };

/** To a sidecar. Its blobs are a `TaskBlob`, `shared` blobs that are new to it, and the inputs. */
export interface SidecarOrder {
  readonly outbox: number;
  readonly closed: readonly number[];
  readonly shared: number;
}

/** From a sidecar. Its blobs are the result, a blob for each bucket, or the packed error. */
export interface SidecarReport {
  readonly failed: boolean;
  readonly times: readonly number[];
  readonly bytes: number;
  readonly output: Printed;
}

export interface TaskReport extends SidecarReport {
  readonly run: number;
  readonly place: number;
  readonly worker: string;
}

export interface ClusterFacts {
  readonly workers: number;
  readonly resources: Readonly<Record<string, number>>;
  readonly dashboard: string | null;
}

/** Without a message, its blob is a task's packed error. */
export interface Failure {
  readonly place?: number;
  readonly message?: string;
  /** Whether the message says all that there is to say. */
  readonly isClear?: boolean;
  readonly output?: Printed;
}

export type DriverMessage = { readonly task: TaskReport } | { readonly id: number; readonly failure?: Failure };
