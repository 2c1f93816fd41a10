// Describes what is not plain data: functions with their outer variables, classes, symbols and modules.
import { types } from "node:util";
import { addProperties } from "./data.ts";
import type { Accessor, AnyFunction, Entry, FunctionEntry, Name, Slot, Variable } from "./format.ts";
import { isObject, prototypeOf } from "./format.ts";
import { identityOf } from "./identity.ts";
import { discoverExports, discoverModules, knownName, nameOf } from "./imports.ts";
import { type Internals, internalsOf, scriptName } from "./inspector.ts";
import { describeMembers, describeVariables, Excerpt } from "./outer.ts";
import type { Packer } from "./packer.ts";
import { CannotTravel, checkMayLeave, MAKE_IT_INSIDE } from "./refusals.ts";
import { authorOf, pathOf } from "./scripts.ts";
import { type Syntax, syntaxOf, textOf } from "./syntax.ts";

const ACCESSORS: readonly Accessor[] = ["value", "get", "set"];
const FUNCTION_KEYS: readonly PropertyKey[] = ["length", "name", "prototype", "arguments", "caller"];

/** Where the methods of the classes seen so far were defined. */
const homes = new WeakMap<object, { owner: object; key: PropertyKey; accessor: Accessor }>();

/** The function whose `prototype` this is. */
export function makerOf(value: object): AnyFunction | undefined {
  if (!Object.hasOwn(value, "constructor")) return undefined;
  const maker: unknown = Object.getOwnPropertyDescriptor(value, "constructor")?.value;
  return typeof maker === "function" && maker.prototype === value ? (maker as AnyFunction) : undefined;
}

export function isCode(value: unknown): value is WeakKey {
  if (typeof value !== "object" || value === null) return typeof value === "function" || typeof value === "symbol";
  if (knownName(value) !== undefined || makerOf(value) !== undefined) return true;
  return prototypeOf(value) === null && types.isModuleNamespaceObject(value);
}

export function describeCode(value: WeakKey, packer: Packer): Entry | undefined {
  if (value instanceof Excerpt) return value.describe(packer);
  if (!isCode(value)) return undefined;
  discoverModules();
  const name = nameOf(value);
  if (name) return describeNamed(name, packer);
  if (typeof value === "symbol") {
    const identity = Symbol.keyFor(value) === undefined ? identityOf(value) : undefined;
    return { kind: "symbol", description: value.description, identity };
  }
  if (typeof value === "function") return describeFunction(value as AnyFunction, packer);
  const maker = makerOf(value);
  if (maker === undefined) return describeMembers(value, Object.keys(value), packer);
  const isMadeWithIt = isClass(maker) || findExport(maker, internalsOf(maker)) !== undefined;
  if (!isMadeWithIt) return undefined;
  return { kind: "member", owner: packer.slot(maker), key: "prototype", accessor: "value" };
}

function isClass(fn: object): boolean {
  return Object.getOwnPropertyDescriptor(fn, "prototype")?.writable === false;
}

function describeNamed(name: Name, packer: Packer): Entry {
  if (name.module) packer.needs(name.module);
  // There is no telling what foreign code does to the arrays that it is given.
  const isForeign = name.module ? name.module.specifier !== "dask-ts" : name.path.includes("prototype", 1);
  if (isForeign && name.path.at(-1) !== "prototype") packer.mayWriteItems = true;
  return { kind: "named", name };
}

function scriptOf({ location }: Internals): string {
  return location ? scriptName(location.scriptId) : "";
}

function findExport(fn: object, internals: Internals): Name | undefined {
  const script = scriptOf(internals);
  if (authorOf(script) === "package") discoverExports(pathOf(script) as string);
  return nameOf(fn);
}

function describeFunction(fn: AnyFunction, packer: Packer): Entry {
  if (types.isProxy(fn)) throw new CannotTravel(`a Proxy. ${MAKE_IT_INSIDE}`);
  checkMayLeave(fn);
  const internals = internalsOf(fn);
  if (internals.bound) return describeBound(internals.bound, packer);
  const name = findExport(fn, internals);
  if (name) return describeNamed(name, packer);

  const { location } = internals;
  const script = scriptOf(internals);
  const syntax = authorOf(script) === "node" ? undefined : syntaxOf(fn);
  if (!location || !syntax) {
    throw new CannotTravel(
      `${fn.name || "a function"}, which is part of Node and has no public name. ${MAKE_IT_INSIDE}`,
    );
  }
  const home = homes.get(fn);
  if (home) return { ...home, kind: "member", owner: packer.slot(home.owner), key: packer.slot(home.key) };

  const { form, text, isStrict, assigned, inKeys, privateStatics, lead } = syntax;
  const leadLines = lead.split("\n").length - 1;
  const line = location.lineNumber - leadLines;
  const column = leadLines > 0 ? 0 : location.columnNumber - lead.length;
  const isConstructor = form === "class" || (Object.hasOwn(fn, "prototype") && !types.isGeneratorFunction(fn));
  packer.mayWriteItems ||= syntax.mayWriteItems;
  const entry: FunctionEntry = {
    kind: "function",
    name: typeof fn.name === "string" ? fn.name : "",
    code: { form, text, isStrict, script, line, column, assigned, inKeys, privateStatics },
    parent: parentSlot(fn, syntax, packer),
    variables: [...describeVariables(syntax, internals, script, packer), ...describeKeys(fn, syntax, packer)],
    isProgram: authorOf(script) === "program",
    identity: form === "class" || (isConstructor && /^\p{Lu}/u.test(fn.name)) ? identityOf(fn) : undefined,
    instances: isConstructor ? instancesSlot(fn, syntax, packer) : undefined,
    privateStatics: privateStatics.map((key) => packer.slot(internals.privateStatics.get(key), key)),
  };
  return addProperties(entry, fn, packer, addedKeys(fn, syntax));
}

/** Finds the computed key of each method by its text. A method that has been replaced since gets a key that nothing has. */
function describeKeys(fn: AnyFunction, { keyed }: Syntax, packer: Packer): Variable[] {
  return Array.from(keyed, ([name, text]) => {
    const keyOn = (owner: object): PropertyKey | undefined =>
      Reflect.ownKeys(owner).find((key) =>
        Object.values(Reflect.getOwnPropertyDescriptor(owner, key) ?? {}).some(
          (member) => typeof member === "function" && textOf(member as object) === text,
        ),
      );
    const key = keyOn(fn.prototype as object) ?? keyOn(fn) ?? Symbol(name);
    return { name, value: packer.slot(key), owner: "program", declaration: name };
  });
}

/** A class's text makes its prototype again, so only what was added to it later needs to travel. */
function instancesSlot(fn: AnyFunction, syntax: Syntax, packer: Packer): Slot {
  const prototype = fn.prototype as object;
  if (syntax.form !== "class") return packer.slot(prototype, "prototype");
  const keys = addedKeys(prototype, syntax);
  return packer.slot(new Excerpt(() => addProperties({ kind: "object" }, prototype, packer, keys)), "prototype");
}

/** The keys of a function or prototype that its text does not define. The methods that it does define are noted. */
function addedKeys(owner: object, { methods }: Syntax): (string | symbol)[] {
  return Reflect.ownKeys(owner).filter((key) => {
    const property = Object.getOwnPropertyDescriptor(owner, key) as Record<Accessor, unknown> & { enumerable: boolean };
    const isImplied = typeof owner === "function" ? FUNCTION_KEYS.includes(key) : key === "constructor";
    if (isImplied && !property.enumerable) return false;
    let isAdded = false;
    for (const accessor of ACCESSORS.filter((accessor) => property[accessor] !== undefined)) {
      const member: unknown = property[accessor];
      const isOriginal =
        typeof member === "function" &&
        methods.has(textOf(member)) &&
        (typeof key === "symbol" || member.name === (accessor === "value" ? key : `${accessor} ${key}`));
      if (isOriginal && /\bsuper\b|#/.test(textOf(member))) homes.set(member, { owner, key, accessor });
      isAdded ||= !isOriginal;
    }
    return isAdded || property.enumerable;
  });
}

function describeBound({ target, receiver, args }: NonNullable<Internals["bound"]>, packer: Packer): Entry {
  for (let owner = receiver; isObject(owner); owner = prototypeOf(owner)) {
    const maker = typeof owner === "function" ? owner : makerOf(owner);
    const syntax = maker && isClass(maker) && !nameOf(maker) ? syntaxOf(maker) : undefined;
    if (syntax) addedKeys(owner, syntax);
  }
  const { holder } = packer;
  return {
    kind: "bound",
    isProgram: typeof holder !== "function" || authorOf(scriptOf(internalsOf(holder))) === "program",
    target: packer.slot(target),
    receiver: packer.slot(receiver, "this"),
    args: args.map((arg, index) => packer.slot(arg, index)),
  };
}

function parentSlot(fn: AnyFunction, { form, borrows }: Syntax, packer: Packer): Slot {
  const { holder } = packer;
  const isInLiteral =
    form === "method" && typeof holder === "object" && holder !== null && !(holder instanceof Excerpt);
  const lacking = borrows.find((word) => word !== "super" || !isInLiteral || Array.isArray(holder));
  if (lacking !== undefined) {
    throw new CannotTravel(
      form === "method"
        ? `a method that uses \`${lacking}\`, apart from its class. Bind it to its object, or call it from an arrow function.`
        : `a function that uses the \`${lacking}\` of the code around it. Copy what it needs into a constant, and use that.`,
    );
  }
  if (borrows.length > 0) return packer.slot(prototypeOf(holder as object));
  if (form !== "class") return undefined;
  return prototypeOf(fn) === Function.prototype ? null : packer.slot(prototypeOf(fn));
}
