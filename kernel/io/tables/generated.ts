// Columns that a file implies but does not store.
import { missingColumn } from "../../compute/convert/arrow-columns.ts";
import { conform } from "../../compute/convert/conform.ts";
import { evaluateColumn } from "../../compute/convert/evaluate.ts";
import { apply, cast, input } from "../../compute/elementwise/ir.ts";
import { rowRange, take } from "../../compute/select/take.ts";
import type { Column } from "../../values/column.ts";
import { type DataType, INT32, INT64 } from "../../values/types.ts";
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
  const row = cast(input(0, "int32"), "int64");
  const first = BigInt(start) + BigInt(firstRow) * BigInt(step);
  const rows = { type: INT32, length, values: rowRange(0, length) };
  return evaluateColumn(apply("add", [apply("mul", [row, BigInt(step)]), first]), rows, INT64);
}
