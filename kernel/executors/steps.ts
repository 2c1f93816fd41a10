import { releaseKept } from "../graph/kept.ts";
import type { Key, Layer, Step } from "../graph/layer.ts";
import { defineOperation, type Operation } from "../graph/operation.ts";

export interface ReadyStep {
  readonly operation: Operation<unknown, unknown>;
  readonly params: unknown;
  readonly arg: unknown;
  readonly user: unknown;
}

/** The task of a value layer, whose argument is its block. */
export const GIVEN = defineOperation<undefined, unknown>("given", ({ arg }) => arg);

/** The steps of a layer whose blocks are not held already. */
export function stepsOf(layer: Layer): readonly Step[] {
  if (layer.kind === "tasks") return layer.steps;
  return layer.kind === "values" ? [{ operation: GIVEN, params: undefined, arg: layer.value }] : [];
}

/** Releases what this thread has kept for the tasks of a computation that has ended. */
export function releaseKeptFor(tasks: readonly Key[]): void {
  for (const layer of new Set(tasks.map((task) => task.layer))) {
    for (const { params } of stepsOf(layer)) releaseKept(params);
  }
}

/** A task's steps for this thread, with the user's own functions. */
export function readySteps({ layer, index }: Key): ReadyStep[] {
  return stepsOf(layer).map(({ operation, params, arg, user }) => ({ operation, params, user, arg: arg?.(index) }));
}
