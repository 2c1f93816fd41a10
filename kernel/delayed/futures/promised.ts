// The state behind a future, and the expression by which other work reads its result.
import { untilAborted } from "../../base/abort.ts";
import { DaskError } from "../../base/errors.ts";
import type { Eventually } from "../../base/eventually.ts";
import type { Origin } from "../../base/origin.ts";
import { type HeldLayer, type Layer, valueLayer } from "../../graph/layer.ts";
import { Expr } from "../../plan/expr.ts";
import type { Stage } from "../../plan/stage.ts";

export type FutureStatus = "pending" | "finished" | "error" | "cancelled";

export class CancelledError extends DaskError {
  override name = "CancelledError";
}

/** A failure passes down a chain of futures by this queue, where recursion would overflow the stack. */
const callbacks: (() => void)[] = [];

function callBack(more: Iterable<() => void>): void {
  const isUnderWay = callbacks.length > 0;
  for (const callback of more) callbacks.push(callback);
  if (isUnderWay) return;
  try {
    for (const callback of callbacks) callback();
  } finally {
    callbacks.length = 0;
  }
}

/** The result's block is freed when nothing can reach this any more: no future, and no work that is still to read it. */
export class Promised {
  status: FutureStatus = "pending";
  /** Why it has no result, once it has failed or is cancelled. */
  error: unknown;
  /** Ends the work, while there is any, and resolves when it has ended. */
  interrupt: (() => Promise<unknown>) | undefined;
  #result: HeldLayer | undefined;
  #waiting: (() => void)[] = [];

  constructor(readonly name: string) {}

  /** The result's block. It throws the reason if there is none. */
  get layer(): HeldLayer {
    if (!this.#result) throw this.error;
    return this.#result;
  }

  /** Calls back once it is no longer pending: at once, if that is so already. */
  whenSettled(callback: () => void): void {
    if (this.status === "pending") this.#waiting.push(callback);
    else callback();
  }

  settled(signal?: AbortSignal): Promise<void> {
    return untilAborted(new Promise((resolve) => this.whenSettled(resolve)), signal);
  }

  finish(result: HeldLayer): void {
    if (this.status !== "pending") return;
    this.#result = result;
    this.#settle("finished");
  }

  fail(error: unknown): void {
    if (this.status !== "pending") return;
    this.error = error;
    this.#settle(error instanceof CancelledError ? "cancelled" : "error");
  }

  /** A result that is there already is given up. */
  async cancel(): Promise<void> {
    if (this.status === "error" || this.status === "cancelled") return;
    const ended = this.interrupt?.();
    this.#result = undefined;
    this.error = new CancelledError(`The future of ${this.name} was cancelled.`);
    this.#settle("cancelled");
    await ended;
  }

  #settle(status: FutureStatus): void {
    this.status = status;
    this.interrupt = undefined;
    callBack(this.#waiting.splice(0));
  }
}

export class Awaited extends Expr {
  readonly name: string;

  constructor(
    readonly promised: Promised,
    origin?: Origin,
  ) {
    super([], origin);
    this.name = promised.name;
  }

  override describe(): string {
    return "future";
  }

  withInputs(): Expr {
    return this;
  }

  lower(_inputs: unknown, stage: Stage): Eventually<Layer> {
    const { promised } = this;
    if (stage.isDraft) return valueLayer(this.name, 1, () => null);
    return promised.status === "pending" ? promised.settled(stage.signal).then(() => promised.layer) : promised.layer;
  }
}
