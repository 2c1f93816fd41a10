// A function that is applied to each group reduces one short series after another. Planning each reduction would cost a
// hundred times its work, so the commonest ones are answered here when the values are plain numbers.
import { listOfColumn } from "../../../compute/convert/to-values.ts";
import { totalLength } from "../../../values/column.ts";
import type { Table } from "./returned.ts";

const LONGEST = 2048;
const KINDS = ["float64", "int32", "int64"];

const total = (values: readonly number[]): number => values.reduce((a, b) => a + b);

const REDUCTIONS = new Map<string, (values: readonly number[]) => number>([
  ["count", (values) => values.length],
  ["sum", total],
  ["mean", (values) => total(values) / values.length],
  ["min", (values) => values.reduce((a, b) => (b < a ? b : a))],
  ["max", (values) => values.reduce((a, b) => (b > a ? b : a))],
]);

/** No sum of up to `LONGEST` such integers is rounded, and no such floats overflow. */
const GREATEST = 2 ** 42;

/** Gives nothing if the reduction must be planned. */
export function reduceIfShort(name: string, { schema, batches }: Table): number | undefined {
  const [reduce, at] = [REDUCTIONS.get(name), schema.indexLevels];
  const length = totalLength(batches);
  if (!reduce || length > LONGEST || !KINDS.includes(schema.fields[at].type.kind)) return undefined;
  const values = (listOfColumn(batches, at) as (number | null)[]).filter((value) => value !== null);
  return values.length > 0 && values.every((value) => value < GREATEST && value > -GREATEST)
    ? reduce(values)
    : undefined;
}
