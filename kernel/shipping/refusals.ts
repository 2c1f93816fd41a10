// Objects whose state is not in their properties cannot be copied.
import { isBuiltin } from "node:module";
import { prototypeOf } from "./format.ts";
import { discoverModules, nameOf } from "./imports.ts";
import { LAZY } from "./lazy.ts";
import { syntaxOf, textOf } from "./syntax.ts";

/** Thrown while describing a value. The message completes "it is …". */
export class CannotTravel extends Error {}

export const MAKE_IT_INSIDE = "Make it inside the function, or pass the plain data that is needed from it.";

const accepted = new WeakSet<object>();
const keptAtHome = new WeakMap<object, string>();

/** Marks a function of ours that would be of no use on another thread. The reason completes "it is …". */
export function keepAtHome(fn: object, reason: string): void {
  keptAtHome.set(fn, reason);
}

export function checkMayLeave(fn: object): void {
  if (keptAtHome.has(fn)) throw new CannotTravel(keptAtHome.get(fn));
}

/** @param base The built-in prototype whose state the caller knows how to copy. */
export function checkInstance(value: object, base: object): void {
  const first = prototypeOf(value);
  if (first === null || accepted.has(first)) return;
  const kind = (first.constructor as { name?: string } | undefined)?.name || Object.prototype.toString.call(value);
  if (LAZY in value) {
    throw new CannotTravel(
      `a lazy ${kind}, which has no value yet. Pass it as an argument of a delayed call, or await its compute() first.`,
    );
  }
  if (value instanceof Promise) throw new CannotTravel("a promise. Await it first.");
  for (let prototype: object | null = first; prototype && prototype !== base; prototype = prototypeOf(prototype)) {
    const maker: unknown = Object.getOwnPropertyDescriptor(prototype, "constructor")?.value;
    if (prototype === Object.prototype || maker === undefined) continue;
    if (typeof maker !== "function" || (isBuiltIn(maker) && base !== Error.prototype)) {
      throw new CannotTravel(`an instance of ${kind}, whose state belongs to its own thread. ${MAKE_IT_INSIDE}`);
    }
    if (textOf(maker).includes("#") && syntaxOf(maker)?.hasPrivateInstances) {
      throw new CannotTravel(
        `an instance of ${kind}, whose #private members cannot be read. ` +
          "Declare them with TypeScript's `private`, or make the instance inside the function.",
      );
    }
  }
  accepted.add(first);
}

function isBuiltIn(maker: object): boolean {
  discoverModules();
  const name = nameOf(maker);
  return name ? name.module === undefined || isBuiltin(name.module.url) : textOf(maker).endsWith("[native code] }");
}
