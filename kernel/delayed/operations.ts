import { DaskError } from "../base/errors.ts";
import { defineOperation, type Operation } from "../graph/operation.ts";
import { isDelivered } from "../shipping/delivery.ts";
import type { AnyFunction } from "../shipping/format.ts";
import { copyResult } from "../shipping/results.ts";
import { fillTemplate, type Holes } from "./template.ts";

/** Its `user` is the function and then the template of its arguments. With no function, it gives its one argument. */
export const CALL = defineOperation<Holes>(
  "delayed-call",
  ({ params, inputs, user }) => {
    const list = user as unknown[];
    const isOwn = isDelivered(list) || list.every((item) => typeof item !== "object");
    const [fn, ...template] = isOwn ? list : (copyResult(list) as unknown[]);
    const args = fillTemplate(template, params, inputs);
    return fn === undefined ? args[0] : settled((fn as AnyFunction)(...args));
  },
  "user value",
);

export interface Output {
  readonly name: string;
  readonly position: number;
  readonly nout: number;
}

export const OUTPUT = defineOperation<Output>(
  "delayed-output",
  ({ params: { name, position, nout }, inputs: [result] }) => {
    const list = Array.isArray(result) || ArrayBuffer.isView(result) ? (result as unknown[]) : undefined;
    if (list?.length === nout) return list[position];
    const found = list ? `a list of ${list.length}` : "no list";
    throw new DaskError(`${name} has nout: ${nout}, so it must return a list of ${nout}, but it returned ${found}.`);
  },
  "user value",
);

/** A `Delayed` has one block, which is its result. */
export const VALUE = defineOperation("delayed-value", ({ inputs }) => inputs[0], "user value");

/** Some libraries have promises of their own. */
function settled(result: unknown): unknown {
  return typeof (result as PromiseLike<unknown> | undefined)?.then === "function" ? Promise.resolve(result) : result;
}

export const DELAYED_OPERATIONS: readonly Operation[] = [CALL, OUTPUT, VALUE];
