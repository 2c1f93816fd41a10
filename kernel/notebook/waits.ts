// What the user's code is waiting for. Stop ends all of it, so that nothing of a stopped cell goes on later.
import { isPromise } from "node:util/types";
import { Stopped } from "../base/errors.ts";
import { checkStop } from "../base/stop.ts";

const rejecters = new Set<(error: Stopped) => void>();

/** Node holds a timer for as long as it can still fire. */
const timers = new Set<WeakRef<NodeJS.Timeout>>();
const finishedTimers = new FinalizationRegistry<WeakRef<NodeJS.Timeout>>((timer) => timers.delete(timer));

/** A promise that settles as `value` does, or is rejected by Stop. */
export function awaited(value: unknown): unknown {
  if (!isPromise(value)) {
    checkStop();
    return value;
  }
  return new Promise((resolve, reject) => {
    rejecters.add(reject);
    // V8 follows `then(resolve)` when it collects the async frames of a stack, but would not follow a wrapper.
    void value.then(resolve, reject).then(() => rejecters.delete(reject));
    checkStop();
  });
}

export function iterated(values: AsyncIterable<unknown>): AsyncIterable<unknown> {
  const inner = (async function* () {
    for await (const value of values) yield value;
  })();
  return {
    [Symbol.asyncIterator]: () => ({
      next: () => awaited(inner.next()) as Promise<IteratorResult<unknown>>,
      return: () => inner.return(),
    }),
  };
}

/** The function that made `timer` was named like one of Node's, but may be any. */
export function scheduled(timer: NodeJS.Timeout): NodeJS.Timeout {
  if (typeof timer?.hasRef !== "function") return timer;
  const reference = new WeakRef(timer);
  timers.add(reference);
  finishedTimers.register(timer, reference);
  return timer;
}

export function endWaits(): void {
  for (const timer of timers) timer.deref()?.[Symbol.dispose]();
  timers.clear();
  for (const reject of rejecters) reject(new Stopped());
  rejecters.clear();
}
