// Columns that a file implies but does not store.
import { missingColumn } from "../../compute/convert/arrow-columns.ts";
import { conform } from "../../compute/convert/conform.ts";
import { take } from "../../compute/select/take.ts";
import type { Column } from "../../values/column.ts";
import type { DataType } from "../../values/types.ts";
import type { Provider } from "./join.ts";
import type { Range } from "./pandas.ts";

export function providedColumn(
  provider: Exclude<Provider<unknown>, { kind: "stored" }>,
  type: DataType,
  firstRow: number,
  length: number,
): Column {
  if (provider.kind === "missing") return missingColumn(type, length);
  const column =
    provider.kind === "range"
      ? rangeColumn(provider.range, firstRow, length)
      : take(provider.value, new Int32Array(length));
  return conform(column, column.type, type);
}

function rangeColumn({ start, step }: Range, firstRow: number, length: number): Column {
  const values = new BigInt64Array(length);
  const stride = BigInt(step);
  values[0] = BigInt(start) + BigInt(firstRow) * stride;
  for (let row = 1; row < length; row++) values[row] = BigInt.asIntN(64, values[row - 1] + stride);
  return { type: { kind: "int64" }, length, values };
}
