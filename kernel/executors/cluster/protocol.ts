// What the frames hold. `driver.py` and `sidecars.py` are the other side.
import type { ClusterStatus } from "../../base/views.ts";
import type { StepOrder } from "../wire.ts";

export type Printed = readonly (readonly [name: "stdout" | "stderr", text: string])[];

/** A layer's steps or a crate, which many tasks share and a thread keeps. */
export interface Shared {
  readonly kind: "layers" | "crates";
  readonly id: number;
  /** The position of its blob, if the task carries it. Otherwise it is the next of the task's first inputs. */
  readonly blob?: number;
}

/** A position among a node's inputs, and one among the pieces of that input's value. */
export type Place = readonly [input: number, piece: number];

/** In a graph, a node follows those that it reads. */
export interface GraphNode {
  readonly name: string;
  /** A block that the cluster holds. */
  readonly held?: string;
  /** The position of a value's head among the blobs. Its body is the next. */
  readonly value?: number;
  readonly task?: {
    readonly name: string;
    /** That of the job's first task. The others follow it. */
    readonly place: number;
    readonly retries: number;
    /** The position of its `TaskBlob`. */
    readonly blob: number;
    readonly shared: readonly Shared[];
    /** What it reads, in order. */
    readonly pieces: readonly Place[];
  };
  /** Blocks of the same rank are likely to be read together, so they are best made on the same worker. */
  readonly rank?: number;
  /** It is these buckets of its one input. */
  readonly buckets?: readonly number[];
  readonly inputs?: readonly number[];
}

export interface TaskBlob {
  readonly layer: number | undefined;
  /** Empty if they are shared. */
  readonly steps: readonly StepOrder[];
  /** For each task of the job, an argument for each step. */
  readonly args: readonly (readonly unknown[])[];
}

/** To a sidecar. Its blobs are a `TaskBlob`, and then the head and body of each piece that has no name. */
export interface SidecarOrder {
  readonly id: string;
  readonly outbox: number;
  readonly shared: readonly Shared[];
  /** One for each shared piece, and then each input. A piece with a name is sent only if the sidecar asks for it. */
  readonly names: readonly (string | null)[];
}

/** From a sidecar. The answer's blobs are the head and body of the piece at each of these positions. */
export interface SidecarWish {
  readonly wanted: readonly number[];
}

/** From a sidecar. Its blobs are the head and body of each task's result or bucket, or the packed error. */
export interface SidecarReport {
  readonly failed: boolean;
  /** Why the task's thread died, if it did. */
  readonly death?: string;
  /** One for each piece. */
  readonly names: readonly (string | null)[];
  /** When the job began, and each task that succeeded ended. */
  readonly times: readonly number[];
  /** The size of each task's result. */
  readonly bytes: readonly number[];
  readonly output: Printed;
}

/** Only a task that takes a while is reported as started. */
export interface TaskStart {
  readonly run: number;
  readonly place: number;
  readonly worker: string;
}

export interface TaskReport extends TaskStart, Pick<SidecarReport, "times" | "bytes" | "output"> {
  /** A small output of the run comes along, as its head in base 64. */
  readonly head?: string;
}

export type ClusterFacts = Pick<ClusterStatus, "workers" | "dashboard">;

/** Without a message, its blob is a task's packed error. */
export interface Failure {
  readonly place?: number;
  readonly message?: string;
  /** Whether the message says all that there is to say. */
  readonly isClear?: boolean;
  readonly output?: Printed;
}

/** What the driver says unasked. */
export type News = { readonly task: TaskStart | TaskReport } | { readonly facts: ClusterFacts };

export type DriverMessage = News | { readonly id: number; readonly failure?: Failure };
