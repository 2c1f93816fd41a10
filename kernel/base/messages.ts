// What the editor and a kernel process say to each other over Node's IPC or a pipe, as JSON.
import type { ClusterStatus, Notice, View } from "./views.ts";

export interface CellSource {
  /** Stays the same while the notebook is open, wherever the cell moves. */
  readonly id: string;
  /** The cell's place in the notebook, from 1, counting markdown cells. */
  readonly number: number;
  readonly code: string;
  /** The made-up path by which a debugger knows the cell. */
  readonly debugPath?: string;
}

/** Under the debugger, either the cell runs on the kernel's own thread, or only the task that made it fail does. */
export type Debugged = "cell" | "task";

/** The global that tells a debugger what to list for an object. */
export const DEBUG_PROPERTIES = "__debugProperties";

/** The editor's settings: the keys of `config`, and the Python that reaches clusters. `null` is the default. */
export interface KernelSettings {
  readonly scheduler?: string | null;
  readonly "num-workers"?: number | null;
  readonly "memory-limit"?: string | null;
  readonly python?: string | null;
}

export interface KernelStatus {
  readonly scheduler: string;
  readonly workers: number;
  /** In bytes, as is the limit. */
  readonly memory: number;
  readonly memoryLimit: number;
  /** If tasks go to a cluster, the other figures say nothing of them. */
  readonly cluster: ClusterStatus | null;
}

/** What the editor may ask of the kernel's process, beside the `Queries` about its values. */
export interface ControlQueries {
  status: { args: object; answer: KernelStatus };
  configure: { args: KernelSettings; answer: null };
  /** Answers with the inspector's address, which gives full control of the kernel. */
  openDebugger: { args: object; answer: string };
  closeDebugger: { args: object; answer: null };
}

/** A question to the kernel, which may come while a cell runs. Its `args` and its result are JSON. */
export interface Query {
  readonly type: "query";
  readonly id: number;
  readonly name: string;
  readonly args: unknown;
  /** Whether it may interrupt running code. Its handler must then be synchronous and change nothing. */
  readonly isUrgent?: boolean;
}

export type Reply = { readonly type: "reply"; readonly id: number; readonly result?: unknown; readonly error?: string };

/** The editor sends `execute` only after the last one's `done`. */
export type EditorMessage =
  | { readonly type: "execute"; readonly cell: CellSource; readonly debugged?: Debugged }
  | { readonly type: "stop" }
  | Query;

export interface Progress {
  readonly done: number;
  readonly total: number;
  /** The name of the task that ended last. */
  readonly name: string;
}

export interface CellError {
  readonly name: string;
  readonly message: string;
  /** The user's frames only, each naming a cell and line or a file and line. */
  readonly stack: string;
  /** The innermost place in a cell, with lines and columns from 1. */
  readonly location?: { readonly cellId: string; readonly line: number; readonly column: number };
  /** Present if the error came from a task that runs the user's code, and that can be run again. */
  readonly task?: FailedTask;
}

export interface FailedTask {
  readonly name: string;
  /** An expression that tells a debugger whether `error` is the one that the task threw. */
  readonly condition: string;
}

/** Output that arrives after `done`, from a timer say, belongs to the cell that ran last. */
export type KernelMessage =
  | { readonly type: "ready" }
  | { readonly type: "stream"; readonly name: "stdout" | "stderr"; readonly text: string }
  | { readonly type: "display"; readonly view: View }
  | { readonly type: "progress"; readonly progress: Progress }
  | { readonly type: "error"; readonly error: CellError }
  | { readonly type: "notice"; readonly notice: Notice }
  | Reply
  | { readonly type: "done"; readonly outcome: "ok" | "error" | "stopped" };
