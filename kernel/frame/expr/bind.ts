// Checks an expression against a schema.
import { DaskError, unknownName } from "../../base/errors.ts";
import { NULL, type Schema } from "../../values/types.ts";
import { columnNames, fieldIndex } from "../plan/schema.ts";
import { type Bound, field } from "./bound.ts";
import { onTiles } from "./build.ts";
import { canFail, isNotTrue, masked } from "./checks.ts";
import { columnsIn, type Expression, expressionText, type FunctionName } from "./expression.ts";
import { bindCall, bindLiteral } from "./functions.ts";
import { inSteps } from "./steps.ts";
import { argsOf, operandsFirst } from "./walk.ts";

/** Gives the bound form of the nodes that it knows, and `undefined` for the others. */
export type Resolver = (expression: Expression) => Bound | undefined;

/** A node whose operands are being bound. */
interface Pending {
  readonly expression: Expression;
  readonly args: Bound[];
  /** The rows that use its value, if not all, as in a branch of `when`. No other row may make it fail. */
  readonly isWanted?: Bound;
}

const LONGEST_QUOTED = 100;

/** A part of more nodes that is used twice is computed once for all rows, like a column. Others are bound for each use. */
const MOST_REPEATED = 64;

export function bindColumn(name: string, schema: Schema): Bound {
  const index = fieldIndex(schema, name);
  if (index !== undefined) return field(index, schema.fields[index].type);
  const hint = "If it is a field that JSON has only far from its start, name it in the reader's dtypes option.";
  throw unknownName(
    "column",
    name,
    columnNames(schema),
    schema.fields.some(({ guessed }) => guessed === "names") ? hint : "",
  );
}

export function bind(expression: Expression, schema: Schema, resolve?: Resolver): Bound {
  const shared = expression.size > MOST_REPEATED ? largeSharedParts(expression) : undefined;
  const stack: Pending[] = [{ expression, args: [] }];
  for (;;) {
    const top = stack[stack.length - 1];
    const { expression: node, args, isWanted } = top;
    const known = args.length === 0 ? (shared?.get(node) ?? resolve?.(node)) : undefined;
    if (!known && node.kind === "call" && args.length < node.args.length) {
      const next = node.args[args.length];
      stack.push({
        expression: next,
        args: [],
        isWanted: shared?.has(next) ? undefined : wantedOfNext(node.name, args, isWanted),
      });
      continue;
    }
    const bound = known ?? bindNode(top, schema);
    if (shared?.has(node)) shared.set(node, bound);
    stack.pop();
    if (stack.length === 0) return shared ? inSteps(bound) : bound;
    stack[stack.length - 1].args.push(bound);
  }
}

function bindNode({ expression, args, isWanted }: Pending, schema: Schema): Bound {
  switch (expression.kind) {
    case "column":
      return bindColumn(expression.name, schema);
    case "literal":
      return expression.value === null ? { kind: "literal", type: NULL, value: null } : bindLiteral(expression.value);
    case "call": {
      const bound = explained(expression, schema, () => bindCall(expression.name, args, expression.option));
      if (!isWanted || !canFail(bound, args)) return bound;
      return bindCall(
        expression.name,
        args.map((arg) => masked(arg, isWanted)),
        expression.option,
      );
    }
    case "aggregate":
      throw new DaskError(
        `${expressionText(expression)} reduces a column, so it belongs in agg(), and not inside another reduction.`,
      );
  }
}

/** The rows in which a call's next operand decides anything, given the operands before it. */
function wantedOfNext(name: FunctionName, before: readonly Bound[], outer: Bound | undefined): Bound | undefined {
  const own = before.length > 0 ? decidingRows(name, before) : undefined;
  return own && outer ? onTiles("and", outer, own) : (own ?? outer);
}

function decidingRows(name: FunctionName, [first, second]: readonly Bound[]): Bound | undefined {
  if (name === "fillna") return first.type.kind === "unknown" ? undefined : onTiles("isna", first);
  if (name === "where" && first.type.kind === "null") return second ? undefined : bindLiteral(false);
  if (first.type.kind !== "bool") return undefined;
  if (name === "where") return second ? isNotTrue(first) : first;
  if (name === "or") return isNotTrue(first);
  return name === "and" ? onTiles("fillna", first, true) : undefined;
}

function largeSharedParts(root: Expression): Map<Expression, Bound | undefined> {
  const seen = new Set<Expression>();
  const shared = new Map<Expression, Bound | undefined>();
  for (const part of operandsFirst(root).flatMap(argsOf)) {
    if (seen.has(part) && part.size > MOST_REPEATED) shared.set(part, undefined);
    seen.add(part);
  }
  return shared;
}

/** Adds to a type error the expression that has it and, if its types were guessed, how to set them. */
export function explained<T>(expression: Expression, schema: Schema, check: () => T): T {
  try {
    return check();
  } catch (error) {
    if (!(error instanceof DaskError)) throw error;
    const text = expressionText(expression);
    const isGuessed = [...columnsIn(expression)].some((name) => schema.fields[fieldIndex(schema, name) ?? -1]?.guessed);
    const hint = isGuessed ? " Column types were guessed from the data; the reader's dtypes option sets them." : "";
    throw new DaskError(
      `In ${text.length > LONGEST_QUOTED ? `${text.slice(0, LONGEST_QUOTED)}…` : text}: ${error.message}${hint}`,
    );
  }
}
