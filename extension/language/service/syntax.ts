// Questions that a cell's syntax answers alone, and so at once.
import ts from "typescript";
import type { Requests } from "../protocol.ts";

/** The innermost node that holds the offset. */
export function nodeAt(file: ts.SourceFile, offset: number): ts.Node {
  const holdsOffset = (node: ts.Node): boolean => node.getStart() <= offset && offset < node.end;
  for (let node: ts.Node = file; ;) {
    const child = node.forEachChild((child) => (holdsOffset(child) ? child : undefined));
    if (!child) return node;
    node = child;
  }
}

/** The names that a statement, parameter or pattern declares in its own scope. */
export function namesOf(node: ts.Node | undefined): ts.Identifier[] {
  if (!node) return [];
  if (ts.isIdentifier(node)) return [node];
  if (ts.isVariableStatement(node)) return namesOf(node.declarationList);
  if (ts.isVariableDeclarationList(node)) return node.declarations.flatMap(namesOf);
  if (ts.isObjectBindingPattern(node) || ts.isArrayBindingPattern(node) || ts.isNamedImports(node)) {
    return (node.elements as readonly ts.Node[]).flatMap(namesOf);
  }
  if (ts.isImportDeclaration(node)) {
    return [...namesOf(node.importClause?.name), ...namesOf(node.importClause?.namedBindings)];
  }
  return namesOf((node as ts.NamedDeclaration).name);
}

/** The names that an inner scope declares. A cell's own are the kernel's variables. */
function localsOf(scope: ts.Node): ts.Identifier[] {
  if (ts.isFunctionLike(scope)) {
    return [...scope.parameters, ...(ts.isFunctionExpression(scope) ? [scope] : [])].flatMap(namesOf);
  }
  if (ts.isBlock(scope) || ts.isCaseOrDefaultClause(scope)) return scope.statements.flatMap(namesOf);
  if (ts.isCatchClause(scope)) return namesOf(scope.variableDeclaration);
  const isLoop = ts.isForStatement(scope) || ts.isForOfStatement(scope) || ts.isForInStatement(scope);
  return isLoop && scope.initializer && ts.isVariableDeclarationList(scope.initializer)
    ? namesOf(scope.initializer)
    : [];
}

/** The function, block or loop that declares the name, if it is not a variable of the kernel. */
export function scopeOf(name: ts.Identifier): ts.Node | undefined {
  return ts.findAncestor(name, (scope) => localsOf(scope).some(({ text }) => text === name.text));
}

/** Whether the identifier names a member, and not a variable. */
function isMemberName(node: ts.Node): boolean {
  const { parent } = node;
  if (ts.isBindingElement(parent)) return parent.propertyName === node;
  const hasMembers = ts.isPropertyAccessExpression(parent) || ts.isClassElement(parent) || ts.isTypeElement(parent);
  const isKey = ts.isPropertyAssignment(parent) || ts.isEnumMember(parent);
  return (hasMembers || isKey) && (parent as ts.NamedDeclaration).name === node;
}

/** The expression without its types, unless it uses a name that the kernel does not have. */
export function codeForKernel(expression: ts.Node): string | undefined {
  const start = expression.getStart();
  const characters = expression.getText().split("");
  const erase = (from: number, to: number): unknown => characters.fill("", from - start, to - start);
  const usesLocal = (node: ts.Node): boolean => {
    if (ts.isIdentifier(node)) return !isMemberName(node) && scopeOf(node) !== undefined;
    if (ts.isNonNullExpression(node) || ts.isAsExpression(node)) erase(node.expression.end, node.end);
    if (ts.isCallExpression(node) && node.typeArguments) erase(node.expression.end, node.arguments.pos - 1);
    return node.forEachChild(usesLocal) ?? false;
  };
  return usesLocal(expression) ? undefined : characters.join("");
}

/** A variable stands for itself, a member for all up to it, and a method, its brackets or literals for the call. */
export function expressionAt(file: ts.SourceFile, offset: number): Requests["expression"]["answer"] {
  let node = nodeAt(file, offset);
  if (node === file) return undefined;
  if (isMemberName(node) || ts.isLiteralExpression(node)) node = node.parent;
  if (ts.isCallExpression(node.parent) && node.parent.expression === node) node = node.parent;
  const isAccess = ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node);
  const code = isAccess || ts.isIdentifier(node) || ts.isCallExpression(node) ? codeForKernel(node) : undefined;
  return code === undefined ? undefined : { code, start: node.getStart(), end: node.end };
}
