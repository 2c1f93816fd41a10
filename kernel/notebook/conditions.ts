// Every object is true to JavaScript, so `filter(a && b)` would apply only `b`. Compiled code therefore passes what it
// tests through a guard, which refuses lazy values. It lets alone the tests that ask whether there is a value at all.
import type { AnyNode, BinaryExpression, CallExpression, IfStatement } from "acorn";
import { full, fullAncestor } from "acorn-walk";
import { CONDITION_GUARD } from "../base/opaque.ts";
import type { Edits } from "./edits.ts";
import type { Parsed } from "./parse.ts";

/**
 * A function may be run where there is no guard, as by a browser's driver. V8 drops a branch with a call that has never
 * run, but would keep a bare closure, and then not inline the guard.
 */
const GUARD_IF_ANY = `(typeof ${CONDITION_GUARD} === "undefined" ? ((_) => _).bind() : ${CONDITION_GUARD})`;

const LOOP = /^(For(In|Of)?|(Do)?While)Statement$/;
const MAY_BE_LAZY = /^(Identifier|(This|Member|Call|Chain|Await|Yield|Assignment)Expression)$/;
const LEAVES = /^(Return|Throw|Break|Continue)Statement$/;
/** Methods of arrays, maps and weak references that give an item or `undefined`. */
const LOOKUPS = /^(get|at|find|findLast|pop|shift|deref)$/;

export function guardConditions({ program, code }: Parsed, edits: Edits): void {
  const textOf = ({ start, end }: AnyNode): string => code.slice(start, end).replaceAll("?.", ".");
  const alwaysSet = namesAlwaysSet(program);

  /** As in `mask ? df.filter(mask) : df`, where the test is there to make the use safe. */
  const isUsedIn = (tested: AnyNode, branches: readonly AnyNode[]): boolean => {
    const reference = referenceOf(tested);
    if (!reference) return false;
    const text = textOf(reference);
    if (alwaysSet.has(text)) return false;
    let isUsed = false;
    for (const branch of branches) {
      full(branch, (node) => (isUsed ||= node !== branch && referenceOf(node) === node && textOf(node) === text));
    }
    return isUsed;
  };

  fullAncestor(program, (node, _, ancestors) => {
    // In a loop even that fallback would show, and most loops need our runtime for Stop anyway.
    const guard = ancestors.some(({ type }) => LOOP.test(type)) ? CONDITION_GUARD : GUARD_IF_ANY;
    const isChecked = (operand: AnyNode): boolean =>
      MAY_BE_LAZY.test(operand.type) && !isLookup(operand) && !isUsedIn(operand, branchesOn(operand, ancestors));
    for (const operand of resultsOf(testOf(node)).filter(isChecked)) edits.wrap(operand, ` ${guard}((`, "))");
    if (node.type === "BinaryExpression") {
      for (const operand of comparedByValue(node).filter(isChecked)) edits.wrap(operand, ` ${guard}((`, "), true)");
    }
    if (node.type === "AssignmentExpression" && /^(&&|\|\|)=$/.test(node.operator) && node.left.type === "Identifier") {
      const { name } = node.left;
      // The name may be one that only a later cell declares.
      const check = `typeof ${name} === "object" && ${guard}(${name})`;
      if (!isUsedIn(node.left, [node.right])) edits.wrap(node, `(${check}, `, ")");
    }
  });
}

/** The names that get their one value from a method, as in `const n = df.len()`. No test asks whether they have one. */
function namesAlwaysSet(program: AnyNode): Set<string> {
  const bindings = new Map<string, number>();
  const built: string[] = [];
  full(program, (node, _, kind) => {
    if (node.type === "Identifier" && kind === "VariablePattern")
      bindings.set(node.name, (bindings.get(node.name) ?? 0) + 1);
    if (node.type !== "VariableDeclarator" || node.id.type !== "Identifier") return;
    if (node.init?.type === "CallExpression" && methodOf(node.init) && !isLookup(node.init)) built.push(node.id.name);
  });
  return new Set(built.filter((name) => bindings.get(name) === 1));
}

/** The expression whose truth a node tests. */
function testOf(node: AnyNode): AnyNode | null | undefined {
  if (node.type === "LogicalExpression") return node.operator === "??" ? undefined : node.left;
  if (node.type === "UnaryExpression") return node.operator === "!" ? node.argument : undefined;
  if (node.type === "CallExpression" && node.callee.type === "Identifier" && node.callee.name === "Boolean")
    return node.arguments[0];
  return "test" in node && node.type !== "SwitchCase" ? node.test : undefined;
}

/** The parts that may give an expression its value, apart from those that it tests itself. */
function resultsOf(node: AnyNode | null | undefined): AnyNode[] {
  if (!node) return [];
  switch (node.type) {
    case "LogicalExpression":
      return [...(node.operator === "??" ? resultsOf(node.left) : []), ...resultsOf(node.right)];
    case "ConditionalExpression":
      return [...resultsOf(node.consequent), ...resultsOf(node.alternate)];
    case "SequenceExpression":
      return resultsOf(node.expressions.at(-1));
    default:
      return [node];
  }
}

/** Two variables may be compared for identity, and one with `false` or `null` to see whether it is set. */
function comparedByValue({ operator, left, right }: BinaryExpression): AnyNode[] {
  if (!/^[=!]==?$/.test(operator) || [left, right].some(isNullish)) return [];
  const isBuilt = (node: AnyNode): boolean =>
    node.type === "CallExpression" &&
    (node.callee.type === "MemberExpression" || (node.callee.type === "Identifier" && node.callee.name === "col"));
  return [left, right].filter((operand) => isBuilt(operand) || isConstant(operand === left ? right : left));
}

function isNullish(node: AnyNode): boolean {
  if (node.type === "UnaryExpression") return node.operator === "void";
  return node.type === "Identifier" ? node.name === "undefined" : node.type === "Literal" && node.raw === "null";
}

function isConstant(node: AnyNode): boolean {
  if (node.type === "UnaryExpression") return node.operator === "-";
  return node.type === "TemplateLiteral" || (node.type === "Literal" && typeof node.value !== "boolean");
}

/** The variable or property that a node reads or assigns. */
function referenceOf(node: AnyNode): AnyNode | undefined {
  if (node.type === "AssignmentExpression") return referenceOf(node.left);
  if (node.type === "ChainExpression") return referenceOf(node.expression);
  return node.type === "Identifier" || node.type === "MemberExpression" ? node : undefined;
}

function isLookup(node: AnyNode): boolean {
  if (node.type === "ChainExpression") return isLookup(node.expression);
  if (node.type === "AssignmentExpression") return isLookup(node.right);
  return node.type === "CallExpression" && LOOKUPS.test(methodOf(node)) && !isLazyIndexing(node);
}

function methodOf({ callee }: CallExpression): string {
  return callee.type === "MemberExpression" && callee.property.type === "Identifier" ? callee.property.name : "";
}

/** A lazy array's `get(0)` and a column's `shift(1)`. */
function isLazyIndexing(call: CallExpression): boolean {
  const [first] = call.arguments;
  if (methodOf(call) === "shift") return first !== undefined;
  return methodOf(call) === "get" && first?.type === "Literal" && typeof first.value === "number";
}

/** The code that runs or not by the test of which the operand is a part. */
function branchesOn(operand: AnyNode, ancestors: readonly AnyNode[]): AnyNode[] {
  const branches: AnyNode[] = [];
  for (let at = ancestors.length - 1; at >= 0; at--) {
    const node = ancestors[at];
    if (node.type === "LogicalExpression") {
      if (operand.end <= node.left.end) branches.push(node.right);
    } else if (node.type === "IfStatement" || node.type === "ConditionalExpression") {
      if (operand.end > node.test.end) break;
      const skipped = node.type === "IfStatement" ? skippedBy(node, ancestors[at - 1]) : [];
      return [...branches, node.consequent, node.alternate ?? [], skipped].flat();
    } else if (node.type !== "UnaryExpression" && node.type !== "BinaryExpression") {
      break;
    }
  }
  return branches;
}

/** The statements after an early exit. */
function skippedBy(node: IfStatement, parent: AnyNode): AnyNode[] {
  const last = node.consequent.type === "BlockStatement" ? node.consequent.body.at(-1) : node.consequent;
  const siblings = parent.type === "BlockStatement" || parent.type === "Program" ? parent.body : [];
  return last && LEAVES.test(last.type) ? siblings.filter(({ start }) => start >= node.end) : [];
}
