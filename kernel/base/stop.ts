// Each thread has one shared flag that asks its running work to end. Another thread raises it.
import { Stopped } from "./errors.ts";

/** The global that the cell compiler calls in the user's loops. Every thread that runs user code defines it. */
export const LOOP_GUARD = "__checkStop";

/** Non-zero while this thread is asked to stop. */
export const stopFlag = new Int32Array(new SharedArrayBuffer(4));

/** Built-in work calls this between tiles and batches. */
export function checkStop(): void {
  if (stopFlag[0] !== 0) throw new Stopped();
}

export function defineLoopGuard(): void {
  Object.defineProperty(globalThis, LOOP_GUARD, { value: checkStop });
}
