// Values that every thread has for itself travel by name: globals, Node's modules, packages and dask-ts.
import { readFileSync } from "node:fs";
import { isBuiltin, Module as NodeModule } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import { loadPackage } from "../base/assets.ts";
import { DaskError } from "../base/errors.ts";
import type { Eventually } from "../base/eventually.ts";
import { CONDITION_GUARD } from "../base/opaque.ts";
import { LOOP_GUARD } from "../base/stop.ts";
import { isObject, type Module, type Name } from "./format.ts";
import { isInPackage } from "./scripts.ts";

/** Taken before the user's code adds any. */
const GLOBALS: ReadonlySet<string> = new Set([...Object.getOwnPropertyNames(globalThis), LOOP_GUARD, CONDITION_GUARD]);

/** Reaches `da.random.uniform`, `Array.prototype.map` and `default.posix.join`. */
const NAMED_DEPTH = 3;

const names = new WeakMap<WeakKey, Name>();
const namespaces = new Map<string, object>();
const loaders = new Map<string, () => Promise<object>>();

/** Modules are searched only once something needs a name, to keep that out of start-up. */
const unsearched: (() => void)[] = [searchGlobals];
const searched = new Set<string>();
let isDiscovered = false;

/** Notes a module that other threads can import from `url`, so that its exports travel by name. */
export function registerImport(specifier: string, url: string, namespace: object): void {
  register({ specifier, url }, namespace);
}

function register(module: Module, namespace: object): void {
  if (namespaces.get(keyOf(module)) === namespace) return;
  namespaces.set(keyOf(module), namespace);
  unsearched.push(() => search(namespace, { module, path: [] }));
}

/** Says how this thread gets a module, if a shipped value ever needs it. */
export function provideImport(specifier: string, load: () => Promise<object>): void {
  loaders.set(specifier, load);
}

/** Threads may have dask-ts from different files. Any other specifier can mean two packages, so its URL decides. */
function keyOf({ specifier, url, isRequired }: Module): string {
  if (isRequired) return `require ${url}`;
  return specifier === "dask-ts" ? specifier : url;
}

export function loadModules(modules: readonly Module[]): Eventually<void> {
  const missing = modules.filter((module) => !namespaces.has(keyOf(module)));
  return missing.length === 0 ? undefined : Promise.all(missing.map(loadModule)).then(() => undefined);
}

async function loadModule(module: Module): Promise<void> {
  const { specifier, url, isRequired } = module;
  if (isRequired) return register(module, { default: loadPackage(fileURLToPath(url)) as unknown });
  const namespace = (await (loaders.get(specifier)?.() ?? import(url))) as object;
  register(module, namespace);
}

export function valueNamed({ module, path }: Name): unknown {
  let value: unknown = module ? namespaces.get(keyOf(module)) : globalThis;
  for (const key of path) value = isObject(value) ? Reflect.get(value, key) : undefined;
  if (value !== undefined) return value;
  throw new DaskError(
    `${path.join(".")} was added to ${module?.specifier ?? "the globals"} by the program, so a worker does not have it. ` +
      "Keep it in a variable of your own.",
  );
}

export function isStandardGlobal(name: string): boolean {
  return GLOBALS.has(name);
}

/** The name of a value, among the modules that have been searched so far. */
export function knownName(value: WeakKey): Name | undefined {
  return names.get(value);
}

export function nameOf(value: WeakKey): Name | undefined {
  while (unsearched.length > 0) unsearched.shift()?.();
  return names.get(value) ?? lazyGlobalName(value);
}

/** Node defines some globals, such as `TextDecoder`, by getters that are too costly to call on the off chance. */
function lazyGlobalName(value: WeakKey): Name | undefined {
  if (typeof value !== "function" || !GLOBALS.has(value.name)) return undefined;
  if (Reflect.get(globalThis, value.name) === value) search(value, { path: [value.name] });
  return names.get(value);
}

/** Finds the modules that a program has loaded without telling us: Node's own, and CommonJS packages. */
export function discoverModules(): void {
  // One look serves a whole synchronous run, such as the packing of a graph.
  if (isDiscovered) return;
  isDiscovered = true;
  queueMicrotask(() => (isDiscovered = false));
  nameOf(globalThis);
  for (const line of (process as unknown as { moduleLoadList: string[] }).moduleLoadList) {
    const url = line.replace("NativeModule ", "node:");
    if (searched.has(url) || !isBuiltin(url) || url.startsWith("node:_")) continue;
    searched.add(url);
    search(loadPackage(url), { module: { specifier: url, url }, path: ["default"] });
  }
  for (const [path, loaded] of Object.entries(loadPackage.cache)) {
    const exports: unknown = loaded?.exports;
    if (!isInPackage(path) || !/\.c?js$/.test(path) || !isObject(exports) || names.has(exports)) continue;
    names.set(exports, requiredName(path));
  }
}

/** Names the exports of a package's file, which has been loaded already. */
export function discoverExports(path: string): void {
  if (searched.has(path)) return;
  searched.add(path);
  const required = loadPackage.cache[path];
  if (required) return search(required.exports, requiredName(path));
  const url = pathToFileURL(path).href;
  search(loadedNamespace(path), { module: { specifier: url, url }, path: [] });
}

function requiredName(path: string): Name {
  const url = pathToFileURL(path).href;
  return { module: { specifier: url, url, isRequired: true }, path: ["default"] };
}

/** What `require` does for an ES module. Tools such as tsx hook `require` itself, and would run the module a second time. */
function loadedNamespace(path: string): unknown {
  const module = new NodeModule(path) as NodeModule & { _compile(text: string, path: string, format: string): void };
  try {
    module._compile(readFileSync(path, "utf8"), path, "module");
    return module.exports;
  } catch {
    // A module with a top-level await cannot be had at once. Its functions travel by value.
    return undefined;
  }
}

function searchGlobals(): void {
  names.set(globalThis, { path: [] });
  names.set(process.env, { path: ["process", "env"] });
  for (const key of GLOBALS) {
    const value: unknown = Object.getOwnPropertyDescriptor(globalThis, key)?.value;
    if (value !== globalThis) search(value, { path: [key] });
  }
  for (const key of ["process", "Buffer", "performance"] as const) search(globalThis[key], { path: [key] });
}

/** Names code, and the objects that hold code. Plain data travels by value, since the program may have changed it. */
function search(root: unknown, rootName: Name): void {
  const queue: [unknown, Name][] = [[root, rootName]];
  for (const [value, name] of queue) {
    if (typeof value === "symbol" && Symbol.keyFor(value) === undefined && !names.has(value)) names.set(value, name);
    if (!isObject(value) || (value !== root && (names.has(value) || isData(value, name)))) continue;
    if (!names.has(value)) names.set(value, name);
    if (name.path.length - rootName.path.length >= NAMED_DEPTH || isRegistry(value)) continue;
    const mayCallGetters = value === root && name.module !== undefined && !isBuiltin(name.module.url);
    for (const key of Object.getOwnPropertyNames(value)) {
      const member = memberOf(value, key, mayCallGetters);
      if (isObject(member) || typeof member === "symbol") queue.push([member, { ...name, path: [...name.path, key] }]);
    }
  }
}

function memberOf(owner: object, key: string, mayCallGetters: boolean): unknown {
  try {
    const property = Object.getOwnPropertyDescriptor(owner, key);
    return property?.get && property.enumerable && mayCallGetters ? Reflect.get(owner, key) : property?.value;
  } catch {
    // An export that is not initialised yet.
    return undefined;
  }
}

function isData(value: object, { path }: Name): boolean {
  if (typeof value === "function" || path.at(-1) === "prototype") return false;
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return true;
  if (Object.getPrototypeOf(value) !== Object.prototype) return false;
  return !Object.getOwnPropertyNames(value).some((key) => typeof memberOf(value, key, true) === "function");
}

/** Node keeps the user's own modules and listeners in these. */
function isRegistry(value: object): boolean {
  return value === loadPackage.cache || value === loadPackage.main || value === Reflect.get(process, "_events");
}
