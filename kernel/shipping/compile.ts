// Makes a function again from its text. Its outer variables become ordinary closure variables, which read at full speed.
import { Script } from "node:vm";
import { getOrInsert, LruMap } from "../base/maps.ts";
import { type AnyFunction, type Code, SUPERCLASS } from "./format.ts";
import { nameScript } from "./inspector.ts";

export interface Blank {
  /** Sets the function's own copy of an outer variable, given by its position. */
  readonly set: (position: number, value: unknown) => void;
  readonly define: (parent: unknown) => AnyFunction;
  readonly setPrivateStatics: (values: readonly unknown[]) => void;
}

type Factory = (assigned: object) => [Blank["set"], (parent: unknown) => object, () => Blank["setPrivateStatics"]];

/** Closures from one factory share their optimized code, so a function stays warm from one computation to the next. */
const factories = new LruMap<string, Factory>(1024);

/** @param assigned Has an accessor for each outer variable that the function assigns. */
export function blankFunction(code: Code, names: readonly string[], assigned: object): Blank {
  const key = [code.script, code.line, code.column, names, code.text].join("\n");
  const [set, evaluate, privateSetter] = getOrInsert(factories, key, () => compile(code, names))(assigned);
  return {
    set,
    define: (parent) =>
      code.form === "method" ? onlyMember(evaluate(parent), parent) : (evaluate(parent) as AnyFunction),
    setPrivateStatics: (values) => privateSetter()(values),
  };
}

function compile(code: Code, names: readonly string[]): Factory {
  const copied = names.filter((name) => !code.assigned.includes(name));
  const cases = names.map((name, position) =>
    copied.includes(name) ? `case ${position}: ${name} = ǃvalue; break;` : "",
  );
  const head = [
    `(function (ǃassigned) { ${copied.length < names.length ? "with (ǃassigned)" : ""} {`,
    `let ${["ǃprivate", ...copied].join(", ")};`,
    `return [(ǃposition, ǃvalue) => { switch (ǃposition) { ${cases.join(" ")} } },`,
    `function (${SUPERCLASS}) { ${code.isStrict ? '"use strict";' : ""} return (${code.form === "method" ? "{" : ""}`,
  ].join(" ");
  const tail = `${code.form === "method" ? "}" : ""}); }, () => ǃprivate]; } })`;
  const factory = new Script(head + withPrivateSetter(code) + tail, {
    filename: code.script,
    lineOffset: code.line,
    columnOffset: code.column - head.length,
  }).runInThisContext() as Factory;
  nameScript(code.script, factory);
  return factory;
}

/** Only code inside a class can set its private static fields. */
function withPrivateSetter({ text, privateStatics }: Code): string {
  if (privateStatics.length === 0) return text;
  const targets = privateStatics.map((name) => `this.${name}`).join(", ");
  return `${text.slice(0, -1)}; static { ǃprivate = (ǃvalues) => void ([${targets}] = ǃvalues); } }`;
}

function onlyMember(literal: object, parent: unknown): AnyFunction {
  if (parent !== undefined) Object.setPrototypeOf(literal, parent);
  const property = Object.getOwnPropertyDescriptor(literal, Reflect.ownKeys(literal)[0]) as Record<string, AnyFunction>;
  return property.value ?? property.get ?? property.set;
}
