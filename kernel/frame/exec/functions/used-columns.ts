// Which fields of its row a function reads, where its text leaves no doubt.
import { type AnyNode, type Function as FunctionNode, type ObjectPattern, parseExpressionAt } from "acorn";
import { fullAncestor } from "acorn-walk";
import { getOrInsert, LruMap } from "../../../base/maps.ts";
import { keyOf } from "../../../shipping/mentions.ts";
import { textOf } from "../../../shipping/syntax.ts";

type Names = ReadonlySet<string> | undefined;

const known = new LruMap<string, Names>(1024);

/** Gives nothing if it may read any. */
export function fieldsUsedBy(fn: object): Names {
  const text = textOf(fn);
  return getOrInsert(known, text, () => {
    const root = parseFunction(text);
    const names = root && fieldsUsedIn(root);
    // A row inherits members such as `valueOf`, which see all of it.
    return names?.every((name) => name !== undefined && !(name in {})) ? new Set(names as string[]) : undefined;
  });
}

function parseFunction(text: string): FunctionNode | undefined {
  try {
    const root = parseExpressionAt(text, 0, { ecmaVersion: "latest", allowImportExportEverywhere: true });
    return root.type === "ArrowFunctionExpression" || root.type === "FunctionExpression" ? root : undefined;
  } catch {
    // Native and bound functions have no text, and a method's is no expression.
    return undefined;
  }
}

/** Has `undefined` for each use of the row that names no field. An inner variable of the same name only adds uses. */
function fieldsUsedIn(root: FunctionNode): (string | undefined)[] {
  const [row] = root.params;
  const names =
    row === undefined || row.type === "Identifier" ? [] : row.type === "ObjectPattern" ? keysOf(row) : [undefined];
  fullAncestor(root, (node, _, ancestors) => {
    if (node.type !== "Identifier" || node === row) return;
    if (node.name === "arguments" || node.name === "eval") names.push(undefined);
    if (row?.type === "Identifier" && node.name === row.name) names.push(...fieldsRead(node, ancestors));
  });
  return names;
}

function fieldsRead(row: AnyNode, ancestors: readonly AnyNode[]): (string | undefined)[] {
  const [parent, outer] = [ancestors.at(-2), ancestors.at(-3)];
  if (parent?.type === "VariableDeclarator" && parent.init === row && parent.id.type === "ObjectPattern") {
    return keysOf(parent.id);
  }
  if (parent?.type !== "MemberExpression" || parent.object !== row) return [undefined];
  const isCalled =
    outer?.type === "CallExpression" ? outer.callee === parent : outer?.type === "TaggedTemplateExpression";
  return [isCalled ? undefined : keyOf(parent.property, parent.computed)];
}

function keysOf({ properties }: ObjectPattern): (string | undefined)[] {
  return properties.map((each) => (each.type === "Property" ? keyOf(each.key, each.computed) : undefined));
}
