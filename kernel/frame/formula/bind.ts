// Checks a formula against a schema.
import { DaskError, unknownName } from "../../base/errors.ts";
import { NULL, type Schema } from "../../values/types.ts";
import { columnNames, fieldIndex } from "../schema.ts";
import { type Bound, field } from "./bound.ts";
import { columnsIn, type Formula, formulaText } from "./formula.ts";
import { bindCall, bindLiteral } from "./functions.ts";

/** Gives the bound form of the nodes that it knows, and `undefined` for the others. */
export type Resolver = (formula: Formula) => Bound | undefined;

const LONGEST_QUOTED = 100;

export function bindColumn(name: string, schema: Schema): Bound {
  const index = fieldIndex(schema, name);
  if (index !== undefined) return field(index, schema.fields[index].type);
  const hint = "If it is a field that JSON has only far from its start, name it in the reader's dtypes option.";
  throw unknownName(
    "column",
    name,
    columnNames(schema),
    schema.fields.some(({ guessed }) => guessed === "names") ? hint : "",
  );
}

export function bind(formula: Formula, schema: Schema, resolve?: Resolver): Bound {
  const resolved = resolve?.(formula);
  if (resolved) return resolved;
  switch (formula.kind) {
    case "column":
      return bindColumn(formula.name, schema);
    case "literal":
      return formula.value === null ? { kind: "literal", type: NULL, value: null } : bindLiteral(formula.value);
    case "call": {
      const args = formula.args.map((arg) => bind(arg, schema, resolve));
      return explained(formula, schema, () => bindCall(formula.name, args, formula.option));
    }
    case "aggregate":
      throw new DaskError(
        `${formulaText(formula)} reduces a column, so it belongs in agg(), and not inside another reduction.`,
      );
  }
}

/** Adds to a type error the formula that has it and, if its types were guessed, how to set them. */
export function explained<T>(formula: Formula, schema: Schema, check: () => T): T {
  try {
    return check();
  } catch (error) {
    if (!(error instanceof DaskError)) throw error;
    const text = formulaText(formula);
    const isGuessed = [...columnsIn(formula)].some((name) => schema.fields[fieldIndex(schema, name) ?? -1]?.guessed);
    const hint = isGuessed ? " Column types were guessed from the data; the reader's dtypes option sets them." : "";
    throw new DaskError(
      `In ${text.length > LONGEST_QUOTED ? `${text.slice(0, LONGEST_QUOTED)}…` : text}: ${error.message}${hint}`,
    );
  }
}
