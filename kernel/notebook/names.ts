// A script's top-level and free names, and rewrites of the places that use them.
import type { AnyNode, Node, Program } from "acorn";
import { full } from "acorn-walk";
import { analyze, type Reference, type Scope, type ScopeManager, type Variable } from "eslint-scope";
import type * as Estree from "estree";
import { identifierOf } from "../shipping/syntax.ts";
import type { Edits } from "./edits.ts";

export class Names {
  /** The script's top level. */
  readonly scope: Scope;
  private readonly scopes: ScopeManager;
  private readonly exportLists = new Set<number>();
  private readonly shorthands = new Set<number>();
  private readonly typeofOperands = new Set<number>();
  private readonly assignments: Node[] = [];

  constructor(
    program: Program,
    private readonly edits: Edits,
  ) {
    const options = { ecmaVersion: 2022, sourceType: "module", ignoreEval: true, fallback: "iteration" } as const;
    this.scopes = analyze(program as Estree.Program, options);
    this.scope = this.scopes.scopes[1];
    full(program, (node: AnyNode) => {
      if (node.type === "ExportNamedDeclaration") node.specifiers.forEach(({ start }) => this.exportLists.add(start));
      if (node.type === "AssignmentExpression" || node.type === "UpdateExpression") this.assignments.push(node);
      if (node.type === "UnaryExpression" && node.operator === "typeof") this.typeofOperands.add(node.argument.start);
      if (node.type !== "ObjectExpression" && node.type !== "ObjectPattern") return;
      for (const property of node.properties) {
        if (property.type === "Property" && property.shorthand) this.shorthands.add(property.start);
      }
    });
  }

  /** The top-level names that a declaration makes. */
  declaredBy(node: Node): string[] {
    const variables = this.scopes.getDeclaredVariables(node as Estree.Node);
    return variables.filter((variable) => variable.scope === this.scope).map(({ name }) => name);
  }

  /** Whether a top-level name is used as a value. `export { name }` may hand on a type. */
  isUsed(name: string): boolean {
    const references = this.scope.set.get(name)?.references ?? [];
    return references.some((reference) => !this.exportLists.has(identifierOf(reference).start));
  }

  /** Whether a use is inside a function, and so may run at any later time. */
  isDeferred(reference: Reference): boolean {
    return reference.from.variableScope !== this.scope;
  }

  isTypeofOperand(reference: Reference): boolean {
    return this.typeofOperands.has(identifierOf(reference).start);
  }

  /** The innermost assignment around a write. The walk lists inner nodes first. */
  assignmentOf(reference: Reference): Node | undefined {
    const { start, end } = identifierOf(reference);
    return this.assignments.find((node) => node.start <= start && end <= node.end);
  }

  replace(reference: Reference, code: string): void {
    const { start, end, name } = identifierOf(reference);
    this.edits.replace(start, end, this.shorthands.has(start) ? `${name}: ${code}` : code);
  }

  /** Puts a target in place of a variable that is written. The statement `write` finds the new value in `__value`. */
  replaceTarget(reference: Reference, read: string, write: string): void {
    this.replace(reference, `({ get value() { return ${read}; }, set value(__value) { ${write}; } }).value`);
  }

  /** Constants of cells, and imports, are compiled to `let`, so the language no longer guards them. */
  forbidWrite(reference: Reference): void {
    const { name } = reference.identifier;
    const message = JSON.stringify(`Assignment to constant variable "${name}". Declare it again, or with let.`);
    this.replaceTarget(reference, name, `throw new globalThis.TypeError(${message})`);
  }
}

export function isAssignment(reference: Reference): boolean {
  return reference.isWrite() && !reference.init;
}

export function isImport(variable: Variable): boolean {
  return variable.defs[0].type === "ImportBinding";
}
