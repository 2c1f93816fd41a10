import type { Eventually } from "../base/eventually.ts";
import type { Held, Key } from "../graph/layer.ts";

/** Lets a node look at data while it is lowered. A plan that depends on data is then a sequence of static graphs. */
export interface Stage {
  /** How many tasks run at once. */
  readonly workers: number;
  /** Whether the layers will only be drawn. Nothing can be run then. */
  readonly isDraft: boolean;
  /** Aborts when the computation is to end. */
  readonly signal: AbortSignal;
  /** Computes blocks and holds them until the computation ends. `heldLayer` feeds them to a later stage. */
  run(keys: readonly Key[]): Eventually<Held[]>;
  /** Reads held blocks. A `Stream` arrives as the list of its parts. Built-in blocks are borrowed until the computation ends. */
  fetch(blocks: readonly Held[]): Eventually<unknown[]>;
  /** Runs `cleanUp` when this attempt at the computation ends, in whichever way, and none of its tasks is running. */
  defer(cleanUp: () => void): void;
}
