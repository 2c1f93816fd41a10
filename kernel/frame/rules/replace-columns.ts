import type { Formula } from "../formula/formula.ts";

export function replaceColumns(formula: Formula, replace: (name: string) => Formula): Formula {
  if (formula.kind === "column") return replace(formula.name);
  if (!("args" in formula)) return formula;
  const args = formula.args.map((arg) => replaceColumns(arg, replace));
  return { ...formula, args, size: args.reduce((total, arg) => total + arg.size, 1) };
}
