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
import type { FunctionName } from "./functions.ts";
import { mapNodes, operandsFirst } from "./walk.ts";

/** In a formula it is plain data, so that it travels: `toLiteral` makes an `Exact` of whatever needs one. */
export type Literal = Scalar | string | Date | Decimal | Exact | null;

export type { AggregateName, FunctionName };

/** `size` counts its terms, and one that is used twice counts twice. */
export type Formula = { readonly size: number } & (
  | { readonly kind: "column"; readonly name: string }
  | { readonly kind: "literal"; readonly value: Literal }
  | { readonly kind: "call"; readonly name: FunctionName; readonly args: readonly Formula[]; readonly option?: unknown }
  | {
      readonly kind: "aggregate";
      readonly name: AggregateName;
      readonly args: readonly Formula[];
      readonly option?: unknown;
    }
);

export type NamedFormula = readonly [name: string, formula: Formula];

/** An operand's text that is longer is cut short, and told from others by its hash. */
const LONGEST_OPERAND = 1000;

export function checkName(name: unknown): string {
  if (typeof name === "string") return name;
  throw new DaskError(`Expected a column's name as a string, not ${inspect(name, { depth: 0 })}.`);
}

export function column(name: string): Formula {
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

export function literal(value: unknown): Formula {
  return { kind: "literal", value: toLiteral(value), size: 1 };
}

export function call(name: FunctionName, args: readonly Formula[], option?: unknown): Formula {
  return { kind: "call", name, args, option, size: sizeOver(args) };
}

export function aggregate(name: AggregateName, args: readonly Formula[], option?: unknown): Formula {
  return { kind: "aggregate", name, args, option, size: sizeOver(args) };
}

function sizeOver(args: readonly Formula[]): number {
  return args.reduce((total, arg) => total + arg.size, 1);
}

/** The formula with each node replaced, operands first. A node whose operands are unchanged is given as it is. */
export function rewrite(
  root: Formula,
  replace: (node: Formula) => Formula,
  operandsOf?: (node: Formula) => readonly Formula[],
): Formula {
  const rebuild = (node: Formula, args: Formula[]): Formula => {
    const isSame = !("args" in node) || args.every((arg, at) => arg === node.args[at]);
    return replace(isSame ? node : { ...node, args, size: sizeOver(args) });
  };
  return mapNodes(root, rebuild, operandsOf);
}

/** For walks that do not look into aggregates. */
export function rowWiseArgs(formula: Formula): readonly Formula[] {
  return formula.kind === "call" ? formula.args : [];
}

export function columnsIn(formula: Formula, names = new Set<string>()): Set<string> {
  for (const node of operandsFirst(formula)) if (node.kind === "column") names.add(node.name);
  return names;
}

export function isColumn(formula: Formula, name: string): boolean {
  return formula.kind === "column" && formula.name === name;
}

/** Two formulas have the same text only if they are the same. */
export function formulaText(root: Formula): string {
  return mapNodes(root, (formula, operands: string[]) => {
    if (formula.kind === "column") return nameText(formula.name);
    if (formula.kind === "literal") return literalText(formula.value);
    const args = operands.map(abridged);
    if (formula.option !== undefined) args.push(valueText(formula.option));
    return `${formula.name}(${args.join(", ")})`;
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

export function namedFormulasText(formulas: readonly NamedFormula[]): string {
  const text = ([name, formula]: NamedFormula): string =>
    nameText(name) + (isColumn(formula, name) ? "" : ` = ${formulaText(formula)}`);
  return formulas.map(text).join(", ");
}
