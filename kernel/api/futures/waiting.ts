// Ways to wait for several futures.
import { untilAborted } from "../../base/abort.ts";
import { checkCount, DaskError } from "../../base/errors.ts";
import { stoppable } from "../runtime.ts";
import { Future } from "./future.ts";

export interface WaitOptions {
  /** How many of the futures to wait for. All of them unless given. */
  readonly count?: number;
  /** Aborting it ends the waiting, and not the work. */
  readonly signal?: AbortSignal;
}

/** Yields futures in the order in which they end. More may be added meanwhile. */
export class AsCompleted<T> implements AsyncIterable<Future<T>> {
  readonly #signal: AbortSignal | undefined;
  #ended: Future<T>[] = [];
  /** Those that ended before them, last first. A loop that is left early leaves them to the next. */
  #due: Future<T>[] = [];
  #unyielded = 0;
  #wake = (): void => {};

  /** @internal */
  constructor(futures: Iterable<Future<T>>, signal?: AbortSignal) {
    this.#signal = signal;
    for (const future of futures) this.add(future);
  }

  add(future: Future<T>): void {
    if (!(future instanceof Future)) throw new DaskError("Only futures can be waited for. client.submit() makes them.");
    this.#unyielded++;
    future.promised.whenSettled(() => {
      this.#ended.push(future);
      this.#wake();
    });
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Future<T>> {
    while (this.#unyielded > 0) {
      if (this.#due.length === 0) [this.#due, this.#ended] = [this.#ended.reverse(), []];
      if (this.#due.length === 0) {
        await stoppable(this.#signal, (signal) =>
          untilAborted(new Promise<void>((wake) => (this.#wake = wake)), signal),
        );
        continue;
      }
      this.#unyielded--;
      yield this.#due.pop() as Future<T>;
    }
  }
}

export function asCompleted<T>(futures: Iterable<Future<T>> = []): AsCompleted<T> {
  return new AsCompleted(futures);
}

/** Waits until the futures have ended, in whichever way. */
export async function wait<T>(
  futures: Future<T> | Iterable<Future<T>>,
  options: WaitOptions = {},
): Promise<{ done: Future<T>[]; notDone: Future<T>[] }> {
  const list = futures instanceof Future ? [futures] : [...futures];
  const count = checkCount("count", options.count ?? list.length);
  const ended = new AsCompleted(list, options.signal)[Symbol.asyncIterator]();
  for (let left = Math.min(count, list.length); left > 0; left--) await ended.next();
  return { done: list.filter((future) => future.done()), notDone: list.filter((future) => !future.done()) };
}
