import { bytesOf } from "../../base/bytes.ts";
import { DaskError, quote } from "../../base/errors.ts";
import type { Allocate } from "../../values/allocate.ts";
import type { Column } from "../../values/column.ts";
import { nanosPerTick, NS_PER_SECOND } from "../../values/time.ts";
import type { DataType } from "../../values/types.ts";
import { Arena } from "../runtime/arena.ts";
import { textInput, validityInput } from "../runtime/column-inputs.ts";
import { validityFrom } from "../select/validity.ts";
import { patternOf } from "./directives.ts";
import type { TimeKernels } from "./kernels.ts";

export interface Parsing {
  readonly format: string | undefined;
  /** Absent for ISO 8601. */
  readonly tokens: readonly string[] | undefined;
  readonly coerces: boolean;
}

/** As `Outcome` numbers them. */
const [TOO_FINE, TOO_FAR] = [2, 3];

/** @param type A timestamp in microseconds or nanoseconds. */
export function parseTimes(
  column: Column,
  type: DataType,
  { format, tokens, coerces }: Parsing,
  allocate: Allocate,
): Column {
  using arena = new Arena<TimeKernels>();
  const { length } = column;
  // Padding makes no difference to what is read, and a space stands for any number of them.
  const steps = tokens
    ?.filter((token, at) => token !== " " || tokens[at - 1] !== " ")
    .map((token) => token.replace("%-", "%"));
  const text = [...textInput(arena, column, 0, length), validityInput(arena, column, 0, length), length];
  const how = [arena.copyIn(patternOf(steps ?? ["%i"])), Number(NS_PER_SECOND / nanosPerTick(type)), Number(coerces)];
  const outcomes = arena.workspace(length);
  const values = arena.output(allocate("int64", length), (out) => {
    const row = arena.exports.parseTimeColumn(...text, out, outcomes.byteOffset, ...how);
    if (row < length) throw parsingError(column, row, outcomes[row], format);
  });
  return { type, length, validity: validityFrom(outcomes, allocate), values };
}

function parsingError(
  { values, offsets }: Column,
  row: number,
  outcome: number,
  format: string | undefined,
): DaskError {
  const text = quote(bytesOf(values).toString("utf8", offsets?.[row], offsets?.[row + 1]));
  if (outcome === TOO_FINE) return new DaskError(`${text} has nanoseconds. Use dd.toDatetime with { unit: "ns" }.`);
  if (outcome === TOO_FAR)
    return new DaskError(
      `${text} does not fit in timestamp[ns], which spans the years 1677 to 2262. Leave out the unit.`,
    );
  const expected = format === undefined ? "ISO 8601" : `the format ${quote(format)}`;
  return new DaskError(
    `${text} is not a time in ${expected}. Give dd.toDatetime the right format, or { errors: "coerce" }.`,
  );
}
