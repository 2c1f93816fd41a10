// What the editor and a kernel process say to each other over Node's IPC or a pipe, as JSON.
import type { View } from "./views.ts";

export interface CellSource {
  /** Stays the same while the notebook is open, wherever the cell moves. */
  readonly id: string;
  /** The cell's place in the notebook, from 1, counting markdown cells. */
  readonly number: number;
  readonly code: string;
}

/** The editor sends `execute` only after the last one's `done`. */
export type EditorMessage = { readonly type: "execute"; readonly cell: CellSource } | { readonly type: "stop" };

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
}

/** Output that arrives after `done`, from a timer say, belongs to the cell that ran last. */
export type KernelMessage =
  | { readonly type: "ready" }
  | { readonly type: "stream"; readonly name: "stdout" | "stderr"; readonly text: string }
  | { readonly type: "display"; readonly view: View }
  | { readonly type: "progress"; readonly progress: Progress }
  | { readonly type: "error"; readonly error: CellError }
  | { readonly type: "done"; readonly outcome: "ok" | "error" | "stopped" };
