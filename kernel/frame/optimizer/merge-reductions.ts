import { inputsFirst, mapGraph } from "../../graph/walk.ts";
import { type Expr, standingFor } from "../../plan/expr.ts";
import { rebuilt } from "../../plan/optimize.ts";
import { column, type NamedExpression } from "../expr/expression.ts";
import { Aggregate } from "../plan/aggregate.ts";
import type { FrameExpr } from "../plan/frame-expr.ts";
import { Project } from "../plan/project.ts";
import { HIDDEN } from "../plan/schema.ts";

/** Reductions of one frame by the same keys become one pass over it, and each picks its columns from the result. */
export function mergeReductions(roots: readonly Expr[]): readonly Expr[] {
  const byInput = new Map<Expr, Map<string, Aggregate[]>>();
  const families = new Map<Expr, Aggregate[]>();
  for (const node of inputsFirst(roots)) {
    if (!(node instanceof Aggregate)) continue;
    const byGrouping = byInput.get(node.inputs[0]) ?? new Map<string, Aggregate[]>();
    const grouping = JSON.stringify(node.grouping);
    const family = byGrouping.get(grouping) ?? [];
    family.push(node);
    byInput.set(node.inputs[0], byGrouping.set(grouping, family));
    families.set(node, family);
  }
  const merged = new Map<Aggregate[], Aggregate>();
  return mapGraph<Expr, Expr>(roots, (node, inputs) => {
    const family = families.get(node);
    if (!(node instanceof Aggregate) || !family || family.length === 1) return rebuilt(node, inputs);
    const nameIn = (member: number, name: string): string => `${HIDDEN}${member}:${name}`;
    return standingFor(node, () => {
      if (!merged.has(family)) {
        const all = family.flatMap(({ outputs }, at) =>
          outputs.map(([name, expression]): NamedExpression => [nameIn(at, name), expression]),
        );
        merged.set(family, new Aggregate(inputs[0] as FrameExpr, node.grouping, all));
      }
      const { fields, indexLevels } = node.schema;
      const member = family.indexOf(node);
      const own = fields.map(({ name }, at): NamedExpression => [
        name,
        column(at < indexLevels ? name : nameIn(member, name)),
      ]);
      return new Project(merged.get(family) as Aggregate, own, indexLevels);
    });
  });
}
