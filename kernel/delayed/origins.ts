// Taking a stack costs more than all the rest of a small task. So in a long burst of calls of one delayed function, the
// later ones cite the line that made the function, and not their own.
import { captureOrigin, type Origin } from "../base/origin.ts";
import type { Callee } from "./nodes.ts";

const CALLS_WITH_OWN_ORIGIN = 1000;

const definitions = new WeakMap<Callee, Origin>();
const burst = new Map<Callee, number>();

export function noteDefinition(callee: Callee): void {
  definitions.set(callee, captureOrigin());
}

/** `undefined` if the call is to take its own. */
export function originOfCall(callee: Callee): Origin | undefined {
  if (burst.size === 0) queueMicrotask(() => burst.clear());
  const calls = burst.get(callee) ?? 0;
  if (calls === CALLS_WITH_OWN_ORIGIN) return definitions.get(callee);
  burst.set(callee, calls + 1);
  return undefined;
}
