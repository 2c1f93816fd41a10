import type { Held, Key } from "../graph/layer.ts";

/** All that a plan asks of the place where it runs. */
export interface Executor {
  /** How many tasks run at once. */
  readonly workers: number;
  /** Computes the blocks, and holds each until it is released. On failure, no task is running any more. */
  run(keys: readonly Key[], signal: AbortSignal): Promise<Held[]>;
  /** Reads blocks as a task would. Built-in blocks are borrowed until they are released. */
  fetch(blocks: readonly Held[]): Promise<unknown[]>;
  release(blocks: readonly Held[]): void;
}
