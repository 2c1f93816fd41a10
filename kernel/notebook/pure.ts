// Evaluates an expression without running any of the user's code, computing anything or changing anything. It is
// interpreted, so whatever is not listed here cannot happen.
import { isProxy } from "node:util/types";
import { type AnyNode, type CallExpression, type MemberExpression, parseExpressionAt, type Property } from "acorn";
import { DaskError, quote } from "../base/errors.ts";
import { ACCESSORS, BUILDERS, isLazy, LIBRARY_BUILDERS } from "./builders.ts";

const PLAIN: unknown[] = [Object.prototype, Array.prototype, Date.prototype, RegExp.prototype];
const LONGEST_EXPRESSION = 5000;
/** The most values that the arguments of all calls may hold. */
const MOST_VALUES = 10_000;

export function evaluatePure(expression: string, variable: (name: string) => unknown): unknown {
  /** What the library has handed out along the way, such as a `groupby` or `.str`. */
  const built = new Set<unknown>();
  const isOurs = (value: unknown): boolean => built.has(value) || isLazy(value);
  let valueCount = 0;

  const refuse = (): never => {
    const advice = "Assign it to a variable in a cell first.";
    throw new DaskError(`${quote(expression)} is not evaluated here, since it could have effects. ${advice}`);
  };

  const evaluate = (node: AnyNode): unknown => {
    switch (node.type) {
      case "Identifier":
        return node.name === "undefined" ? undefined : variable(node.name);
      case "Literal":
        return node.value;
      case "UnaryExpression":
        return node.operator === "-" ? -number(node.argument) : refuse();
      case "ArrayExpression":
        return node.elements.map((item) => (item ? evaluate(item) : refuse()));
      case "ObjectExpression":
        return Object.fromEntries(node.properties.map((item) => (item.type === "Property" ? entry(item) : refuse())));
      case "ChainExpression":
        return evaluate(node.expression);
      case "MemberExpression":
        return read(evaluate(node.object), keyOf(node));
      case "CallExpression":
        return call(node);
      default:
        return refuse();
    }
  };

  const number = (node: AnyNode): number => {
    const value = evaluate(node);
    return typeof value === "number" ? value : refuse();
  };

  /** Refuses a value that could run code when the library reads it. */
  const checkInert = (value: unknown): void => {
    if (++valueCount > MOST_VALUES || typeof value === "function" || isProxy(value)) refuse();
    if (typeof value !== "object" || value === null || isOurs(value)) return;
    if (!PLAIN.includes(Object.getPrototypeOf(value))) refuse();
    if (Array.isArray(value) && value.length > MOST_VALUES) refuse();
    for (const key of Object.getOwnPropertyNames(value)) checkInert(read(value, key));
  };

  const entry = (node: Property): [string, unknown] => [nameOf(node.key, node.computed), evaluate(node.value)];

  const keyOf = (node: MemberExpression): string => nameOf(node.property, node.computed);

  const nameOf = (node: AnyNode, isComputed: boolean): string => {
    const key = node.type === "Identifier" && !isComputed ? node.name : evaluate(node);
    return typeof key === "string" || typeof key === "number" ? String(key) : refuse();
  };

  const read = (owner: unknown, key: string): unknown => {
    for (let holder = owner; holder !== null && holder !== undefined; holder = Object.getPrototypeOf(holder)) {
      if (isProxy(holder)) refuse();
      const found = Object.getOwnPropertyDescriptor(holder, key);
      if (!found) continue;
      if ("value" in found) return found.value;
      if (!isOurs(owner)) refuse();
      const value = (owner as Record<string, unknown>)[key];
      return ACCESSORS.includes(key) ? remember(value) : value;
    }
    return undefined;
  };

  const call = ({ callee, arguments: args }: CallExpression): unknown => {
    const [owner, name] = callee.type === "MemberExpression" ? [evaluate(callee.object), keyOf(callee)] : [];
    const method = name === undefined ? evaluate(callee) : read(owner, name);
    const isBuilder = isOurs(owner) ? BUILDERS.has(name as string) : LIBRARY_BUILDERS.has(method);
    if (!isBuilder) refuse();
    const values = args.map(evaluate);
    values.forEach(checkInert);
    return remember(Reflect.apply(method as () => unknown, owner, values));
  };

  const remember = (value: unknown): unknown => (built.add(value), value);

  if (expression.length > LONGEST_EXPRESSION) refuse();
  const tree = parseExpressionAt(expression, 0, { ecmaVersion: "latest" });
  if (expression.slice(tree.end).trim() !== "") refuse();
  const value = evaluate(tree);
  // Even asking for a proxy's class runs its code.
  return isProxy(value) ? refuse() : value;
}
