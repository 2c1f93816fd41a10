// A deep expression as a list of shallow ones. Expressions are compiled and sent to workers by recursion, which needs that.
import type { Column } from "../../values/column.ts";
import { type Bound, field } from "./bound.ts";
import { byKernel } from "./build.ts";
import { canFail } from "./checks.ts";
import type { Kernel, KernelSetting } from "./kernel.ts";
import { mapNodes, operandsFirst } from "./walk.ts";

const DEEPEST = 128;

/** Each step reads the fields that the expression does, and after them the results of the steps before it. */
export function inSteps(root: Bound): Bound {
  const fields = new Map<number, Bound>();
  for (const node of operandsFirst(root)) if (node.kind === "field") fields.set(node.index, node);
  const positions = new Map([...fields.keys()].map((index, at) => [index, at]));
  const earlier: Bound[] = [];
  const last = mapNodes(root, (node, operands: { bound: Bound; depth: number }[]) => {
    if (node.kind === "literal") return { bound: node, depth: 0 };
    if (node.kind === "field") return { bound: field(positions.get(node.index) as number, node.type), depth: 0 };
    const bound = { ...node, args: operands.map((operand) => operand.bound) };
    const depth = 1 + Math.max(0, ...operands.map((operand) => operand.depth));
    return depth < DEEPEST
      ? { bound, depth }
      : { bound: field(fields.size + earlier.push(bound) - 1, node.type), depth: 0 };
  });
  if (earlier.length === 0) return root;
  return { ...byKernel("steps", root.type, [...fields.values()], [...earlier, last.bound]), canFail: canFail(root) };
}

export function steps({ option, compile }: KernelSetting<readonly Bound[]>): Kernel {
  const compiled = option.map(compile);
  return (fields, length) => {
    const columns: Column[] = [...fields];
    for (const evaluate of compiled) columns.push(evaluate({ length, columns }));
    return columns[columns.length - 1];
  };
}
