import type { Origin } from "../../base/origin.ts";
import { type View, VIEW } from "../../base/views.ts";
import { Awaited, type FutureStatus, type Promised } from "../../delayed/futures/promised.ts";
import type { Executor } from "../../executors/executor.ts";
import { Delayed } from "../delayed.ts";
import { stoppable } from "../runtime.ts";

/** The result of work that has started. It may be an argument of other work. Once nothing can reach it, it is freed. */
export class Future<T = unknown> extends Delayed<T> {
  /** @internal */
  readonly promised: Promised;
  readonly #executor: Executor;

  /** @internal */
  constructor(promised: Promised, executor: Executor, origin: Origin) {
    super(new Awaited(promised, origin));
    this.promised = promised;
    this.#executor = executor;
  }

  get status(): FutureStatus {
    return this.promised.status;
  }

  done(): boolean {
    return this.status !== "pending";
  }

  /** A copy of the result, when there is one. It rejects with the task's error, or because it was cancelled. */
  async result(options: { readonly signal?: AbortSignal } = {}): Promise<T> {
    if (!this.done()) await stoppable(options.signal, (signal) => this.promised.settled(signal));
    const [value] = await this.#executor.fetch(this.promised.layer.blocks);
    return value as T;
  }

  /** Ends the work, even an endless loop, or gives up its result. Futures that are waiting for it are cancelled too. */
  cancel(): Promise<void> {
    return this.promised.cancel();
  }

  /** @internal */
  override [VIEW](): View {
    return {
      kind: "summary",
      title: "Future",
      facts: [
        ["name", this.promised.name],
        ["status", this.status],
      ],
    };
  }
}
