// Whether a function plainly gives other results on each run: it, or a helper that it can reach, draws random numbers
// or reads a clock.
import { getRandomValues, randomBytes, randomFill, randomFillSync, randomInt, randomUUID } from "node:crypto";
import { types } from "node:util";
import { CONDITION_GUARD, Opaque } from "../base/opaque.ts";
import { LOOP_GUARD } from "../base/stop.ts";
import { isObject, prototypeOf } from "./format.ts";
import { isStandardGlobal, nameOf } from "./imports.ts";
import { internalsOf, scriptName } from "./inspector.ts";
import { readVariable } from "./outer.ts";
import { authorOf } from "./scripts.ts";
import { type Syntax, syntaxOf } from "./syntax.ts";

/* eslint-disable @typescript-eslint/unbound-method -- they are only compared */
const RANDOM: unknown[] = [
  Math.random,
  randomUUID,
  randomInt,
  randomBytes,
  randomFill,
  randomFillSync,
  getRandomValues,
];
const CLOCKS: unknown[] = [Date.now, performance.now, process.hrtime];
/* eslint-enable @typescript-eslint/unbound-method */

const DRAWS_RANDOM = /(^|\.)(Math\.random|random(UUID|Int|Bytes|Fill|FillSync)|getRandomValues)$/;
const READS_CLOCK = /^((Date|performance)\.now|process\.(hrtime|uptime)|Temporal\.Now|Date\(\))$/;

/** A function that uses no other outer name is judged without the inspector. */
const PLAIN_NAMES = [
  "globalThis",
  "undefined",
  "NaN",
  "Infinity",
  "Math",
  "Number",
  "String",
  LOOP_GUARD,
  CONDITION_GUARD,
];

/** How many calls deep a package is followed. Further down, the code is seldom on the path that is taken. */
const PACKAGE_DEPTH = 3;
/** A longer list is data, and not a table of functions. */
const LONGEST_TABLE = 256;

interface Reached {
  readonly value: unknown;
  /** The function that uses it. */
  readonly user?: Syntax;
  /** What it is a member of. */
  readonly owner?: object;
  /** How many functions of packages led here since the last of the program's. */
  readonly depth: number;
}

export function isRepeatable(fn: object): boolean {
  const own = syntaxOf(fn);
  if (own && [...own.free.keys()].every((name) => PLAIN_NAMES.includes(name)))
    return !mentions(own, DRAWS_RANDOM) && !mentions(own, READS_CLOCK);

  const seen = new Map<unknown, Set<unknown>>();
  const queue: Reached[] = [{ value: fn, depth: 0 }];
  for (const reached of queue) {
    const { value, user, depth } = reached;
    if (RANDOM.includes(value) || (depth === 0 && CLOCKS.includes(value))) return false;
    if (!isObject(value) || types.isProxy(value) || value instanceof Opaque || seen.get(value)?.has(user)) continue;
    const isNew = !seen.has(value);
    seen.set(value, (seen.get(value) ?? new Set()).add(user));
    const name = nameOf(value);
    const isOurs = name?.module?.specifier === "dask-ts";
    if (isOurs && name.path.includes("random")) return false;
    if (user) queue.push(...membersOf(value, user).map((member) => ({ value: member, user, owner: value, depth })));
    const used = typeof value === "function" && isNew && !isOurs ? usedBy(value, reached) : [];
    if (!used) return false;
    queue.push(...used);
  }
  return true;
}

function mentions({ mentioned }: Syntax, pattern: RegExp): boolean {
  return [...mentioned].some((text) => pattern.test(text));
}

/** The values that a function can reach. It gives nothing if its own text is not repeatable. */
function usedBy(fn: object, { owner, depth: outerDepth }: Reached): Reached[] | undefined {
  const { bound, location, scopes } = internalsOf(fn);
  if (bound) {
    const values = [bound.target, ...bound.args];
    return values.map((value) => ({ value, owner: Object(bound.receiver) as object, depth: outerDepth }));
  }
  const author = location ? authorOf(scriptName(location.scriptId)) : "node";
  const depth = author === "package" ? outerDepth + 1 : 0;
  const user = author === "node" || depth > PACKAGE_DEPTH ? undefined : syntaxOf(fn);
  if (!user) return [];
  // Packages read the clock for defaults and logs that seldom reach a result.
  if (mentions(user, DRAWS_RANDOM) || (depth === 0 && mentions(user, READS_CLOCK))) return undefined;
  const variables = [...user.free.keys()].map((name) => {
    const scope = scopes.find(({ object }) => Object.hasOwn(object, name));
    if (scope) return readVariable(scope.object, name);
    return isStandardGlobal(name) && name !== "globalThis" ? undefined : propertyOf(globalThis, name);
  });
  return [...variables, owner].map((value) => ({ value, user, depth }));
}

/** The members that a function names, and the functions of a table that it may pick from. No getter is called. */
function membersOf(value: object, { mentioned }: Syntax): unknown[] {
  const members: unknown[] = [];
  const isTable = mentioned.has("[]") || Array.isArray(value) || value instanceof Map;
  if (isTable && !nameOf(value) && !ArrayBuffer.isView(value)) {
    for (const item of itemsOf(value)) if (typeof item === "function") members.push(item);
  }
  for (let holder: object | null = value; holder && !types.isProxy(holder); holder = prototypeOf(holder)) {
    if (holder === Object.prototype || holder === Function.prototype || holder === Array.prototype) break;
    for (const key of mentioned) members.push(propertyOf(holder, key));
  }
  return members.filter(isObject);
}

function itemsOf(value: object): unknown[] {
  if (value instanceof Map) return value.size > LONGEST_TABLE ? [] : [...(value.values() as Iterable<unknown>)];
  if (Array.isArray(value) && value.length > LONGEST_TABLE) return [];
  const keys = Object.keys(value);
  return keys.length > LONGEST_TABLE ? [] : keys.map((key) => propertyOf(value, key));
}

function propertyOf(holder: object, key: string): unknown {
  if (types.isModuleNamespaceObject(holder)) return readVariable(holder, key);
  const property: { value?: unknown; get?: unknown } | undefined = Object.getOwnPropertyDescriptor(holder, key);
  return property?.get ?? property?.value;
}
