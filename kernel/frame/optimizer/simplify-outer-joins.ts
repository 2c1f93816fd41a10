import { countReaders, inputsFirst, mapGraph } from "../../graph/walk.ts";
import { type Expr, standingFor } from "../../plan/expr.ts";
import { rebuilt } from "../../plan/optimize.ts";
import { Join } from "../exec/join/join.ts";
import { type How, keepsUnmatched, LEFT, readName, RIGHT } from "../exec/join/spec.ts";
import { requiredColumns } from "../plan/conditions.ts";
import { Filter } from "../plan/filter.ts";
import { FrameExpr } from "../plan/frame-expr.ts";
import { hasSameTypes } from "../plan/schema.ts";
import { isUnaligned } from "./kinds.ts";
import { orderedNodes } from "./restore-order.ts";

/** A join need not keep a side's unmatched rows if a later step drops them all, for the values that they lack. */
export function simplifyOuterJoins(roots: readonly Expr[]): readonly Expr[] {
  const nodes = inputsFirst(roots).reverse();
  if (!nodes.some((node) => isUnaligned(node) && ["left", "right", "outer"].includes(node.spec.how))) return roots;
  const [readers, ordered] = [countReaders(roots), orderedNodes(roots)];
  /** The fields without which a node's rows are dropped later. */
  const required = new Map<Expr, Set<string>>();
  const simplified = new Map<Expr, How>();
  for (const node of nodes) {
    if (!(node instanceof FrameExpr)) continue;
    const names = required.get(node) ?? new Set();
    // An outer join is in order of its keys, unlike any other.
    const mayChange = isUnaligned(node) && !(node.spec.how === "outer" && ordered.has(node));
    const how = node instanceof Join ? (mayChange ? simplest(node, names) : node.spec.how) : undefined;
    if (node instanceof Join && how && how !== node.spec.how) simplified.set(node, how);
    for (const [at, input] of node.inputs.entries()) {
      if (readers.get(input) !== 1) continue;
      const own = node instanceof Filter ? requiredColumns(node.predicate) : [];
      const keys = node instanceof Join && how && !keepsUnmatched(how, at) ? node.spec.keys[at] : [];
      required.set(
        input,
        new Set([...own, ...keys, ...[...names].flatMap((name) => node.passesFilter(name, at) ?? [])]),
      );
    }
  }
  return mapGraph<Expr, Expr>(roots, (node, inputs) => {
    const [same, how] = [rebuilt(node, inputs), simplified.get(node)];
    if (!how || !(same instanceof Join)) return same;
    const simpler = standingFor(node, () => joinedBy(how, same));
    // The keys of an outer join have a type that holds both sides'.
    return hasSameTypes(simpler.schema, same.schema) ? simpler : same;
  });
}

function simplest({ spec: { how, fields } }: Join, required: ReadonlySet<string>): How {
  if (how !== "left" && how !== "right" && how !== "outer") return how;
  const [keepsLeft, keepsRight] = [LEFT, RIGHT].map(
    (side) =>
      keepsUnmatched(how, side) &&
      !fields.some((field) => required.has(field.name) && readName(field, how, side) === undefined),
  );
  return keepsLeft ? (keepsRight ? "outer" : "left") : keepsRight ? "right" : "inner";
}

/** The side that gives the order and the keys goes on doing so. */
function joinedBy(how: How, { inputs, spec, mode }: Join): Join {
  if (spec.how !== "right") return new Join(inputs, { ...spec, how }, mode);
  const fields = spec.fields.map((field) => ({ ...field, from: field.from.toReversed() }));
  return new Join(inputs.toReversed(), { how, keys: spec.keys.toReversed(), fields }, mode);
}
