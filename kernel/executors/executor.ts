import type { Eventually } from "../base/eventually.ts";
import type { Held, Key } from "../graph/layer.ts";
import type { Outbox } from "./outbox.ts";

/** All that a plan asks of the place where it runs. */
export interface Executor {
  /** How many tasks run at once. */
  readonly workers: number;
  /**
   * Computes the blocks, and holds each until it is released. On failure, no task is running any more.
   * @param outbox Lets several runs share what workers have been sent. Its owner closes it.
   */
  run(keys: readonly Key[], signal: AbortSignal, outbox?: Outbox): Eventually<Held[]>;
  /** Reads blocks as a task would. Built-in blocks are borrowed until they are released. */
  fetch(blocks: readonly Held[]): Eventually<unknown[]>;
  release(blocks: readonly Held[]): void;
}

/** An executor with workers of its own, as a client or an actor has. */
export interface OwnExecutor extends Executor {
  /** An executor on at most `count` of these workers. */
  limitedTo(count: number): Executor;
  /** Starts the workers ahead of their first job. */
  startWorkers(): void;
  /** Ends the workers, and resolves when they are gone. A later run starts new ones. */
  endWorkers(): Promise<void>;
}
