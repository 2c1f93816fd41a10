// Makes a local module an async function. Its imports are plain variables, so its functions travel like any others.
import { Edits } from "./edits.ts";
import { hook } from "./hooks.ts";
import { instrument, META } from "./instrument.ts";
import { removeModuleSyntax, type Request } from "./module-syntax.ts";
import { isAssignment, isImport, Names } from "./names.ts";
import type { Parsed } from "./parse.ts";

export interface CompiledModule {
  /** Evaluates to a `ModuleFunction`. */
  readonly code: string;
  readonly requests: readonly Request[];
  readonly isCommonJs: boolean;
}

export type ModuleFunction = (meta: object, link: Link) => Promise<void>;

/** Called before the module's first statement, to load what it imports. */
export type Link = (
  exports: readonly [name: string, read: () => unknown][],
  imports: readonly [name: string, write: (value: unknown) => void][],
) => Promise<void>;

const COMMON_JS_NAMES = ["module", "exports", "require"];

export function compileModule(parsed: Parsed): CompiledModule {
  const edits = new Edits(parsed);
  const names = new Names(parsed.program, edits);
  instrument(parsed, edits);
  const { requests, exports } = removeModuleSyntax(parsed, names, edits);

  const exported = new Set(exports.values());
  for (const variable of names.scope.variables) {
    for (const reference of variable.references.filter(isAssignment)) {
      const assignment = exported.has(variable.name) && names.assignmentOf(reference);
      if (isImport(variable)) names.forbidWrite(reference);
      else if (assignment) edits.wrap(assignment, ` ${hook("exported")}((`, `), ${JSON.stringify(parsed.name)})`);
    }
  }

  const imports = names.scope.variables.filter(isImport).map(({ name }) => name);
  const lets = imports.map((name) => `let ${name};`).join(" ");
  const reads = [...exports].map(([name, variable]) => `[${JSON.stringify(name)}, () => ${variable}]`);
  const writes = imports.map((name) => `["${name}", (__value) => { ${name} = __value; }]`);
  const start = `"use strict"; (async function (${META}, __link) { ${lets} await __link([${reads.join()}], [${writes.join()}]);`;
  const usesCommonJs = names.scope.through.some(({ identifier }) => COMMON_JS_NAMES.includes(identifier.name));
  return {
    code: edits.finish(start, "})"),
    requests,
    isCommonJs: usesCommonJs && requests.length + exports.size === 0,
  };
}
