// Takes `import` and `export` out of a script, and lists what they said.
import type { ExportDefaultDeclaration, Identifier, ImportDeclaration, Literal, Node } from "acorn";
import type { Origin } from "../base/origin.ts";
import type { Edits } from "./edits.ts";
import type { Names } from "./names.ts";
import type { Parsed } from "./parse.ts";

export interface Binding {
  /** The export's name, or `undefined` for the whole namespace. */
  readonly imported: string | undefined;
  readonly name: string;
  /** An import that the script does not use as a value may be a type, and so may be missing. */
  readonly isUsed: boolean;
}

export interface Request {
  readonly specifier: string;
  /** What `import` makes variables of. */
  readonly variables: readonly Binding[];
  /** What `export … from` hands on. */
  readonly forwarded: readonly Binding[] | "all";
  readonly origin: () => Origin;
}

export interface ModuleSyntax {
  readonly requests: Request[];
  /** From each export's name to its variable. */
  readonly exports: Map<string, string>;
}

const DEFAULT = "__default";

const nameOf = (node: Identifier | Literal): string => (node.type === "Identifier" ? node.name : String(node.value));

export function removeModuleSyntax(parsed: Parsed, names: Names, edits: Edits): ModuleSyntax {
  const { originAt } = parsed;
  const requests: Request[] = [];
  const exports = new Map<string, string>();
  const request = (node: Node, from: Literal, bindings: Partial<Request>): void => {
    const { start, end } = node;
    requests.push({
      specifier: nameOf(from),
      variables: [],
      forwarded: [],
      origin: () => originAt(start),
      ...bindings,
    });
    edits.replace(start, end, ";");
  };
  const forward = (imported: string | undefined, as: Identifier | Literal): Binding => {
    return { imported, name: nameOf(as), isUsed: false };
  };

  for (const node of parsed.program.body) {
    if (node.type === "ImportDeclaration") {
      request(node, node.source, { variables: importedVariables(node, names) });
    } else if (node.type === "ExportAllDeclaration") {
      request(node, node.source, { forwarded: node.exported ? [forward(undefined, node.exported)] : "all" });
    } else if (node.type === "ExportDefaultDeclaration") {
      exports.set("default", nameDefault(node, parsed.code, edits));
    } else if (node.type !== "ExportNamedDeclaration") {
      continue;
    } else if (node.source) {
      request(node, node.source, { forwarded: node.specifiers.map((s) => forward(nameOf(s.local), s.exported)) });
    } else if (node.declaration) {
      for (const name of names.declaredBy(node.declaration)) exports.set(name, name);
      edits.replace(node.start, node.declaration.start, ";");
    } else {
      for (const { local, exported } of node.specifiers) exports.set(nameOf(exported), nameOf(local));
      edits.replace(node.start, node.end, ";");
    }
  }
  return { requests, exports };
}

function importedVariables(node: ImportDeclaration, names: Names): Binding[] {
  return node.specifiers.map((specifier) => {
    const { name } = specifier.local;
    const isUsed = names.isUsed(name);
    if (specifier.type === "ImportSpecifier") return { imported: nameOf(specifier.imported), name, isUsed };
    return { imported: specifier.type === "ImportDefaultSpecifier" ? "default" : undefined, name, isUsed };
  });
}

/** Returns the variable that holds the default export. */
function nameDefault(node: ExportDefaultDeclaration, code: string, edits: Edits): string {
  const { declaration } = node;
  const keywordsEnd = code.indexOf("default", node.start) + "default".length;
  const isNamed = declaration.type === "FunctionDeclaration" || declaration.type === "ClassDeclaration";
  const name = isNamed ? declaration.id?.name : undefined;
  edits.replace(node.start, keywordsEnd, name ? ";" : `const ${DEFAULT} =`);
  if (!name) edits.wrap(node, "", ";");
  return name ?? DEFAULT;
}
