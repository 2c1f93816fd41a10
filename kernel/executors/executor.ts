import type { Eventually } from "../base/eventually.ts";
import type { Held, Key } from "../graph/layer.ts";
import type { Stored } from "../scheduler/block.ts";
import type { Outbox } from "./outbox.ts";

export interface RunOptions {
  /** Lets several runs share what workers have been sent. Its owner closes it. */
  readonly outbox?: Outbox;
  /** What each task needs of the worker that it is given to, where workers differ. */
  readonly resources?: Readonly<Record<string, number>>;
}

/** A block that another machine holds. */
export interface Abroad extends Held {
  download(): Promise<Stored>;
}

/** All that a plan asks of the place where it runs. */
export interface Executor {
  /** How many tasks run at once. */
  readonly workers: number;
  /** Whether its blocks lie outside this process's store. */
  readonly isRemote?: boolean;
  /** Whether it runs the method of a computed value, without waiting. */
  readonly isImmediate?: boolean;
  /** Computes the blocks, and holds each until it is released. On failure, no task of this machine is running any more. */
  run(keys: readonly Key[], signal: AbortSignal, options?: RunOptions): Eventually<Held[]>;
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
