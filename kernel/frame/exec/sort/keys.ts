import { DaskError, quote } from "../../../base/errors.ts";
import { checkOrder } from "../../../compute/convert/ordered.ts";
import { canBeOrdered } from "../../../compute/hash/key-words.ts";
import { type Schema, typeName } from "../../../values/types.ts";
import { bindColumn } from "../../expr/bind.ts";
import { checkName, column, expressionText } from "../../expr/expression.ts";
import { fieldIndex } from "../../plan/schema.ts";
import { typesOf } from "../shuffle/sizes.ts";
import type { SortSpec } from "./ranges.ts";

export type Names<Name = string> = Name | readonly Name[];

export function namesIn(names: Names): string[] {
  return [names].flat().map(checkName);
}

/** The positions of the columns that `caller` compares rows by. */
export function keyPositions(caller: string, schema: Schema, names: readonly string[]): number[] {
  if (names.length === 0) throw new DaskError(`${caller} needs at least one column.`);
  return names.map((name) => {
    const { type } = bindColumn(name, schema);
    if (canBeOrdered(type)) return fieldIndex(schema, name) as number;
    throw new DaskError(`${caller} cannot compare ${quote(name)}, which is ${typeName(type)}. Use a part of it.`);
  });
}

export function namesText(names: readonly string[]): string {
  return `[${names.map((name) => expressionText(column(name))).join(", ")}]`;
}

export interface SortOrder {
  readonly by: readonly string[];
  /** For each of `by`. */
  readonly ascending: readonly boolean[];
}

export function sortSpec(caller: string, schema: Schema, { by, ascending }: SortOrder): SortSpec {
  const [types, keys] = [typesOf(schema), keyPositions(caller, schema, by)];
  for (const key of keys) checkOrder(types[key]);
  return { types, keys, ascending };
}

export function orderText({ by, ascending }: SortOrder): string {
  return namesText(by) + (ascending.includes(false) ? ` ascending [${ascending.join(", ")}]` : "");
}
