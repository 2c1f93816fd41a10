// Makes a cell an async function whose top-level declarations are assignments to the session's variables.
import { runInNewContext } from "node:vm";
import type { AnyNode, Node, VariableDeclaration, VariableDeclarator } from "acorn";
import type { Reference, Variable } from "eslint-scope";
import { simple } from "acorn-walk";
import { Edits } from "./edits.ts";
import { hook } from "./hooks.ts";
import { instrument } from "./instrument.ts";
import { localizeLoops } from "./localize.ts";
import { removeModuleSyntax, type Request } from "./module-syntax.ts";
import { isAssignment, isImport, Names } from "./names.ts";
import type { Parsed } from "./parse.ts";
import { laterAccessors, type Variables } from "./variables.ts";

export interface CompiledCell {
  /** Evaluates to a `CellFunction`. */
  readonly code: string;
  readonly requests: readonly Request[];
  /** Whether each name that the cell declares, imports aside, is a constant, in the order of their initialization. */
  readonly declared: ReadonlyMap<string, boolean>;
}

export type CellFunction = (cell: CellContext) => Promise<unknown>;

export interface CellContext {
  /** Announces the top-level statement at an offset of the parsed code. */
  at(offset: number): void;
  /** Makes the variables usable, and returns `value`. */
  initialize(names: readonly string[], value?: unknown): unknown;
}

const CONTEXT = "__cell";

/** A function is bound to these at once, since V8 inlines their uses. A later cell may redeclare any of Node's own. */
const LANGUAGE_GLOBALS = new Set(runInNewContext("Object.getOwnPropertyNames(this)") as string[]);

const initialize = (names: readonly string[]): string => `${CONTEXT}.initialize(${JSON.stringify(names)}`;

export function compileCell(parsed: Parsed, variables: Variables): CompiledCell {
  const edits = new Edits(parsed);
  const names = new Names(parsed.program, edits);
  instrument(parsed, edits);
  const { requests } = removeModuleSyntax(parsed, names, edits);
  assignDeclarations(parsed, names, edits);
  rewriteUses(names, variables);

  const statements = topStatements(parsed.program.body);
  localizeLoops(statements, names, variables, edits);
  const last = statements.at(-1);
  if (last?.type === "ExpressionStatement") {
    edits.wrap(last, "return ");
    edits.wrap(last.expression, ` await ${hook("awaited")}((`, "))");
  }
  // On a line of its own, the call maps to none of the user's text, so a debugger steps past it.
  for (const node of statements) edits.wrap(node, `\n${CONTEXT}.at(${node.start});\n`);

  const own = names.scope.variables.filter((variable) => !isImport(variable));
  const hoisted = own.filter(isHoisted);
  const declared = new Map([...hoisted, ...own].map((variable) => [variable.name, isConstant(variable)]));
  const code = edits.finish(`(async (${CONTEXT}) => { ${initialize(hoisted.map(({ name }) => name))});`, "})");
  return { code, requests, declared };
}

function kindOf({ defs: [definition] }: Variable): string {
  return definition.type === "Variable" ? definition.parent.kind : definition.type;
}

function isHoisted(variable: Variable): boolean {
  return ["var", "FunctionName"].includes(kindOf(variable));
}

function isConstant(variable: Variable): boolean {
  return kindOf(variable) === "const" || isImport(variable);
}

/** The statements that run in turn. TypeScript moves those after a top-level `using` into a `try` of its own. */
function topStatements(body: readonly AnyNode[]): AnyNode[] {
  return body.flatMap((node) => {
    if (node.type === "EmptyStatement" || (node.type === "ExportNamedDeclaration" && !node.declaration)) return [];
    if (node.type !== "TryStatement") return node;
    const caught = node.handler?.param;
    const isLowered = node.finalizer && caught?.type === "Identifier" && /^e_\d+$/.test(caught.name);
    return isLowered ? topStatements(node.block.body) : node;
  });
}

function assignDeclarations({ program }: Parsed, names: Names, edits: Edits): void {
  const loopTargets = new Set<Node>();
  const declarations: VariableDeclaration[] = [];
  simple(program, {
    ForInStatement: (node) => loopTargets.add(node.left),
    ForOfStatement: (node) => loopTargets.add(node.left),
    VariableDeclaration: (node) => declarations.push(node),
    ClassDeclaration(node) {
      for (const name of names.declaredBy(node)) edits.wrap(node, `${name} = ${initialize([name])}, `, ");");
    },
    FunctionDeclaration(node) {
      if (!node.id || names.declaredBy(node).length === 0) return;
      // Without a name of its own, the function calls itself through the variable, as a declared one does.
      edits.replace(node.id.start, node.id.end, " ");
      edits.wrap(node, `${node.id.name} = `, ";");
      edits.hoist(node);
    },
  });
  for (const node of declarations.filter((node) => names.declaredBy(node).length > 0)) {
    const isTarget = loopTargets.has(node);
    edits.replace(node.start, node.start + node.kind.length, isTarget ? " " : "(");
    if (isTarget) continue;
    for (const declarator of node.declarations) assignDeclarator(declarator, node.kind, names, edits);
    edits.wrap(node.declarations[node.declarations.length - 1], "", ")");
  }
}

function assignDeclarator(node: VariableDeclarator, kind: string, names: Names, edits: Edits): void {
  const declared = names.declaredBy(node);
  if (!node.init) {
    // An enum is compiled to `var Name;` and then filled, so it must not keep the members of its last run.
    const isFirst = names.scope.set.get(declared[0])?.defs[0].node === node;
    if (isFirst) edits.wrap(node, "", ` = ${initialize(declared)})`);
  } else if (/^(Arrow)?FunctionExpression$|^ClassExpression$/.test(node.init.type)) {
    // These take their name from a direct assignment only.
    edits.wrap(node, `${initialize(declared)}), `);
  } else if (kind !== "var") {
    edits.wrap(node.init, `${initialize(declared)}, (`, "))");
  }
}

function rewriteUses(names: Names, variables: Variables): void {
  for (const variable of names.scope.variables.filter(isConstant)) {
    for (const reference of variable.references.filter(isAssignment)) names.forbidWrite(reference);
  }
  for (const reference of names.scope.through) {
    const { name } = reference.identifier;
    if (variables.isConstant(name) && reference.isWrite()) {
      names.forbidWrite(reference);
    } else if (names.isDeferred(reference) && !variables.has(name) && !LANGUAGE_GLOBALS.has(name)) {
      variables.expect(name);
      reachLaterCell(reference, names);
    }
  }
}

/** While no cell has declared the name, the use falls back to the bare name, and fails as it would have. */
function reachLaterCell(reference: Reference, names: Names): void {
  const { name } = reference.identifier;
  const { get, set } = laterAccessors(name);
  const bare = names.isTypeofOperand(reference) ? `typeof ${name} === "undefined" ? void 0 : ${name}` : name;
  const read = `(${get} ? ${get}() : ${bare})`;
  if (reference.isWrite()) names.replaceTarget(reference, read, `${set} ? ${set}(__value) : (${name} = __value)`);
  else names.replace(reference, read);
}
