// Neighbouring inner joins as the relations that they read and the columns that they make equal.
import { isFloat } from "../../../values/numeric-types.ts";
import { isSameType } from "../../../values/types.ts";
import { Join } from "../../exec/join/join.ts";
import { LEFT, RIGHT } from "../../exec/join/spec.ts";
import { bindColumn } from "../../expr/bind.ts";
import type { FrameExpr } from "../../plan/frame-expr.ts";
import { Project } from "../../plan/project.ts";
import { fieldNames } from "../../plan/schema.ts";

export interface RelationColumn {
  /** A position in the graph's `relations`. */
  readonly relation: number;
  readonly name: string;
}

/** Columns that are equal in each row of the result. */
export type EquivalenceClass = readonly RelationColumn[];

export interface JoinGraph {
  readonly top: Join;
  readonly relations: readonly FrameExpr[];
  readonly keys: readonly EquivalenceClass[];
  /** If the joins may run in any order: where each field of the result comes from. A key's class is one of `keys`. */
  readonly outputs?: readonly EquivalenceClass[];
  /** The joins in the order in which they were written, on other forms of the relations. */
  asWritten(relations: readonly FrameExpr[]): FrameExpr;
}

interface Subtree {
  readonly columns: ReadonlyMap<string, RelationColumn>;
  readonly asWritten: JoinGraph["asWritten"];
}

/** Any other join than an inner one is a graph of its two sides. */
export function joinGraphOf(top: Join): JoinGraph {
  if (!isAssociative(top)) {
    const { keys } = top.spec;
    return {
      top,
      relations: top.inputs,
      keys: keys[LEFT].map((_, at) => [LEFT, RIGHT].map((relation) => ({ relation, name: keys[relation][at] }))),
      asWritten: (relations) => top.loosened(relations),
    };
  }
  const relations: FrameExpr[] = [];
  const classes = new Map<RelationColumn, EquivalenceClass>();
  const classOf = (member: RelationColumn): EquivalenceClass => classes.get(member) ?? [member];
  const isPart = (node: FrameExpr): boolean => (isSelection(node) ? isPart(node.inputs[0]) : isAssociative(node));

  const collect = (node: FrameExpr): Subtree => {
    if (!isPart(node)) {
      const relation = relations.push(node) - 1;
      const columns = new Map(fieldNames(node.schema).map((name) => [name, { relation, name }]));
      return { columns, asWritten: (given) => given[relation] };
    }
    const sides = node.inputs.map(collect);
    const read = (side: number, name?: string): RelationColumn =>
      sides[side].columns.get(name as string) as RelationColumn;
    const inputsOn = (given: readonly FrameExpr[]): FrameExpr[] => sides.map((side) => side.asWritten(given));
    if (!(node instanceof Join)) {
      const columns = new Map(fieldNames(node.schema).map((name) => [name, read(0, node.passesFilter(name, 0))]));
      return { columns, asWritten: (given) => node.withInputs(inputsOn(given)) };
    }
    const { keys, fields } = node.spec;
    for (const at of keys[LEFT].keys()) {
      const united = [...new Set([LEFT, RIGHT].flatMap((side) => classOf(read(side, keys[side][at]))))];
      for (const member of united) classes.set(member, united);
    }
    const sideOf = (from: readonly unknown[]): number => (from[LEFT] === undefined ? RIGHT : LEFT);
    const columns = new Map(fields.map(({ name, from }) => [name, read(sideOf(from), from[sideOf(from)])]));
    return { columns, asWritten: (given) => node.loosened(inputsOn(given)) };
  };

  const { columns, asWritten } = collect(top);
  const outputs = top.mode.isOrdered || relations.length === 2 ? undefined : [...columns.values()].map(classOf);
  return { top, relations, keys: [...new Set(classes.values())], outputs, asWritten };
}

/** An inner join in which either key of a pair can stand for the other. Floats cannot, since 0 equals -0. */
function isAssociative(node: FrameExpr): boolean {
  if (!(node instanceof Join) || node.spec.how !== "inner") return false;
  const [left, right] = node.inputs.map(({ schema }, side) =>
    node.spec.keys[side].map((key) => bindColumn(key, schema)),
  );
  return left.every(({ type }, at) => isSameType(type, right[at].type) && !isFloat(type.kind));
}

function isSelection(node: FrameExpr): boolean {
  return node instanceof Project && node.outputs.every(([, expression]) => expression.kind === "column");
}
