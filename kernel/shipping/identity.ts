// Copies of one class or symbol on different threads share an identity, so a value that comes home is of its own class again.
import { randomUUID } from "node:crypto";
import { isObject, prototypeOf } from "./format.ts";

const identities = new WeakMap<WeakKey, string>();
const local = new Map<string, WeakRef<WeakKey>>();
const copies = new WeakSet<WeakKey>();
const forget = new FinalizationRegistry<string>((identity) => {
  if (withIdentity(identity) === undefined) local.delete(identity);
});

function remember(value: WeakKey, identity: string): void {
  identities.set(value, identity);
  local.set(identity, new WeakRef(value));
  forget.register(value, identity);
}

export function identityOf(value: WeakKey): string {
  if (!identities.has(value)) remember(value, randomUUID());
  return identities.get(value) as string;
}

/** The original if it is on this thread, or else the latest copy. */
export function withIdentity(identity: string): WeakKey | undefined {
  return local.get(identity)?.deref();
}

export function isCopy(value: WeakKey): boolean {
  return copies.has(value);
}

export function adoptCopy(copy: WeakKey, identity: string): void {
  const known = withIdentity(identity);
  copies.add(copy);
  if (known === undefined || isCopy(known)) remember(copy, identity);
  else identities.set(copy, identity);
  if (typeof copy === "function" && copy[Symbol.hasInstance] === Function.prototype[Symbol.hasInstance]) {
    Object.defineProperty(copy, Symbol.hasInstance, { value: hasInstance, configurable: true });
  }
}

/** A worker has a copy of a class for each computation, and each must accept the instances of the others. */
export function hasInstance(this: object, value: unknown): boolean {
  if (Function.prototype[Symbol.hasInstance].call(this, value)) return true;
  const identity = identities.get(this);
  if (identity === undefined || !isObject(value)) return false;
  for (let prototype = prototypeOf(value); prototype; prototype = prototypeOf(prototype)) {
    if (identities.get(prototype.constructor) === identity) return true;
  }
  return false;
}
