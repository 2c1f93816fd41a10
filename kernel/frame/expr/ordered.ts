// A function that compares or picks the values of an ordered category computes on their ranks. Any other takes their text.
import { inspect } from "node:util";
import { DaskError } from "../../base/errors.ts";
import { checkOrder, rankOf, withoutOrder } from "../../compute/convert/ordered.ts";
import { widerType } from "../../compute/convert/wider-type.ts";
import { type DataType, INT32, isSameType, NULL, type OrderedType, STRING, typeName } from "../../values/types.ts";
import { type Bound, castTo } from "./bound.ts";
import { bindLiteral, byKernel, isNull } from "./build.ts";
import type { FunctionName } from "./names.ts";

const NEED_ORDER: readonly FunctionName[] = ["lt", "le", "gt", "ge", "clip", "minimum", "maximum"];
const PICK: readonly FunctionName[] = ["fillna", "where"];

const isOrdered = ({ type }: Bound): boolean => type.kind === "ordered";

/** @param bind Binds the function to arguments of other types. */
export function bindOrdered(
  name: FunctionName,
  args: readonly Bound[],
  option: unknown,
  bind: (args: readonly Bound[]) => Bound,
): Bound {
  const needsOrder = NEED_ORDER.includes(name);
  if (needsOrder) for (const { type } of args) checkOrder(type);
  if (!args.some(isOrdered) || name === "isna" || name === "mayMatch") return bind(args);
  if (name === "astype" && option === "category") return args[0];
  if (!needsOrder && !PICK.includes(name)) return bind(args.map(asText));

  const conditions = args.slice(0, name === "where" ? 1 : 0);
  const values = args.slice(conditions.length);
  const type = values
    .flatMap((arg) => (arg.kind === "literal" ? [] : [arg.type]))
    .reduce<DataType | undefined>((a, b) => a && widerType(a, b), NULL);
  const isStray = (arg: Bound): boolean =>
    arg.kind === "literal" && !isNull(arg) && rankOf(arg.value, type as OrderedType) === undefined;
  if (type?.kind === "ordered" && !values.some(isStray)) {
    const result = bind([...conditions, ...values.map((arg) => ranksIn(type, arg))]);
    return result.type.kind === "bool" ? result : castTo(type, result);
  }
  if (!needsOrder) {
    const lost = withoutOrder("it was given a value that is not among its categories");
    return byKernel("recode", lost, [bind([...conditions, ...values.map(asText)])]);
  }
  const shown = values.map((arg) => (arg.kind === "literal" ? inspect(arg.value) : typeName(arg.type)));
  throw new DaskError(
    `No order of categories has both ${shown.join(" and ")}. To order them as text, use astype("string").`,
  );
}

/** Applies to the ranks of an ordered category what picks among numbers, such as their minimum. */
export function byOrder(arg: Bound, pick: (values: Bound) => Bound): Bound {
  checkOrder(arg.type);
  return isOrdered(arg) ? castTo(arg.type, pick(castTo(INT32, arg))) : pick(arg);
}

function asText(arg: Bound): Bound {
  return isOrdered(arg) ? byKernel("conform", STRING, [arg], arg.type) : arg;
}

function ranksIn(type: OrderedType, arg: Bound): Bound {
  if (arg.kind === "literal") return isNull(arg) ? arg : bindLiteral(rankOf(arg.value, type) as number);
  return castTo(INT32, isSameType(arg.type, type) ? arg : byKernel("conform", type, [arg], arg.type));
}
