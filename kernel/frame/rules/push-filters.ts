import { countReaders, inputsFirst, mapGraph } from "../../graph/walk.ts";
import { type Expr, standingFor } from "../../plan/expr.ts";
import { rebuilt } from "../../plan/optimize.ts";
import { ELEMENTWISE } from "../../simd/elementwise.ts";
import { type Schema, typeName } from "../../values/types.ts";
import { call, column, columnsIn, type Formula, type FunctionName, type Literal } from "../formula/formula.ts";
import { FrameExpr } from "../frame-expr.ts";
import { Filter } from "../nodes/filter.ts";
import { Project, unchanged } from "../nodes/project.ts";
import { Scan } from "../nodes/scan.ts";
import { fieldIndex, fieldNames } from "../schema.ts";
import type { Condition } from "../source.ts";
import { replaceColumns } from "./replace-columns.ts";

/** The terms that travel together. This keeps a chain of filters linear, and their joined formula small. */
const MOST_TERMS = 500;

/** Besides the operators, the functions that have a result for every value. */
const TOTAL = new Set<FunctionName>([
  ...(["isna", "fillna", "isin", "list.len", "list.get", "list.contains", "struct.field"] as const),
  ...(["str.len", "str.lower", "str.upper", "str.strip", "str.slice"] as const),
  ...(["str.contains", "str.startswith", "str.endswith"] as const),
  ...(["dt.year", "dt.quarter", "dt.month", "dt.week", "dt.day", "dt.dayOfWeek", "dt.hour", "dt.date"] as const),
]);

const MIRRORED = new Map<string, Condition["op"]>([
  ["eq", "eq"],
  ["lt", "gt"],
  ["le", "ge"],
  ["gt", "lt"],
  ["ge", "le"],
]);

/** Moves each part of a condition down as far as the nodes allow, and tells the source if it gets there. */
export function pushFilters(roots: readonly Expr[]): readonly Expr[] {
  const nodes = inputsFirst(roots).reverse();
  if (!nodes.some((node) => node instanceof Filter)) return roots;
  const readers = countReaders(roots);
  const arriving = new Map<Expr, Formula[]>();
  /** The parts that go no further than a node. They filter its rows. */
  const staying = new Map<Expr, Formula[]>();
  const push = (node: FrameExpr, part: Formula): boolean => {
    const moves = movesOf(node, part);
    const hasRoom = (input: Expr): boolean => sizeOf([...(arriving.get(input) ?? []), part]) <= MOST_TERMS;
    if (moves.length === 0 || !moves.every(([input]) => readers.get(input) === 1 && hasRoom(input))) return false;
    for (const [input, moved] of moves) arriving.set(input, [...(arriving.get(input) ?? []), moved]);
    return true;
  };
  for (const node of nodes) {
    if (!(node instanceof FrameExpr)) continue;
    const parts = [...(node instanceof Filter ? partsOf(node.predicate) : []), ...(arriving.get(node) ?? [])];
    staying.set(
      node,
      parts.filter((part) => !push(node, part)),
    );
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

function partsOf(condition: Formula): Formula[] {
  return condition.kind === "call" && condition.name === "and" ? condition.args.flatMap(partsOf) : [condition];
}

function sizeOf(parts: readonly Formula[]): number {
  return parts.reduce((total, part) => total + part.size + 1, 0);
}

/** A part that moves sees rows that it would not have seen, so it must be one that no value can make fail. */
function cannotFail(formula: Formula): boolean {
  if (formula.kind !== "call") return formula.kind === "column" || formula.kind === "literal";
  const isTotal = Object.hasOwn(ELEMENTWISE, formula.name) || TOTAL.has(formula.name);
  return isTotal && formula.name !== "pow" && formula.args.every(cannotFail);
}

/** The inputs that the part can filter in place of the node, each with the part in that input's names. */
function movesOf(node: FrameExpr, part: Formula): (readonly [FrameExpr, Formula])[] {
  const names = [...columnsIn(part)];
  if (names.length === 0 || !cannotFail(part)) return [];
  const own = node instanceof Filter ? node.inputs[0].schema : node.schema;
  return node.inputs.flatMap((input, at) => {
    const passes = (name: string): boolean => {
      const below = node.passesFilter(name, at);
      return (
        below !== undefined && typeOf(own, name) !== "unknown" && typeOf(own, name) === typeOf(input.schema, below)
      );
    };
    if (!names.every(passes)) return [];
    return [[input, replaceColumns(part, (name) => column(node.passesFilter(name, at) as string))] as const];
  });
}

function typeOf(schema: Schema, name: string): string | undefined {
  const at = fieldIndex(schema, name);
  return at === undefined ? undefined : typeName(schema.fields[at].type);
}

function filtered(input: FrameExpr, parts: readonly Formula[], kept: readonly string[]): FrameExpr {
  if (parts.length > 0) {
    const isJoinable = parts.length === 1 || sizeOf(parts) <= 2 * MOST_TERMS;
    const last = isJoinable ? parts.reduce((a, b) => call("and", [a, b])) : parts[parts.length - 1];
    const below = isJoinable ? input : parts.slice(0, -1).reduce((frame, part) => new Filter(frame, part), input);
    return new Filter(below, last, new Set(kept));
  }
  if (kept.length === input.schema.fields.length) return input;
  return new Project(input, kept.map(unchanged), input.schema.indexLevels);
}

function told({ source, picked, isInRuns }: Scan, parts: readonly Formula[]): Scan {
  return new Scan(
    source,
    picked,
    isInRuns,
    parts.flatMap((part) => conditionOf(part, source.schema) ?? []),
  );
}

function conditionOf(part: Formula, schema: Schema): Condition | undefined {
  if (part.kind !== "call") return undefined;
  const [a, b] = part.args;
  const on = (name: string, op: Condition["op"], values: readonly Literal[]): Condition | undefined =>
    values.includes(null) ? undefined : { field: fieldIndex(schema, name) as number, op, values };
  if (part.name === "isin" && a.kind === "column") return on(a.name, "isin", part.option as Literal[]);
  const mirrored = MIRRORED.get(part.name);
  if (!mirrored) return undefined;
  if (a.kind === "column" && b.kind === "literal") return on(a.name, part.name as Condition["op"], [b.value]);
  return a.kind === "literal" && b.kind === "column" ? on(b.name, mirrored, [a.value]) : undefined;
}
