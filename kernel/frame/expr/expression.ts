// A column expression as the user wrote it: by column names, with no types yet.
import { createHash } from "node:crypto";
import { inspect } from "node:util";
import { DaskError, quote } from "../../base/errors.ts";
import { isMissing } from "../../compute/convert/infer.ts";
import type { Decimal } from "../../values/decimal.ts";
import { type Exact, fromExact, isExact, toExact } from "../../values/exact.ts";
import type { Scalar } from "../../values/numeric-types.ts";
import { isScalar } from "../../values/promotion.ts";
import { typeName } from "../../values/types.ts";
import { HIDDEN } from "../plan/schema.ts";
import type { AggregateName } from "./aggregate-name.ts";
import type { FunctionName } from "./names.ts";
import { mapNodes, operandsFirst } from "./walk.ts";

/** In an expression it is plain data, so that it travels: `toLiteral` makes an `Exact` of whatever needs one. */
export type Literal = Scalar | string | Date | Decimal | Exact | null;

export type { AggregateName, FunctionName };

/** `size` counts its nodes, and one that is used twice counts twice. */
export type Expression = { readonly size: number } & (
  | { readonly kind: "column"; readonly name: string }
  | { readonly kind: "literal"; readonly value: Literal }
  | {
      readonly kind: "call";
      readonly name: FunctionName;
      readonly args: readonly Expression[];
      readonly option?: unknown;
    }
  | {
      readonly kind: "aggregate";
      readonly name: AggregateName;
      readonly args: readonly Expression[];
      readonly option?: unknown;
    }
);

export type NamedExpression = readonly [name: string, expression: Expression];

/** An operand's text that is longer is cut short, and told from others by its hash. */
const LONGEST_OPERAND = 1000;

export function checkName(name: unknown): string {
  if (typeof name === "string") return name;
  throw new DaskError(`Expected a column's name as a string, not ${inspect(name, { depth: 0 })}.`);
}

export function column(name: string): Expression {
  return { kind: "column", name: checkName(name), size: 1 };
}

export function toLiteral(value: unknown): Literal {
  if (isMissing(value)) return null;
  const exact = isExact(value) ? value : toExact(value);
  if (exact) return exact;
  if (value instanceof Date) return new Date(value);
  if (isScalar(value) || typeof value === "string") return value;
  throw new DaskError(`Expected a column, number, string, boolean, Date or null, not ${inspect(value, { depth: 0 })}.`);
}

/** The JavaScript value that a literal was made from. */
export function fromLiteral(value: Literal): Exclude<Literal, Exact> {
  return isExact(value) ? fromExact(value) : value;
}

export function literal(value: unknown): Expression {
  return { kind: "literal", value: toLiteral(value), size: 1 };
}

export function call(name: FunctionName, args: readonly Expression[], option?: unknown): Expression {
  return { kind: "call", name, args, option, size: sizeOver(args) };
}

export function aggregate(name: AggregateName, args: readonly Expression[], option?: unknown): Expression {
  return { kind: "aggregate", name, args, option, size: sizeOver(args) };
}

function sizeOver(args: readonly Expression[]): number {
  return args.reduce((total, arg) => total + arg.size, 1);
}

/** The expression with each node replaced, operands first. A node whose operands are unchanged is given as it is. */
export function rewrite(
  root: Expression,
  replace: (node: Expression) => Expression,
  operandsOf?: (node: Expression) => readonly Expression[],
): Expression {
  const rebuild = (node: Expression, args: Expression[]): Expression => {
    const isSame = !("args" in node) || args.every((arg, at) => arg === node.args[at]);
    return replace(isSame ? node : { ...node, args, size: sizeOver(args) });
  };
  return mapNodes(root, rebuild, operandsOf);
}

/** For walks that do not look into aggregates. */
export function rowWiseArgs(expression: Expression): readonly Expression[] {
  return expression.kind === "call" ? expression.args : [];
}

export function columnsIn(expression: Expression, names = new Set<string>()): Set<string> {
  for (const node of operandsFirst(expression)) if (node.kind === "column") names.add(node.name);
  return names;
}

export function isColumn(expression: Expression, name: string): boolean {
  return expression.kind === "column" && expression.name === name;
}

/** Two expressions have the same text only if they are the same. */
export function expressionText(root: Expression): string {
  return mapNodes(root, (expression, operands: string[]) => {
    if (expression.kind === "column") return nameText(expression.name);
    if (expression.kind === "literal") return literalText(expression.value);
    const args = operands.map(abridged);
    if (expression.option !== undefined) args.push(valueText(expression.option));
    return `${expression.name}(${args.join(", ")})`;
  });
}

function abridged(text: string): string {
  if (text.length <= LONGEST_OPERAND) return text;
  return `${text.slice(0, 60)}…#${createHash("sha256").update(text).digest("base64url")}`;
}

function nameText(name: string): string {
  if (name.startsWith(HIDDEN)) return name.replace(HIDDEN, "$");
  return /^(?!(true|false|null|Infinity)$)[a-zA-Z_]\w*$/.test(name) ? name : `col(${quote(name)})`;
}

function literalText(value: Literal): string {
  return isExact(value) ? `${typeName(value.type)}(${valueText(fromExact(value))})` : valueText(value);
}

function valueText(value: unknown): string {
  return inspect(value, { breakLength: Infinity, compact: true, maxArrayLength: null, maxStringLength: null });
}

export function namedExpressionsText(expressions: readonly NamedExpression[]): string {
  const text = ([name, expression]: NamedExpression): string =>
    nameText(name) + (isColumn(expression, name) ? "" : ` = ${expressionText(expression)}`);
  return expressions.map(text).join(", ");
}
