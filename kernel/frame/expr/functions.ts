// The table of column functions. Each subject has its type rules in a file of its own.
import { DaskError } from "../../base/errors.ts";
import { UNKNOWN } from "../../compute/convert/infer.ts";
import type { ElementwiseOp } from "../../compute/elementwise/functions.ts";
import { NULL } from "../../values/types.ts";
import type { Bound } from "./bound.ts";
import type { Rule } from "./build.ts";
import { mayHold } from "./checks.ts";
import { astype } from "./conversion.ts";
import type { FunctionName, RuleName } from "./names.ts";
import { NESTED_RULES } from "./nested.ts";
import { missingOf, withNullsTyped } from "./nulls.ts";
import { bindOperator, NUMBER_RULES } from "./operators.ts";
import { bindOrdered } from "./ordered.ts";
import { SELECTION_RULES } from "./selection.ts";
import { TEXT_RULES } from "./text/rules.ts";
import { floorMonths } from "./time/months.ts";
import { TIME_RULES } from "./time/rules.ts";
import { isTime } from "./time/ticks.ts";

export { bindLiteral, isNumeric, isText } from "./build.ts";
export { type CastTarget, castTargetType } from "./conversion.ts";

const RULES = {
  ...SELECTION_RULES,
  ...NUMBER_RULES,
  ...TEXT_RULES,
  ...TIME_RULES,
  ...NESTED_RULES,
  astype,
  floorMonths,
  mayHold,
  window(): never {
    throw new DaskError("This reads neighbouring rows, so it belongs in assign() or filter(). Assign it first.");
  },
} satisfies Record<RuleName, Rule>;

/** Stands in for whatever rests on a user function's result. The plan is built again once that type is known. */
export const PENDING: Bound = { kind: "literal", type: UNKNOWN, value: null };

export function bindCall(name: FunctionName, args: readonly Bound[], option?: unknown): Bound {
  if (args.some((arg) => arg.type.kind === "unknown")) return PENDING;
  const typed = withNullsTyped(name, args, option);
  if (!typed) return missingOf(NULL, ...args);
  const mayBeTime = ({ type }: Bound): boolean => "mayBeTime" in type;
  if (typed.some(mayBeTime) && (name.startsWith("dt.") || typed.some(isTime))) {
    return bindCall(
      name,
      typed.map((arg) => (mayBeTime(arg) ? bindCall("toDatetime", [arg], {}) : arg)),
      option,
    );
  }
  const rule = (RULES as Partial<Record<FunctionName, Rule>>)[name];
  return bindOrdered(name, typed, option, (plain) =>
    rule ? rule(plain, option as never) : bindOperator(name as ElementwiseOp, plain),
  );
}
