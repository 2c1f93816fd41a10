// Whether code on a worker might keep a value that it is given, beyond its call. The program's own variables are read-only
// there, so it would need a global, a module's state, a private field, or a callback that runs later.
import { CONDITION_GUARD } from "../base/opaque.ts";
import { LOOP_GUARD } from "../base/stop.ts";
import { ARRAY_CLASSES } from "../values/numeric-types.ts";
import { type Entry, type FunctionEntry, isReference, type Reference, type Variable } from "./format.ts";
import { syntaxOf } from "./syntax.ts";

const STATELESS_GLOBALS = new Set([
  ...["undefined", "NaN", "Infinity", "isNaN", "isFinite", "Math", "Number", "BigInt", "Boolean", "String", "JSON"],
  ...["Array", "Map", "Set", "DataView", "Error", "RangeError", "TypeError", "console", LOOP_GUARD, CONDITION_GUARD],
  ...Object.values(ARRAY_CLASSES).map(({ name }) => name),
]);

const DEFERS_OR_HIDES = /\b(async|then|yield|constructor|prototype|__proto__)\b|#/;

const SETS_PROPERTY = /\.\s*[\w$]+\s*(\?\?|\|\||&&)?=(?!=)/;

type EntryAt = (reference: Reference) => Entry;

/** @param value What the entry describes. */
export function mayKeepValues(entry: Entry, value: unknown, entryAt: EntryAt): boolean {
  if (entry.kind === "function") return mayFunctionKeep(entry, value as object, entryAt);
  if (entry.kind !== "named") return entry.kind === "import" || entry.kind === "require";
  const { module, path } = entry.name;
  return module ? module.specifier !== "dask-ts" : !STATELESS_GLOBALS.has(path[0]);
}

function mayFunctionKeep({ code, variables, isProgram, fields }: FunctionEntry, fn: object, entryAt: EntryAt): boolean {
  const syntax = syntaxOf(fn);
  if (!syntax || code.assigned.length > 0 || DEFERS_OR_HIDES.test(code.text)) return true;
  // A module's functions and objects are not frozen.
  if (!isProgram && (fields?.length || SETS_PROPERTY.test(code.text))) return true;
  const isConstant = ({ owner, value }: Variable): boolean =>
    owner === "program" || !isReference(value) || ["named", "function"].includes(entryAt(value).kind);
  const isGlobal = (name: string): boolean => !variables.some((variable) => variable.name === name);
  const globals = [...syntax.free.keys()].filter(isGlobal);
  return !variables.every(isConstant) || !globals.every((name) => STATELESS_GLOBALS.has(name));
}
