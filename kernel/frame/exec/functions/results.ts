// From the results of a function, one a row, to a column.
import { columnFromList } from "../../../compute/convert/from-values.ts";
import { inferType } from "../../../compute/convert/infer.ts";
import { castColumn, castColumnExactly } from "../../../compute/elementwise/cast.ts";
import { packBits } from "../../../compute/select/bits.ts";
import { markNaNsMissing } from "../../../compute/select/validity.ts";
import type { Allocate } from "../../../values/allocate.ts";
import type { Batch, Column } from "../../../values/column.ts";
import { isFloat, isNumericType, type NumericType } from "../../../values/numeric-types.ts";
import { rangeOf } from "../../../values/promotion.ts";
import { type DataType, FLOAT64 } from "../../../values/types.ts";
import { checkResults, type Expectation, typeSoFar } from "./result-type.ts";
import { type Reads, runOnRows } from "./row-loop.ts";

export interface RowMapping {
  readonly reads: Reads;
  /** For "truth", results are only tested. */
  readonly type: DataType | "truth";
  readonly expected: Expectation | undefined;
}

/** Gives nothing while the type is unknown. */
export function columnOfResults(list: readonly unknown[], type: DataType, expected?: Expectation): Column | undefined {
  if (expected) checkResults(expected, inferType(list, "float64", typeSoFar(expected)));
  return type.kind === "unknown" ? undefined : columnFromList(list, type);
}

export function mapRows(
  callee: Parameters<typeof runOnRows>[0],
  { reads, type, expected }: RowMapping,
  batch: Batch,
  allocate: Allocate,
): Column | undefined {
  const { length } = batch;
  if (type === "truth") {
    const flags = allocate("uint8", length) as Uint8Array;
    runOnRows(callee, reads, batch, "truth", flags);
    return { type: { kind: "bool" }, length, values: packBits(flags, allocate) };
  }
  if (!isNumericType(type.kind) || type.kind === "bool" || (expected && expected.seen.kind !== "float64")) {
    const list = new Array<unknown>(length);
    runOnRows(callee, reads, batch, "list", list);
    return columnOfResults(list, type, expected);
  }
  const values = allocate("float64", length) as Float64Array;
  const others = runOnRows(callee, reads, batch, "numbers", values);
  if (others.size === 0 && fit(values, type.kind))
    return (type.kind === "float32" ? castColumnExactly : castColumn)(
      markNaNsMissing({ type: FLOAT64, length, values }),
      type,
      allocate,
    );
  return columnOfResults(
    Array.from(values, (value, row) => others.get(row) ?? value),
    type,
    expected,
  );
}

/** Whether a cast changes none of the present values, rounding to float32 aside. */
function fit(values: Float64Array, type: NumericType): boolean {
  if (isFloat(type)) return true;
  const [least, greatest] = rangeOf(type).map(Number);
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (value < least || value >= greatest + 1 || value - Math.floor(value) > 0) return false;
  }
  return true;
}
