import { DaskError } from "../base/errors.ts";
import { type Call, defineOperation, type Operation } from "../graph/operation.ts";
import { isDelivered } from "../shipping/delivery.ts";
import type { AnyFunction } from "../shipping/format.ts";
import { copyResult } from "../shipping/results.ts";
import { fillTemplate, type Holes } from "./template.ts";

/** The operation's `user` is what to call, and then the template of its arguments. */
function defineCall(name: string, call: (target: unknown, args: unknown[]) => unknown): Operation<Holes, undefined> {
  const run = ({ params, inputs, user }: Call<Holes, undefined>): unknown => {
    const list = user as unknown[];
    const isOwn = isDelivered(list) || list.every((item) => typeof item !== "object");
    const own = isOwn ? list : (copyResult(list) as unknown[]);
    return call(own[0], fillTemplate(own.slice(1), params, inputs));
  };
  return defineOperation(name, run, "user value");
}

/** With no function, it gives its one argument. */
export const CALL = defineCall("delayed-call", (fn, args) =>
  fn === undefined ? args[0] : settled((fn as AnyFunction)(...args)),
);

/** An actor has a worker to itself, and this is it there. */
let actor: Record<string, AnyFunction> | undefined;

/** Gives the names of its methods, but for `then`, which would make its handle look like a promise. */
export const NEW_ACTOR = defineCall("actor-new", (Class, args) => {
  actor = Reflect.construct(Class as AnyFunction, args) as typeof actor;
  const names: string[] = [];
  for (let level: unknown = actor; level && level !== Object.prototype; level = Object.getPrototypeOf(level)) {
    for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(level))) {
      if (typeof value === "function" && name !== "constructor" && name !== "then") names.push(name);
    }
  }
  return names;
});

/** Its first argument is the name of the method. */
export const CALL_ACTOR = defineCall("actor-call", (_, [method, ...args]) => {
  if (!actor) throw new DaskError("The actor is gone with its worker, which died or had to be ended. Create it again.");
  return settled(actor[method as string](...args));
});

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
