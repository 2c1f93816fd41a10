// Text that is the same for two pure calls only if their arguments are.
import { getOrInsert } from "../base/maps.ts";
import { toExact } from "../values/exact.ts";

/** Up to this many values are compared by content. A larger argument equals only itself. */
const COMPARED_VALUES = 256;

const ids = new WeakMap<WeakKey, number>();
let nextId = 0;

export function tokenOf(args: readonly unknown[]): string {
  return args.map((arg) => contentToken(arg, { left: COMPARED_VALUES }) ?? identityToken(arg as object)).join();
}

function identityToken(value: WeakKey): string {
  return `#${getOrInsert(ids, value, () => nextId++)}`;
}

function contentToken(value: unknown, budget: { left: number }): string | undefined {
  if (--budget.left < 0) return undefined;
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "symbol") {
    const key = Symbol.keyFor(value);
    return key === undefined ? identityToken(value) : `@${JSON.stringify(key)}`;
  }
  if (typeof value === "function") return identityToken(value);
  if (typeof value !== "object" || value === null)
    return Object.is(value, -0) ? "-0" : `${typeof value} ${String(value)}`;

  const exact = toExact(value);
  if (exact) return `exact ${exact.digits} ${JSON.stringify(exact.type)}`;
  const prototype: unknown = Object.getPrototypeOf(value);
  if (prototype === Date.prototype) return `date ${(value as Date).getTime()}`;
  if (prototype !== Array.prototype && prototype !== Object.prototype) return identityToken(value);
  const length = Array.isArray(value) ? value.length : undefined;
  if (length !== undefined && length > budget.left) return undefined;
  const parts: string[] = [];
  for (const key of Reflect.ownKeys(value)) {
    const [name, item] = [key, Reflect.get(value, key)].map((part) => contentToken(part, budget));
    if (item === undefined) return undefined;
    parts.push(`${name}:${item}`);
  }
  return length === undefined ? `{${parts.join()}}` : `[${parts.join()}]`;
}
