// JavaScript's operators on lazy values, where TypeScript accepts them but the kernel would refuse.
import ts from "typescript";
import type { Problem } from "../protocol.ts";

const { SyntaxKind: Kind } = ts;

/** The classes that stand for values. A frame or a bag may be tested, to see whether there is one. */
const LAZY_CLASSES = ["ColumnExpression", "When", "Series", "Reduction", "DaskArray", "Delayed", "Future"];

const LOGICAL = new Map([
  [Kind.AmpersandAmpersandToken, "a.and(b)"],
  [Kind.AmpersandAmpersandEqualsToken, "a.and(b)"],
  [Kind.BarBarToken, "a.or(b), or ?? for a default"],
  [Kind.BarBarEqualsToken, "a.or(b), or ??= for a default"],
]);

const EQUALITY = new Map([
  [Kind.EqualsEqualsToken, "a.eq(b)"],
  [Kind.EqualsEqualsEqualsToken, "a.eq(b)"],
  [Kind.ExclamationEqualsToken, "a.ne(b)"],
  [Kind.ExclamationEqualsEqualsToken, "a.ne(b)"],
]);

const COERCING = new Map([
  [Kind.PlusToken, "a.add(b), or a template to print it"],
  [Kind.LessThanToken, "a.lt(b)"],
  [Kind.LessThanEqualsToken, "a.le(b)"],
  [Kind.GreaterThanToken, "a.gt(b)"],
  [Kind.GreaterThanEqualsToken, "a.ge(b)"],
]);

const COMPUTE = "await a.compute()";

interface Use {
  readonly operator: string;
  readonly operands: readonly ts.Expression[];
  readonly advice: string;
}

/** In the offsets of the file. */
export function misusedOperators(file: ts.SourceFile, checker: ts.TypeChecker): Problem[] {
  const problems: Problem[] = [];
  const visit = (node: ts.Node): void => {
    const use = useOf(node);
    const lazy = use?.operands.find((operand) => isLazy(checker.getTypeAtLocation(operand)));
    if (use && lazy) {
      const advice = checker.getTypeAtLocation(lazy).getProperty("eq") ? use.advice : COMPUTE;
      const message = `JavaScript's ${use.operator} does not work on a lazy value. Use ${advice}.`;
      problems.push({ start: lazy.getStart(), end: lazy.end, message });
    }
    node.forEachChild(visit);
  };
  visit(file);
  return problems;
}

function useOf(node: ts.Node): Use | undefined {
  if (ts.isBinaryExpression(node)) return binaryUseOf(node);
  if (ts.isPrefixUnaryExpression(node))
    return node.operator === Kind.ExclamationToken ? testOf("!", node.operand, "a.not()") : undefined;
  if (ts.isConditionalExpression(node)) return testOf("?:", node.condition, `when(a, x).otherwise(y), or ${COMPUTE}`);
  if (ts.isIfStatement(node)) return testOf("if", node.expression, COMPUTE);
  if (ts.isWhileStatement(node) || ts.isDoStatement(node)) return testOf("while", node.expression, COMPUTE);
  return ts.isForStatement(node) && node.condition ? testOf("for", node.condition, COMPUTE) : undefined;
}

function binaryUseOf({ left, right, operatorToken }: ts.BinaryExpression): Use | undefined {
  const [operator, { kind }] = [operatorToken.getText(), operatorToken];
  const logical = LOGICAL.get(kind);
  if (logical) return testOf(operator, left, logical);
  // Two variables may be compared for identity. TypeScript itself reports one beside a number or text.
  const operands = [left, right].filter((operand) => !EQUALITY.has(kind) || ts.isCallExpression(operand));
  const advice = EQUALITY.get(kind) ?? COERCING.get(kind);
  return advice === undefined ? undefined : { operator, operands, advice };
}

function testOf(operator: string, tested: ts.Expression, advice: string): Use {
  while (ts.isParenthesizedExpression(tested)) tested = tested.expression;
  if (ts.isBinaryExpression(tested) && LOGICAL.has(tested.operatorToken.kind))
    return testOf(operator, tested.right, advice);
  // The type of `cache[key]` does not say that it may be undefined.
  return { operator, operands: ts.isElementAccessExpression(tested) ? [] : [tested], advice };
}

/** Not if it may be anything else, such as `undefined`. */
function isLazy(type: ts.Type): boolean {
  if (type.isUnion()) return type.types.every(isLazy);
  const isOurs = (): boolean => type.getProperties().some(({ name }) => name.startsWith("__@toPrimitive"));
  return LAZY_CLASSES.includes(type.getSymbol()?.name ?? "") && isOurs();
}
