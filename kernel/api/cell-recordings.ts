// A recording for the latest run of each of a kernel's cells.
import type { Activity, Notice, TimelineView } from "../base/views.ts";
import { Recording } from "./recording.ts";

const MOST_KEPT = 50;

class CellRecordings {
  /** By cell, the latest last. */
  readonly #ended = new Map<string, Recording>();
  #current: { readonly cellId: string; readonly recording: Recording } | undefined;

  startCell(cellId: string): void {
    this.endCell();
    this.#current = { cellId, recording: new Recording() };
  }

  /** Gives what the editor is told of the cell, if one was running. */
  endCell(): Notice | undefined {
    if (!this.#current) return undefined;
    const { cellId, recording } = this.#current;
    this.#current = undefined;
    recording.stop();
    this.#ended.delete(cellId);
    if (recording.hasRun) this.#ended.set(cellId, recording);
    if (this.#ended.size > MOST_KEPT) this.#ended.delete(this.#ended.keys().next().value as string);
    return { cellId, taskCount: recording.taskCount };
  }

  timeline(cellId: string): TimelineView | null {
    const recording = this.#current?.cellId === cellId ? this.#current.recording : this.#ended.get(cellId);
    return recording?.timeline() ?? null;
  }

  activity(): Activity | null {
    return this.#current?.recording.activity() ?? [...this.#ended.values()].at(-1)?.activity() ?? null;
  }
}

export const cellRecordings = new CellRecordings();
