import type { Allocate } from "../../values/allocate.ts";
import type { Column } from "../../values/column.ts";
import { STRING } from "../../values/types.ts";
import type { Arena } from "../runtime/arena.ts";
import { checkExtent } from "../select/gather.ts";

/** Writes text, and may return how many rows that is. */
export type WriteText = (ends: number, out: number) => number | undefined;

/** Gives the column that `write` writes, which has at most so many rows and bytes. */
export function textOutput(
  arena: Arena,
  allocate: Allocate,
  mostRows: number,
  mostBytes: number,
  write: WriteText,
): Column {
  let length = mostRows;
  const values = allocate("uint8", checkExtent(mostBytes));
  const offsets = arena.output(allocate("int32", mostRows + 1) as Int32Array, (ends) => {
    arena.words[ends / 4] = 0;
    arena.output(values, (out) => (length = write(ends, out) ?? mostRows));
  });
  return {
    type: STRING,
    length,
    offsets: offsets.subarray(0, length + 1),
    values: values.subarray(0, offsets[length]),
  };
}
