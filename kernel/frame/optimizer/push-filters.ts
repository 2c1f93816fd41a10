import { countReaders, inputsFirst, mapGraph } from "../../graph/walk.ts";
import { type Expr, standingFor } from "../../plan/expr.ts";
import { rebuilt } from "../../plan/optimize.ts";
import { type Schema, typeName } from "../../values/types.ts";
import { bind } from "../expr/bind.ts";
import { canFail } from "../expr/checks.ts";
import { call, column, columnsIn, type Expression, literal } from "../expr/expression.ts";
import { operandsFirst } from "../expr/walk.ts";
import { Filter } from "../plan/filter.ts";
import { FrameExpr } from "../plan/frame-expr.ts";
import { Project, unchanged } from "../plan/project.ts";
import { Scan } from "../plan/scan.ts";
import { fieldIndex, fieldNames } from "../plan/schema.ts";
import { replaceColumns } from "./replace-columns.ts";

/** The most nodes of conditions that travel together. This keeps a chain of filters linear. */
const MOST_NODES = 500;

/** One side of an `and`. */
interface Part {
  readonly expression: Expression;
  /** If so, it must never see a row that would have been removed before it. */
  readonly canFail: boolean;
}

const COMPARISONS = new Set(["eq", "lt", "le", "gt", "ge"]);

/** Moves each part of a condition down as far as the nodes allow, and tells the source if it gets there. */
export function pushFilters(roots: readonly Expr[]): readonly Expr[] {
  const nodes = inputsFirst(roots).reverse();
  if (!nodes.some((node) => node instanceof Filter)) return roots;
  const readers = countReaders(roots);
  const arriving = new Map<Expr, Part[]>();
  /** The parts that go no further than a node. They filter its rows. */
  const staying = new Map<Expr, Part[]>();
  const push = (node: FrameExpr, part: Part): boolean => {
    const moves = movesOf(node, part);
    const fits = (input: Expr): boolean => sizeOf([...(arriving.get(input) ?? []), part]) <= MOST_NODES;
    if (moves.length === 0 || !moves.every(([input]) => readers.get(input) === 1 && fits(input))) return false;
    for (const [input, expression] of moves)
      arriving.set(input, [...(arriving.get(input) ?? []), { ...part, expression }]);
    return true;
  };
  for (const node of nodes) {
    if (!(node instanceof FrameExpr)) continue;
    const stay: Part[] = [];
    for (const part of [...(node instanceof Filter ? partsOf(node) : []), ...(arriving.get(node) ?? [])]) {
      if ((!part.canFail || stay.length === 0) && push(node, part)) continue;
      stay.push(part);
      // Before a join it pays to remove the rows that the part is sure to refuse.
      const isBeforeJoin = part.canFail && node.inputs.some((_, at) => !node.keepsEveryValue(at));
      const lenient = isBeforeJoin && partOf(call("mayHold", [part.expression]), node.schema);
      if (lenient && !lenient.canFail) push(node, lenient);
    }
    staying.set(node, stay);
  }
  return mapGraph<Expr, Expr>(roots, (node, inputs) => {
    const parts = staying.get(node) ?? [];
    return standingFor(node, () => {
      if (node instanceof Filter) return filtered(inputs[0] as FrameExpr, parts, fieldNames(node.schema));
      if (parts.length === 0) return rebuilt(node, inputs);
      const same = node instanceof Scan ? told(node, parts) : (rebuilt(node, inputs) as FrameExpr);
      return filtered(same, parts, fieldNames(same.schema));
    });
  });
}

function partsOf({ predicate, inputs: [input] }: Filter): Part[] {
  const sidesOf = (expression: Expression): readonly Expression[] =>
    expression.kind === "call" && expression.name === "and" ? expression.args : [];
  const expressions = operandsFirst(predicate, sidesOf).filter((expression) => sidesOf(expression).length === 0);
  return expressions.map((expression) => partOf(expression, input.schema));
}

function partOf(expression: Expression, schema: Schema): Part {
  return { expression, canFail: canFail(bind(expression, schema)) };
}

function sizeOf(parts: readonly Part[]): number {
  return parts.reduce((total, { expression }) => total + expression.size + 1, 0);
}

/** The inputs that the part can filter in place of the node, each with the part in that input's names. */
function movesOf(node: FrameExpr, part: Part): (readonly [FrameExpr, Expression])[] {
  const names = [...columnsIn(part.expression)];
  if (names.length === 0) return [];
  const own = node instanceof Filter ? node.inputs[0].schema : node.schema;
  return node.inputs.flatMap((input, at) => {
    const passes = (name: string): boolean => {
      const below = node.passesFilter(name, at);
      return (
        below !== undefined && typeOf(own, name) !== "unknown" && typeOf(own, name) === typeOf(input.schema, below)
      );
    };
    if (!names.every(passes) || (part.canFail && !node.keepsEveryValue(at))) return [];
    return [[input, replaceColumns(part.expression, (name) => column(node.passesFilter(name, at) as string))] as const];
  });
}

function typeOf(schema: Schema, name: string): string | undefined {
  const at = fieldIndex(schema, name);
  return at === undefined ? undefined : typeName(schema.fields[at].type);
}

/** An `and` spares its second side the rows where the first is false, but not those where that is missing. */
function joined(parts: readonly Part[]): Expression {
  const strict = (expression: Expression): Expression =>
    expression.kind === "call" && COMPARISONS.has(expression.name)
      ? expression
      : call("fillna", [expression, literal(false)]);
  const lastFallible = parts.findLastIndex((part) => part.canFail);
  return parts
    .map(({ expression }, at) => (at < lastFallible ? strict(expression) : expression))
    .reduce((a, b) => call("and", [a, b]));
}

function filtered(input: FrameExpr, parts: readonly Part[], kept: readonly string[]): FrameExpr {
  if (parts.length > 0) return new Filter(input, joined(parts), new Set(kept));
  if (kept.length === input.schema.fields.length) return input;
  return new Project(input, kept.map(unchanged), input.schema.indexLevels);
}

function told({ source, picked, isInRuns }: Scan, parts: readonly Part[]): Scan {
  const conditions = parts.filter((part) => !part.canFail).map(({ expression }) => expression);
  return new Scan(source, picked, isInRuns, conditions);
}
