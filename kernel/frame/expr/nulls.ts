// A column of the null type has no value, so it takes whichever type its use needs.
import { missingColumn } from "../../compute/convert/arrow-columns.ts";
import { ELEMENTWISE, type ElementwiseOp, rowOf } from "../../compute/elementwise/functions.ts";
import { BOOL, type DataType, FLOAT64, STRING } from "../../values/types.ts";
import type { Bound } from "./bound.ts";
import { bindLiteral, byKernel } from "./build.ts";
import type { Literal } from "./expression.ts";
import type { Kernel, KernelSetting } from "./kernel.ts";
import type { FunctionName } from "./names.ts";

const ISO_DATE = /^\d{4}-\d\d-\d\d/;

const hasNoType = ({ type }: Bound): boolean => type.kind === "null";

/** A column of the null type as one of another. Any other column stays as it is. */
export function nullAs(type: DataType, arg: Bound): Bound {
  return hasNoType(arg) ? missingOf(type, arg) : arg;
}

/** A column of missing values. What it stands for is still computed, since that may disprove a guess. */
export function missingOf(type: DataType, ...args: readonly Bound[]): Bound {
  return byKernel("missing", type, args);
}

/**
 * The arguments with a type for each that has none. It gives nothing if the result is missing in every row and its type
 * would depend on theirs, for then the result is of the null type too.
 */
export function withNullsTyped(name: FunctionName, args: readonly Bound[], option: unknown): Bound[] | undefined {
  const typed = args.map((arg, at) => {
    if (!hasNoType(arg)) return arg;
    if (arg.kind === "literal") return bindLiteral(null);
    const type = typeNeeded(name, args, at, option);
    return type && missingOf(type, arg);
  });
  const choices = name === "where" ? args.slice(1) : name === "fillna" ? args : undefined;
  return !choices?.every(hasNoType) && typed.every((arg) => arg !== undefined) ? typed : undefined;
}

function typeNeeded(name: FunctionName, args: readonly Bound[], at: number, option: unknown): DataType | undefined {
  if (name.startsWith("str.") || name === "astype" || name === "toDatetime") return STRING;
  switch (name) {
    case "where":
      return at === 0 ? BOOL : partnerType(args.slice(1));
    case "fillna":
      return partnerType(args);
    case "clip":
      return at === 0 ? undefined : args[0].type;
    case "isin":
      return bindLiteral((option as readonly Literal[]).find((value) => value !== null) ?? false).type;
    case "isna":
    case "mayMatch":
    case "and":
    case "or":
      return partnerType(args) ?? BOOL;
    default:
      return name in ELEMENTWISE && rowOf(name as ElementwiseOp).answers ? (partnerType(args) ?? BOOL) : undefined;
  }
}

/** A number that the user wrote stands for any number, as in pandas. */
function partnerType(args: readonly Bound[]): DataType | undefined {
  const partner = args.find((arg) => !hasNoType(arg));
  if (partner?.kind !== "literal") return partner?.type;
  if (typeof partner.value === "string" && ISO_DATE.test(partner.value)) return { kind: "string", mayBeTime: true };
  return typeof partner.value === "number" ? FLOAT64 : partner.type;
}

export function missing({ type }: KernelSetting): Kernel {
  let made = missingColumn(type, 0);
  return (_args, length) => (made.length === length ? made : (made = missingColumn(type, length)));
}
