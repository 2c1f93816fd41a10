// Whether a function's text could change an array or typed array that it did not make. Most cannot, and go unwatched.
import type { AnyNode, MemberExpression, Program } from "acorn";
import { full } from "acorn-walk";
import type { ScopeManager } from "eslint-scope";

/** Of arrays, typed arrays, `Buffer`, `DataView` and `Reflect`. */
const CHANGES_RECEIVER =
  /^(push|pop|shift|unshift|splice|sort|reverse|fill|copyWithin|(set|write|swap)([A-Z\d]\w*)?|deleteProperty)$/;
const CHANGES_ARGUMENT = /^(assign|definePropert(y|ies)|copy|encodeInto|getRandomValues)$/;
const MAKES_COPY = /^(map|filter|concat|split|from|of|keys|values|entries|toSorted|toReversed|flat|flatMap)$/;

export function mayWriteItems(program: Program, scopes: ScopeManager): boolean {
  const fresh = freshIdentifiers(scopes);
  const isForeign = (node: AnyNode): boolean => !fresh.has(node) && !isFresh(node);
  let found = false;
  full(program, (node) => {
    if (node.type === "Identifier" && node.name === "Atomics") found = true;
    if (node.type === "MemberExpression") {
      const name = memberName(node);
      // A new view of a buffer looks fresh, but is not.
      if (name === "buffer") found = true;
      if (CHANGES_ARGUMENT.test(name) || (CHANGES_RECEIVER.test(name) && isForeign(node.object))) found = true;
    }
    if (node.type === "CallExpression" && node.callee.type === "MemberExpression" && node.callee.computed) found = true;
    for (const target of targetsOf(node)) {
      if (target.type !== "MemberExpression" || !isForeign(target.object)) continue;
      if (target.computed || memberName(target) === "length") found = true;
    }
  });
  return found;
}

function memberName({ computed, property }: MemberExpression): string {
  return !computed && property.type === "Identifier" ? property.name : "";
}

/** What a node assigns or deletes. */
function targetsOf(node: AnyNode | null): AnyNode[] {
  switch (node?.type) {
    case "AssignmentExpression":
    case "ForInStatement":
    case "ForOfStatement":
      return leavesOf(node.left);
    case "UpdateExpression":
      return [node.argument];
    case "UnaryExpression":
      return node.operator === "delete" ? [node.argument] : [];
    default:
      return [];
  }
}

function leavesOf(pattern: AnyNode | null): AnyNode[] {
  switch (pattern?.type) {
    case undefined:
      return [];
    case "ArrayPattern":
      return pattern.elements.flatMap(leavesOf);
    case "ObjectPattern":
      return pattern.properties.flatMap((property) =>
        leavesOf(property.type === "Property" ? property.value : property),
      );
    case "AssignmentPattern":
      return leavesOf(pattern.left);
    case "RestElement":
      return leavesOf(pattern.argument);
    default:
      return [pattern as AnyNode];
  }
}

/** The uses of constants that hold something which the function made itself. */
function freshIdentifiers({ scopes }: ScopeManager): Set<unknown> {
  const fresh = new Set<unknown>();
  for (const { defs, references } of scopes.flatMap((scope) => scope.variables)) {
    const declarator = defs[0]?.node as AnyNode | undefined;
    if (declarator?.type !== "VariableDeclarator" || declarator.id.type !== "Identifier") continue;
    if (!declarator.init || !isFresh(declarator.init)) continue;
    if (references.filter((reference) => reference.isWrite()).length > 1) continue;
    for (const { identifier } of references) fresh.add(identifier);
  }
  return fresh;
}

function isFresh(node: AnyNode): boolean {
  if (node.type === "CallExpression")
    return node.callee.type === "MemberExpression" && MAKES_COPY.test(memberName(node.callee));
  return node.type === "ArrayExpression" || node.type === "ObjectExpression" || node.type === "NewExpression";
}
