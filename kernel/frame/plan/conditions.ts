// Conditions as lists of the operands of `and` and `or`.
import { call, type Expression, expressionText } from "../expr/expression.ts";
import { mapNodes, operandsFirst } from "../expr/walk.ts";

/** These are false, and never missing, if an operand is missing. */
export const COMPARISONS: ReadonlySet<string> = new Set(["eq", "lt", "le", "gt", "ge"]);

/** Some of the functions that give a missing value if an operand is missing. */
const PASSES_MISSING = /^(add|sub|mul|div|neg|abs|astype|str\..*|dt\..*)$/;

function operandsOf(root: Expression, name: "and" | "or"): Expression[] {
  const sidesOf = (node: Expression): readonly Expression[] =>
    node.kind === "call" && node.name === name ? node.args : [];
  return operandsFirst(root, sidesOf).filter((node) => sidesOf(node).length === 0);
}

export function conjunctsOf(condition: Expression): Expression[] {
  return operandsOf(condition, "and");
}

export function disjunctsOf(condition: Expression): Expression[] {
  return operandsOf(condition, "or");
}

export function conjunction(conditions: readonly Expression[]): Expression {
  return conditions.reduce((a, b) => call("and", [a, b]));
}

function disjunction(conditions: readonly Expression[]): Expression {
  return conditions.reduce((a, b) => call("or", [a, b]));
}

/** The conjuncts that all branches of an `or` have, and then the `or` of what else they have. */
export function factored(condition: Expression): Expression[] {
  const disjuncts = disjunctsOf(condition);
  if (disjuncts.length === 1) return [condition];
  const branches = disjuncts.map((each) => new Map(conjunctsOf(each).map((part) => [expressionText(part), part])));
  const common = new Map([...branches[0]].filter(([text]) => branches.every((branch) => branch.has(text))));
  if (common.size === 0) return [condition];
  const rests = branches.map((branch) => [...branch].flatMap(([text, part]) => (common.has(text) ? [] : [part])));
  const isAnyBare = rests.some((rest) => rest.length === 0);
  return [...common.values(), ...(isAnyBare ? [] : [disjunction(rests.map(conjunction))])];
}

/** What an `or` implies by those of its branches' conjuncts that are usable, if each branch has one. */
export function impliedBy(condition: Expression, isUsable: (conjunct: Expression) => boolean): Expression | undefined {
  const branches = disjunctsOf(condition).map((branch) => conjunctsOf(branch).filter(isUsable));
  const isInformative = branches.length > 1 && branches.every((branch) => branch.length > 0);
  return isInformative ? disjunction(branches.map(conjunction)) : undefined;
}

/** Columns that are present in each row for which the condition is true. It may miss some. */
export function requiredColumns(condition: Expression): readonly string[] {
  type Facts = Record<"toBePresent" | "toBeTrue", readonly string[]>;
  return mapNodes(condition, (node, args: Facts[]): Facts => {
    if (node.kind === "column") return { toBePresent: [node.name], toBeTrue: [node.name] };
    const ofAll = (fact: keyof Facts): string[] => [...new Set(args.flatMap((arg) => arg[fact]))];
    const test = (toBeTrue: readonly string[]): Facts => ({ toBePresent: [], toBeTrue });
    if (node.kind !== "call") return test([]);
    const [{ name, option }, [first]] = [node, node.args];
    if (PASSES_MISSING.test(name)) return { toBePresent: ofAll("toBePresent"), toBeTrue: ofAll("toBePresent") };
    if (name === "and") return test(ofAll("toBeTrue"));
    if (name === "or") return test(args[0].toBeTrue.filter((each) => args[1].toBeTrue.includes(each)));
    if (name === "not" && first.kind === "call" && first.name === "isna" && first.args[0].kind === "column")
      return test([first.args[0].name]);
    const refusesMissing = COMPARISONS.has(name) || (name === "isin" && !(option as unknown[]).includes(null));
    return test(refusesMissing ? ofAll("toBePresent") : []);
  }).toBeTrue;
}
