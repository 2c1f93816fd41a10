import type { AnyNode, Program } from "acorn";
import { full } from "acorn-walk";

/**
 * The members that a function's text reads, each as `name` and as `owner.name`. It has `[]` if a member is picked by a
 * computed key, and `Date()` if a date is made from no value.
 */
export function mentionedIn(program: Program): Set<string> {
  const mentioned = new Set<string>();
  const note = (owner: AnyNode | null | undefined, key: string | undefined): void => {
    mentioned.add(key ?? "[]");
    const ownerName = owner && nameOf(owner);
    if (key !== undefined && ownerName) mentioned.add(`${ownerName}.${key}`);
  };
  full(program, (node) => {
    if (node.type === "MemberExpression") note(node.object, nameOf(node));
    if (node.type === "VariableDeclarator" && node.id.type === "ObjectPattern") {
      for (const each of node.id.properties)
        if (each.type === "Property") note(node.init, keyOf(each.key, each.computed));
    }
    const isBare = node.type === "CallExpression" || (node.type === "NewExpression" && node.arguments.length === 0);
    if (isBare && nameOf(node.callee) === "Date") mentioned.add("Date()");
  });
  return mentioned;
}

/** A variable's name, or a member's own. */
function nameOf(node: AnyNode): string | undefined {
  // A cell's use of a global is compiled to a choice between a later cell's variable and that global.
  if (node.type === "ConditionalExpression") return nameOf(node.alternate);
  return node.type === "MemberExpression" ? keyOf(node.property, node.computed) : keyOf(node, false);
}

export function keyOf(key: AnyNode, isComputed: boolean): string | undefined {
  if (key.type === "Literal") return String(key.value);
  return key.type === "Identifier" && !isComputed ? key.name : undefined;
}
