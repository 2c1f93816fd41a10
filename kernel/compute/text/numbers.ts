// Between text and numbers.
import { bytesOf } from "../../base/bytes.ts";
import type { Allocate } from "../../values/allocate.ts";
import type { Column } from "../../values/column.ts";
import { FLOAT64, INT64 } from "../../values/types.ts";
import { validityInput, valuesInput } from "../runtime/column-inputs.ts";
import { setPowers } from "./powers.ts";
import { TextArena } from "./text-arena.ts";

const LONGEST_INTEGER = 21;

/**
 * Reads text as float64, or as int64 digits with `scale` decimals. It gives nothing if some row is no plain numeral or
 * does not fit, and `readOther` has no value for it either.
 */
export function parseNumbers(
  column: Column,
  scale: number | undefined,
  allocate: Allocate,
  readOther?: (text: string) => unknown,
): Column | undefined {
  using arena = new TextArena(allocate);
  const { length, validity, offsets } = column as Required<Column>;
  const text = [...arena.textInput(column), validityInput(arena, column, 0, length)];
  if (scale === undefined) setPowers(arena);
  let row = 0;
  const values = arena.array(scale === undefined ? "float64" : "int64", length, (out) => {
    for (; (row = arena.exports.readNumbers(...text, row, out, scale ?? -1)) < length; row++) {
      const value = readOther?.(bytesOf(column.values).toString("utf8", offsets[row], offsets[row + 1]));
      if (typeof value !== "number") break;
      arena.bytes.writeDoubleLE(value, out + 8 * row);
    }
  });
  return row < length ? undefined : { type: scale === undefined ? FLOAT64 : INT64, length, validity, values };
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
