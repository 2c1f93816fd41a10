import { borrowColumnMachine } from "../simd/columns.ts";
import { castColumn, wideType } from "./cast.ts";
import type { Batch } from "./column.ts";
import { Staging } from "./staging.ts";
import { decodeDictionary } from "./take.ts";

/** In the order of `Kind` in the primitive. */
const KINDS = ["int64", "uint64", "float64", "text"];

/** The batch's rows in ascending order of its columns. The sort is stable, and missing values come last. */
export function sortedRows({ columns, length }: Batch): Int32Array {
  using machine = borrowColumnMachine();
  const descriptions = columns.flatMap((coded) => {
    const column = decodeDictionary(coded);
    const staging = new Staging(machine);
    const validity = staging.validity(column, 0, length);
    if (column.offsets) return [KINDS.indexOf("text"), validity, ...staging.text(column, 0, length).reverse()];
    const kind = wideType(column.type);
    return [KINDS.indexOf(kind), validity, staging.values(castColumn(column, { kind }), 0, length), 0];
  });
  const address = machine.alloc(4 * descriptions.length);
  machine.write(address, Uint32Array.from(descriptions));
  const rows = machine.exports.sortRows(address, columns.length, length) >>> 0;
  return machine.view("int32", rows, length).slice() as Int32Array;
}
