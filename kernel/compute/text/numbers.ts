// Between text and numbers.
import type { Allocate } from "../../values/allocate.ts";
import type { Column } from "../../values/column.ts";
import { FLOAT64 } from "../../values/types.ts";
import { validityInput, valuesInput } from "../runtime/column-inputs.ts";
import { TextArena } from "./text-arena.ts";

const LONGEST_INTEGER = 21;

/** Text as float64, if all of it is short and plain. */
export function plainNumbers(column: Column, allowsPoint: boolean, allocate: Allocate): Column | undefined {
  using arena = new TextArena(allocate);
  const { length, validity } = column;
  let isPlain = false;
  const values = arena.array("float64", length, (out) => {
    const present = validityInput(arena, column, 0, length);
    isPlain = arena.exports.readNumbers(...arena.textInput(column), out, present, Number(allowsPoint)) !== 0;
  });
  return isPlain ? { type: FLOAT64, length, validity, values } : undefined;
}

/** Formats int64 values, with a point before their last `scale` digits. */
export function integerText(column: Column, scale: number | undefined, allocate: Allocate): Column {
  using arena = new TextArena(allocate);
  const { length, validity } = column;
  const text = arena.text(length, LONGEST_INTEGER * length, (...out) =>
    arena.exports.integersToText(valuesInput(arena, column, 0, length), length, ...out, scale ?? 0),
  );
  return { ...text, validity };
}
