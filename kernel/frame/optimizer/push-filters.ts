import { countReaders, inputsFirst, mapGraph } from "../../graph/walk.ts";
import { type Expr, standingFor } from "../../plan/expr.ts";
import { rebuilt } from "../../plan/optimize.ts";
import { type Schema, typeName } from "../../values/types.ts";
import { Join } from "../exec/join/join.ts";
import { bind } from "../expr/bind.ts";
import { canFail } from "../expr/checks.ts";
import { call, column, columnsIn, type Expression, expressionText, literal } from "../expr/expression.ts";
import { operandsFirst } from "../expr/walk.ts";
import { COMPARISONS, conjunction, conjunctsOf, factored, impliedBy } from "../plan/conditions.ts";
import { Filter } from "../plan/filter.ts";
import { FrameExpr } from "../plan/frame-expr.ts";
import { Project, unchanged } from "../plan/project.ts";
import { Scan } from "../plan/scan.ts";
import { fieldIndex, fieldNames } from "../plan/schema.ts";
import { replaceColumns } from "./replace-columns.ts";

/** The most nodes of conditions that travel together. This keeps a chain of filters linear. */
const MOST_NODES = 500;

/** A computed column that a condition takes with it is computed twice, so it must be a small one. */
const MOST_INLINED = 16;

/** One side of an `and`. */
interface Conjunct {
  readonly expression: Expression;
  /** If so, it must never see a row that would have been removed before it. */
  readonly canFail: boolean;
  /** Whether it has passed a projection by computing its columns itself. It does that only once. */
  readonly isInlined?: boolean;
}

/** A conjunct in the names of the input at that position. */
type Move = readonly [input: number, conjunct: Conjunct];

/** Moves each conjunct of a condition down as far as the nodes allow, and tells the source if it gets there. */
export function pushFilters(roots: readonly Expr[]): readonly Expr[] {
  const nodes = inputsFirst(roots).reverse();
  if (!nodes.some((node) => node instanceof Filter)) return roots;
  const readers = countReaders(roots);
  const arriving = new Map<Expr, Conjunct[]>();
  /** The conjuncts that go no further than a node. They filter its rows. */
  const staying = new Map<Expr, Conjunct[]>();
  /** Those that pass a join, but not into a side that has other readers. They filter its rows for the join alone. */
  const between = new Map<Expr, Conjunct[][]>();
  const listOf = (node: FrameExpr, at: number): Conjunct[] | undefined => {
    const input = node.inputs[at];
    if (readers.get(input) === 1) return arriving.get(input) ?? arriving.set(input, []).get(input);
    return node instanceof Join ? (between.get(node) ?? between.set(node, [[], []]).get(node))?.[at] : undefined;
  };
  const push = (node: FrameExpr, moves: readonly Move[]): boolean => {
    const lists = moves.map(([at]) => listOf(node, at));
    const fits = lists.every((list, at) => list && sizeOf([...list, moves[at][1]]) <= MOST_NODES);
    if (fits) lists.forEach((list, at) => list?.push(moves[at][1]));
    return fits && moves.length > 0;
  };
  for (const node of nodes) {
    if (!(node instanceof FrameExpr)) continue;
    const stay: Conjunct[] = [];
    for (const conjunct of [...(node instanceof Filter ? conjunctsIn(node) : []), ...(arriving.get(node) ?? [])]) {
      const moves = movesOf(node, conjunct);
      const isGuarded = stay.length > 0 && moves.some(([, moved]) => moved.canFail);
      if (!isGuarded && push(node, moves)) continue;
      stay.push(conjunct);
      for (const weaker of weakerForms(node, conjunct)) push(node, movesOf(node, weaker));
    }
    staying.set(node, stay);
  }
  return mapGraph<Expr, Expr>(roots, (node, given) =>
    standingFor(node, () => {
      const conjuncts = distinct(staying.get(node) ?? []);
      const inputs = between.get(node)?.map((list, at) => filtered(given[at] as FrameExpr, distinct(list))) ?? given;
      if (node instanceof Filter) return filtered(inputs[0] as FrameExpr, conjuncts, fieldNames(node.schema));
      if (conjuncts.length === 0) return rebuilt(node, inputs);
      return node instanceof Scan ? told(node, conjuncts) : filtered(rebuilt(node, inputs) as FrameExpr, conjuncts);
    }),
  );
}

function conjunctsIn({ predicate, inputs: [{ schema }] }: Filter): Conjunct[] {
  return conjunctsOf(predicate).flatMap((expression) => {
    const whole = conjunctOf(expression, schema);
    if (whole.canFail || expression.size > MOST_NODES) return [whole];
    return factored(expression).map((factor) => ({ ...whole, expression: factor }));
  });
}

function conjunctOf(expression: Expression, schema: Schema): Conjunct {
  return { expression, canFail: canFail(bind(expression, schema)) };
}

function sizeOf(conjuncts: readonly Conjunct[]): number {
  return conjuncts.reduce((total, { expression }) => total + expression.size + 1, 0);
}

function distinct(conjuncts: readonly Conjunct[]): readonly Conjunct[] {
  if (conjuncts.length < 2) return conjuncts;
  return [...new Map(conjuncts.map((each) => [expressionText(each.expression), each])).values()];
}

/** Where the conjunct can filter inputs in place of the node. */
function movesOf(node: FrameExpr, conjunct: Conjunct): Move[] {
  if (columnsIn(conjunct.expression).size === 0) return [];
  const moves = node.inputs.flatMap((_, at): Move[] => {
    if (!passes(node, conjunct.expression, at) || (conjunct.canFail && !node.keepsEveryValue(at))) return [];
    const expression = replaceColumns(conjunct.expression, (name) => column(node.passesFilter(name, at) as string));
    return [[at, { ...conjunct, expression }]];
  });
  return moves.length === 0 && node instanceof Project ? inlined(node, conjunct) : moves;
}

function passes(node: FrameExpr, condition: Expression, at: number): boolean {
  const own = node instanceof Filter ? node.inputs[0].schema : node.schema;
  return [...columnsIn(condition)].every((name) => {
    const [below, type] = [node.passesFilter(name, at), typeOf(own, name)];
    return below !== undefined && type !== "unknown" && type === typeOf(node.inputs[at].schema, below);
  });
}

/** The conjunct with the expressions of the columns that it reads. A constant would adapt to its partner's type. */
function inlined(node: Project, { expression, isInlined }: Conjunct): Move[] {
  const [[input], names] = [node.inputs, [...columnsIn(expression)]];
  const isCheap = (source: Expression): boolean =>
    source.size <= MOST_INLINED && (input instanceof Join || !operandsFirst(source).some(makesText));
  const isFit = (name: string): boolean =>
    typeOf(node.schema, name) !== "unknown" &&
    isCheap(node.expressionOf(name)) &&
    columnsIn(node.expressionOf(name)).size > 0;
  if (isInlined || !names.every(isFit)) return [];
  const whole = replaceColumns(expression, (name) => node.expressionOf(name));
  return [[0, { ...conjunctOf(whole, input.schema), isInlined: true }]];
}

function makesText(node: Expression): boolean {
  return node.kind === "call" && /^(str\.|astype|toDatetime|dt\.strftime)/.test(node.name);
}

/** Before a join it pays to remove the rows that a conjunct is sure to refuse, even if that must stay above it. */
function weakerForms(node: FrameExpr, conjunct: Conjunct): Conjunct[] {
  const { expression } = conjunct;
  if (node.inputs.every((_, at) => node.keepsEveryValue(at)) || expression.size > MOST_NODES) return [];
  const forms = [
    conjunct.canFail ? call("mayHold", [expression]) : undefined,
    ...node.inputs.map((_, at) => impliedBy(expression, (part) => passes(node, part, at))),
  ];
  return forms.flatMap((form) => (form ? [conjunctOf(form, node.schema)] : [])).filter((form) => !form.canFail);
}

function typeOf(schema: Schema, name: string): string | undefined {
  const at = fieldIndex(schema, name);
  return at === undefined ? undefined : typeName(schema.fields[at].type);
}

/** An `and` spares its second side the rows where the first is false, but not those where that is missing. */
function joined(conjuncts: readonly Conjunct[]): Expression {
  const strict = (expression: Expression): Expression =>
    expression.kind === "call" && COMPARISONS.has(expression.name)
      ? expression
      : call("fillna", [expression, literal(false)]);
  const lastFallible = conjuncts.findLastIndex((conjunct) => conjunct.canFail);
  return conjunction(conjuncts.map(({ expression }, at) => (at < lastFallible ? strict(expression) : expression)));
}

function filtered(input: FrameExpr, conjuncts: readonly Conjunct[], kept = fieldNames(input.schema)): FrameExpr {
  if (conjuncts.length > 0) return new Filter(input, joined(conjuncts), new Set(kept));
  if (kept.length === input.schema.fields.length) return input;
  return new Project(input, kept.map(unchanged), input.schema.indexLevels);
}

function told({ source, picked, isInRuns, conditions }: Scan, conjuncts: readonly Conjunct[]): FrameExpr {
  const known = conditions.map((expression) => ({ expression, canFail: false }));
  const safe = distinct([...known, ...conjuncts.filter((each) => !each.canFail)]).map(({ expression }) => expression);
  const left = conjuncts.filter((each) => each.canFail || !source.applies?.(each.expression));
  return filtered(new Scan(source, picked, isInRuns, safe), left);
}
