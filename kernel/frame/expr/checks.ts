// Functions that can fail. A check is a tile node whose operands are its result, the rows at fault, and the values that its
// message shows. It runs in the same program as its result.
import { DaskError } from "../../base/errors.ts";
import { displayColumn } from "../../compute/convert/display.ts";
import type { Column } from "../../values/column.ts";
import { storageType } from "../../values/types.ts";
import type { Bound } from "./bound.ts";
import { byKernel, onTiles } from "./build.ts";
import { argsOf, mapNodes, operandsFirst } from "./walk.ts";

export type Check = Bound & { readonly kind: "tile"; readonly message: string };

export const isCheck = (node: Bound): node is Check => node.kind === "tile" && node.op === "check";

/** Marks a node that throws for some values. The optimizer and `when` then keep other rows from it. */
export function fallible(bound: Bound): Bound {
  return { ...bound, canFail: true };
}

/** @param given Operands whose own failures do not count. */
export function canFail(bound: Bound, given: readonly Bound[] = []): boolean {
  const own = operandsFirst(bound, (node) => (given.includes(node) ? [] : argsOf(node)));
  return own.some((node) => node.canFail && !given.includes(node));
}

/**
 * The result, or an error if `isFaulty` is true for any row.
 * @param message Each `{}` in it stands for that row's value of the next of `shown`.
 */
export function checked(result: Bound, isFaulty: Bound, message: string, ...shown: readonly Bound[]): Bound {
  return { kind: "tile", op: "check", type: result.type, args: [result, isFaulty, ...shown], canFail: true, message };
}

/** The same values, missing wherever `isWanted` is not true, so that those rows cannot fail. */
export function masked(arg: Bound, isWanted: Bound): Bound {
  const { type } = arg;
  if (arg.kind === "literal" || type.kind === "null") return arg;
  const args = [arg, isWanted];
  return storageType(type) ? { kind: "tile", op: "mask", type, args } : byKernel("mask", type, args);
}

/** True where a condition is, or where one of its checks would fail. Only what else can fail in it still can. */
export function mayHold([condition]: readonly Bound[]): Bound {
  const faults: Bound[] = [];
  const unchecked = mapNodes(condition, (node, args: Bound[]) => {
    if (!isCheck(node)) return "args" in node ? { ...node, args } : node;
    faults.push(args[1]);
    return args[0];
  });
  return faults.reduce((a, b) => onTiles("or", a, b), unchecked);
}

/** True where a bool is false or missing. */
export function isNotTrue(condition: Bound): Bound {
  return onTiles("not", onTiles("fillna", condition, false));
}

/** What a check's message shows, as tile nodes. */
export function shownBy({ args }: Check): Bound[] {
  return args.slice(2).map((arg) => ({ kind: "tile", op: "cast", type: arg.type, args: [arg] }));
}

/** @param values One row of `shownBy`. */
export function failureOf({ message }: Check, values: readonly Column[]): DaskError {
  const texts = values.map((column) => String(displayColumn(column)[0]));
  return new DaskError(message.replaceAll("{}", () => texts.shift() as string));
}
