// Puts the check of its arguments in front of each public function and method.
import { loadPackage } from "../assets.ts";
import { ArgumentChecker } from "./check.ts";
import type { Signature, SignatureTable } from "./table.ts";

type AnyFunction = (...args: unknown[]) => unknown;
type Members = Record<string, unknown>;

const TABLE = loadPackage("#dist/signatures.json") as SignatureTable;

/** Messages leave it out, so that `da.sum(x)` and `x.sum()` fail alike. */
const COLLECTION_NAMESPACE = /^(da|db|dd)\.(\w+\.)*/;

const wrappers = new WeakSet<AnyFunction>();

/** `list.map(col)` and `list.reduce(da.add)` add a position and the list, which the user did not write. */
function isFromListMethod(args: readonly unknown[]): boolean {
  const [item, position, list] = args.slice(-3);
  return Array.isArray(list) && typeof position === "number" && position in list && Object.is(list[position], item);
}

function checkedFunction(fn: AnyFunction, name: string, signature: Signature, caller = name): AnyFunction {
  const checker = new ArgumentChecker(TABLE.types, caller, signature);
  const { [name]: wrapper } = {
    [name](this: unknown, ...args: unknown[]): unknown {
      if (args.length > checker.least + 1 && !signature.hasRest && isFromListMethod(args)) args.length -= 2;
      const fault = checker.faultIn(args);
      if (fault && signature.isAsync) return Promise.reject(fault);
      if (fault) throw fault;
      return fn.apply(this, args);
    },
  };
  wrappers.add(wrapper);
  return wrapper;
}

const constructors = new Map(
  Object.entries(TABLE.constructors).map(([name, signature]) => [
    name,
    new ArgumentChecker(TABLE.types, name, signature),
  ]),
);

/** A public constructor calls this itself: a class in its place would not be that of the instances. */
export function checkConstruction(className: string, args: readonly unknown[]): void {
  const fault = constructors.get(className)?.faultIn(args);
  if (fault) throw fault;
}

/** A copy of a namespace with checked functions, since a module's exports cannot be replaced. A class is changed in place. */
export function withCheckedFunctions<Namespace extends object>(namespace: Namespace, prefix = ""): Namespace {
  const checked = (typeof namespace === "function" ? namespace : { ...namespace }) as Members;
  for (const name of Object.getOwnPropertyNames(checked)) {
    const [path, value] = [prefix + name, checked[name]];
    const call = TABLE.functions[path] as Signature | undefined;
    if (name === "prototype" || Object(value) !== value) continue;
    checked[name] = call
      ? checkedFunction(value as AnyFunction, name, call, path.replace(COLLECTION_NAMESPACE, ""))
      : withCheckedFunctions(value as object, `${path}.`);
  }
  return checked as Namespace;
}

/** Replaces each public method where it is defined. `classes` must have every class that the public types name. */
export function checkMethods(classes: Members): void {
  for (const [className, methods] of Object.entries(TABLE.methods)) {
    const Class = classes[className] as AnyFunction | undefined;
    if (!Class) throw new Error(`${className} is public, so api/checked.ts must list it.`);
    for (const [name, signature] of Object.entries(methods)) {
      let owner = Class.prototype as Record<string, AnyFunction>;
      while (!Object.hasOwn(owner, name)) owner = Object.getPrototypeOf(owner) as typeof owner;
      if (!wrappers.has(owner[name])) owner[name] = checkedFunction(owner[name], name, signature);
    }
  }
}
