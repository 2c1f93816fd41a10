// Finds the values of a function's outer variables, and whose they are.
import { type Entry, IMPORT, IMPORT_META, prototypeOf, type Variable } from "./format.ts";
import { isStandardGlobal, knownName } from "./imports.ts";
import type { Internals } from "./inspector.ts";
import type { Packer } from "./packer.ts";
import { CannotTravel } from "./refusals.ts";
import { authorOf, metaOf, pathOf } from "./scripts.ts";
import { type Syntax, textOf } from "./syntax.ts";

/** Is packed in place of a value of which only a part is needed, such as a module. */
export class Excerpt {
  constructor(readonly describe: (packer: Packer) => Entry) {}
}

export function describeVariables(
  syntax: Syntax,
  { scopes, location }: Internals,
  script: string,
  packer: Packer,
): Variable[] {
  const author = authorOf(script);
  const topLevel = scopes.findLast(({ description }) => description === "Module" || description === "Closure");
  const variables: Variable[] = [];
  for (const [name, members] of syntax.free) {
    const scope = scopes.find(({ object }) => Object.hasOwn(object, name));
    const isAddedGlobal = !isStandardGlobal(name) && Object.hasOwn(globalThis, name);
    if (!scope && !(name in globalThis) && syntax.inKeys.includes(name)) {
      throw new CannotTravel(
        `a class with a field whose key comes from \`${name}\`. Set that field in the constructor.`,
      );
    }
    if (!scope && !isAddedGlobal && name !== IMPORT_META && name !== IMPORT) continue;
    const value = scope || isAddedGlobal ? readVariable(scope?.object ?? globalThis, name) : importMeta(script);
    const isTopLevel = scope === undefined || (scope === topLevel && scopes.indexOf(scope) >= scopes.length - 2);
    // A closure that a local module hands over as a task is the program's own code, which merely lives in another file.
    const isProgram = author === "program" || (author === "module" && !isTopLevel && packer.holder === undefined);
    variables.push({
      name,
      value: packer.slot(excerptOf(value, name, members, script, isProgram) ?? value, { variable: name }),
      owner: isProgram ? "program" : isTopLevel ? "module" : "call",
      declaration: `${location?.scriptId} ${scope?.description} ${name}`,
    });
  }
  return variables;
}

/** A variable that is not initialised yet reads as undefined. Some versions of V8 do so themselves, and others throw. */
export function readVariable(scope: object, name: string): unknown {
  try {
    return Reflect.get(scope, name);
  } catch (error) {
    if (error instanceof ReferenceError) return undefined;
    throw error;
  }
}

function excerptOf(
  value: unknown,
  name: string,
  members: Iterable<string> | undefined,
  script: string,
  isProgram: boolean,
): Excerpt | undefined {
  if (name === IMPORT) return new Excerpt(() => ({ kind: "import", script }));
  if (name === "require" && typeof value === "function" && "resolve" in value) {
    return new Excerpt(() => ({ kind: "require", script }));
  }
  if (typeof value !== "object" || value === null || knownName(value)) return undefined;
  // Compilers mark the CommonJS modules that they make from ES modules.
  const isModule = Reflect.get(value, Symbol.toStringTag) === "Module" || Object.hasOwn(value, "__esModule");
  const isPruned = isModule || (isProgram && members !== undefined && areOnlyCalled(value, members));
  return isPruned ? new Excerpt((packer) => describeMembers(value, members ?? Object.keys(value), packer)) : undefined;
}

/** Whether a plain object serves as a namespace: what is used of it are functions that make no use of the object. */
function areOnlyCalled(object: object, members: Iterable<string>): boolean {
  if (prototypeOf(object) !== Object.prototype) return false;
  return [...members].every((key) => {
    const member: unknown = Object.getOwnPropertyDescriptor(object, key)?.value;
    return !(key in object) || (typeof member === "function" && !/\b(this|super)\b/.test(textOf(member)));
  });
}

function importMeta(script: string): object {
  const filename = pathOf(script);
  return filename ? metaOf(filename) : { url: script };
}

export function describeMembers(namespace: object, keys: Iterable<string>, packer: Packer): Entry {
  const fields = [...keys].flatMap((key) => [key, packer.slot(readVariable(namespace, key), key)]);
  return { kind: "object", fields };
}
